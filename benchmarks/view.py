"""Time `tfx-inspect view`: writing the page, opening it in Chromium, and each kind of click until it is painted.

    python benchmarks/view.py MODEL [-p PIPELINE]

It needs the `test` extra, and `chromium` on PATH.
"""

import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "unit"))
from browser import WIDE, Viewer, running_chromium

# From the user's action to the frame after it, by the page's own clock.
STOPWATCH = """
for (const name of ["click", "keydown"]) {
  addEventListener(name, (event) => {
    window.took = new Promise((done) => {
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - event.timeStamp)));
    });
  }, true);
}
"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
ROUNDS = 6


def actions(viewer):
    """Does one thing after another, as someone who explores would, and yields the name of each."""
    page = viewer.page
    for query in ["Conv2D", "a", "return"]:
        viewer.press("/")
        for key in query:
            viewer.press(key)
            yield "type in the search"
        viewer.press("Enter")
        yield "go to a result"
        for _ in range(ROUNDS // 3):
            if page.locator("#panel .entry").count():
                page.locator("#panel .entry").last.click()
                yield "follow a link"
        viewer.press("u")
        yield "select a group"
        for keys in ["u", "Shift+Enter", "Enter", "Enter"]:
            viewer.press(keys)
            yield "unfold all inside" if keys == "Shift+Enter" else "fold or unfold"
    for _ in range(ROUNDS):
        page.click("#fit")
        yield "fit"
        if not page.locator(".card.group").count():
            break
        box = page.locator(".card.group").first.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        yield "fold or unfold"
    while page.is_visible("#next") and page.is_enabled("#next"):
        page.click("#next")
        yield "next pass"
        page.click("#before")
        yield "before the pass"
    viewer.press("Escape")
    yield "select nothing"


def processor_laps(page):
    """The processor time since the last lap, in ms. Other work on the machine changes it little."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def totals():
        yield 0
        while True:
            metrics = session.send("Performance.getMetrics")["metrics"]
            yield 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    return (after - before for before, after in pairwise(totals()))


def main():
    with tempfile.TemporaryDirectory() as folder, running_chromium() as chromium:
        path = Path(folder) / "graph.html"
        start = time.perf_counter()
        subprocess.run(["tfx-inspect", "view", *sys.argv[1:], "-o", path], check=True)
        print(f"{'write the page':<20} {time.perf_counter() - start:6.2f} s, {path.stat().st_size / 1e6:.1f} MB")
        page = chromium.new_page(viewport=WIDE)
        page.evaluate(PAINTED)  # The browser is still starting.
        time.sleep(2)
        laps = processor_laps(page)
        viewer = Viewer(page, path.as_uri())
        print(f"{'open it':<20} {page.evaluate(PAINTED):6.0f} ms, {next(laps):4.0f} ms of the page's thread")
        viewer.page.evaluate(STOPWATCH)
        slowest = {}
        for name in actions(viewer):
            took = page.evaluate("window.took"), next(laps)
            slowest[name] = list(map(max, slowest.get(name, took), took))
        for name, (wall, processor) in slowest.items():
            print(f"{name:<20} {wall:6.0f} ms, {processor:4.0f} ms of the page's thread, at worst")
        assert not viewer.errors, viewer.errors


if __name__ == "__main__":
    main()
