"""Drives the page of `tfx-inspect view` with real keys and clicks, in the Chromium that is on PATH."""

import shutil
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium")
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]
WIDE = {"width": 1360, "height": 860}
NARROW = {"width": 375, "height": 720}


@contextmanager
def running_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as chromium:
        yield chromium


class Viewer:
    """It knows only what a user can see and do: elements, their text and their places."""

    def __init__(self, page, address):
        self.page = page
        self.errors = []
        self.requests = []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda message: self.errors.append(message.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(address)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def search(self, text):
        """The results."""
        self.press("/")
        self.page.keyboard.type(text)
        return self.texts("#results .entry")

    def go_to(self, text):
        self.search(text)
        self.press("Enter")

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_text_contents()]

    def card(self, text):
        """The one with this title or name."""
        return self.page.locator(".card").filter(has=self.page.locator("text").get_by_text(text, exact=True))

    def click(self, selector, text):
        self.page.locator(selector, has_text=text).first.click()

    def wire(self, tail, head):
        ids = [self.card(end).get_attribute("data-id") for end in (tail, head)]
        return self.page.locator('.edge[data-from="{}"][data-to="{}"]'.format(*ids))

    def points_of(self, wire, count=100):
        """Evenly spaced, in pixels of the window."""
        script = """(path, count) => Array.from({ length: count + 1 }, (_, index) => {
          const point = path.getPointAtLength(path.getTotalLength() * index / count);
          const { x, y } = point.matrixTransform(path.getScreenCTM());
          return [x, y];
        })"""
        return wire.locator(".wire").evaluate(script, count)

    @property
    def selected(self):
        """The name of what the panel describes, or else its title."""
        return (self.texts("#panel .name") or self.texts("#panel h2"))[0]

    @property
    def zoom(self):
        return self.page.locator("#scene").evaluate("(scene) => scene.getScreenCTM().a")

    def is_in_sight(self, element):
        inner, outer = element.bounding_box(), self.page.locator("#canvas").bounding_box()
        return is_inside((inner["x"] + inner["width"] / 2, inner["y"] + inner["height"] / 2), outer)


def is_inside(point, box, margin=0):
    x, y = point[0] - box["x"], point[1] - box["y"]
    return -margin <= x <= box["width"] + margin and -margin <= y <= box["height"] + margin
