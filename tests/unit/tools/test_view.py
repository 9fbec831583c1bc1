import html
import json
import re
import shutil
import subprocess

import pytest
from browser import CHROMIUM, chromium_command, opened_in_chromium

import tfx_opt
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.tools.view.hierarchy import MOST_MEMBERS, Hierarchy
from tfx_opt.tools.view.page import render_page

NASTY = '</script><b>"x &amp; \\N'
GRAPH = r"""
func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.Abs"(%x) {device = "cpu"} : (tensor<f32>) -> tensor<f32> loc("layer/abs")
    %b:2 = tf_executor.island wraps "tf.Exp"(%a#0) {device = "cpu"} : (tensor<f32>) -> tensor<f32> loc("layer/exp")
    %c:2 = tf_executor.island(%b#1) wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("</script><b>\"x &amp; \\N")
    %d:2 = tf_executor.island wraps "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32> loc("unused")
    tf_executor.fetch %c#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
"""
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def test_nodes_are_grouped_by_device_then_scope():
    groups = [box for box in Hierarchy(tfx_opt.parse(GRAPH)).root.walk() if box.kind in ("device", "scope")]
    assert [(box.title, [member.title for member in box.members]) for box in groups] == [
        ("cpu", ["layer/"]),
        ("layer/", ["Abs", "Exp"]),
    ]


def test_no_group_is_too_large_to_read():
    boxes = list(Hierarchy(tfx_opt.parse('"tf.Op"() : () -> ()\n' * 2000)).root.walk())
    assert max(len(box.members) for box in boxes) <= MOST_MEMBERS
    assert sum(box.title == "Op" for box in boxes) == 2000


@needs_graphviz
def test_graphviz_shows_names_as_text_and_dashes_control_edges(capsys):
    tfx_opt.run_pipeline(tfx_opt.parse(GRAPH), "view-op-graph")
    svg = subprocess.run(["dot", "-Tsvg"], input=capsys.readouterr().err, capture_output=True, text=True, check=True)
    assert NASTY in map(html.unescape, re.findall(r"<text[^>]*>([^<]*)<", svg.stdout))
    assert svg.stdout.count("stroke-dasharray") == 1


USER = """
const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
const press = (label) => [...document.querySelectorAll("text")].find((each) => each.textContent.trim() === label)
  .parentNode.querySelector("rect").dispatchEvent(new MouseEvent("click", { bubbles: true }));
const seen = { start: texts("text"), dashed: texts(".edge.control").length };
press("Neg");
seen.details = texts("#panel p");
press("\\u2212 layer/");
seen.folded = texts("text");
document.getElementById("search").value = "tf.exp";
document.getElementById("search").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
seen.found = texts(".selected > text");
document.getElementById("next").click();
seen.pruned = texts("#counts, #panel p");
document.getElementById("next").click();
seen.merged = texts(".added > text");
seen.bold = texts("b").length;
document.title = JSON.stringify(seen);
"""


@needs_graphviz
@needs_chromium
def test_the_page_in_a_browser(tmp_path):
    pipeline = parse_pipeline("tf-executor-graph-pruning,tf-executor-island-coarsening")
    page = render_page(tfx_opt.parse(GRAPH), NASTY, pipeline)
    (path := tmp_path / "graph.html").write_text(f"{page}<script>{USER}</script>", encoding="utf-8")
    command = [*chromium_command(tmp_path), "--dump-dom", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=120, check=True)
    seen = json.loads(html.unescape(re.search(r"<title>(.*?)</title>", dom.stdout.decode())[1]))
    assert ("Exp" in seen["start"], seen["dashed"], seen["bold"]) == (True, 1, 0)
    assert NASTY in seen["details"]
    assert "+ layer/" in seen["folded"]
    assert "Exp" not in seen["folded"]
    assert seen["found"] == ["Exp", "exp"]
    assert (seen["pruned"][0], seen["pruned"][-1]) == ("1 removed", "tf.Sin 'unused' (line 7)")
    assert any("island" in text for text in seen["merged"])


@needs_graphviz
@needs_chromium
def test_the_search_box_takes_real_keystrokes(tmp_path):
    (path := tmp_path / "graph.html").write_text(render_page(tfx_opt.parse(GRAPH), "graph", None), encoding="utf-8")
    with opened_in_chromium(path) as page:
        page.press("Tab")
        assert page.evaluate("document.activeElement.id") == "search"
        page.press(*"expo", "Backspace")
        assert page.evaluate("document.getElementById('search').value") == "exp"
        assert page.texts("#panel button") == ["Exp layer/exp"]
        page.press("Enter")
        assert page.texts(".selected > text") == ["Exp", "exp"]
        page.press("Tab")
        assert page.evaluate("document.activeElement.id") == "fit"
