"""Reading a graph, in a browser."""

from browser import is_inside
from viewed import CALLS, EXECUTOR, QUANTIZED, STABLEHLO, V1_LOOP, layers

HOSTILE = "</script><img src=x onerror=alert(1)><!-- &amp; \\N \"'{}"


def style(element, name):
    return element.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_ops_have_the_colours_of_the_legend_and_edges_their_shapes(view):
    viewer = view(EXECUTOR)
    legend = {text: style(viewer.page.locator("#legend li", has_text=text).locator("span"), "backgroundColor")
              for text in ("Arithmetic", "Activation")}  # fmt: skip
    colours = [style(viewer.card(name).locator(".band"), "fill") for name in ("square", "shift", "clip")]
    assert colours == [legend["Arithmetic"], legend["Arithmetic"], legend["Activation"]]
    assert len(set(legend.values())) == 2
    assert viewer.texts(".label") == ["2\u00d73 f32"] * 7
    assert style(viewer.wire("shift", "last").locator(".wire"), "strokeDasharray") != "none"


def test_each_operand_has_its_port_and_shape(view):
    viewer = view(EXECUTOR)
    viewer.card("square").click()
    assert viewer.texts(".inputs .line") == ["x2\u00d73 f32", "y2\u00d73 f32"]
    assert viewer.wire("x", "square").count() == 2
    assert viewer.texts(".outputs .entry") == ["AddV2 layer/shift as x", "Sub last as y"]


def test_the_users_of_a_switch_say_which_side_they_take(view):
    viewer = view(V1_LOOP)
    assert {"falseOutput: i32", "trueOutput: i32"} <= set(viewer.texts(".label"))
    for user, side in (("body", "trueOutput"), ("exit", "falseOutput")):
        viewer.card(user).click()
        assert viewer.texts(".inputs .entry") == [f"Switch switch {side}"]


def test_a_constant_has_its_range_and_histogram(view):
    viewer = view(EXECUTOR)
    viewer.card("shift").locator(".row").click()
    assert (viewer.selected, viewer.texts(".range code")) == ("k", ["-2", "6"])
    heights = viewer.page.locator(".histogram div").evaluate_all("(bars) => bars.map((bar) => bar.offsetHeight)")
    assert {index: round(3 * height / max(heights)) for index, height in enumerate(heights) if height} == {
        0: 1, 8: 3, 12: 1, 31: 1,
    }  # fmt: skip


def test_quantized_values_have_their_parameters(view):
    viewer = view(QUANTIZED)
    assert viewer.texts(".card.layer text")[1:] == ["filter", "2\u00d72 qi8", "bias", "none", "activation", "RELU"]
    viewer.card("fully_connected").locator(".title").click()
    assert viewer.texts(".inputs .parameters .pair > :last-child") == [
        *["i8", "0.5", "-3"],
        *["i8, -127 to 127", "0.25, 0.125", "0"],
    ]


def test_a_back_edge_looks_different_points_back_and_can_be_followed(view):
    viewer = view(V1_LOOP)
    back, data = viewer.wire("sink", "source"), viewer.wire("source", "merge")
    assert viewer.wire("source", "sink").count() == 0
    for name in ("stroke", "strokeDasharray"):
        assert style(back.locator(".wire"), name) != style(data.locator(".wire"), name)
    points = viewer.points_of(back)
    assert points[-1][1] < points[0][1]
    assert is_inside(points[-1], viewer.card("source").bounding_box(), margin=8)
    viewer.page.mouse.click(*points[50])
    assert viewer.selected == "source"
    viewer.click(".loop .entry", "sink")
    assert viewer.selected == "sink"


def test_calls_branches_and_loops_link_to_their_functions_and_back(view):
    viewer = view(CALLS)
    viewer.go_to("tf.While")
    assert sorted(viewer.texts(".references .entry")) == ["@while_body func.func body", "@while_cond func.func cond"]
    viewer.click(".references .entry", "@while_body")
    assert viewer.is_in_sight(viewer.card("Tanh"))
    assert viewer.texts(".referrers b") == ["While", "If"]
    viewer.click(".referrers .entry", "If")
    viewer.click(".references .entry", "else_branch")
    assert viewer.texts(".referrers b") == ["If", "call"]
    viewer.click(".referrers .entry", "call")
    assert viewer.is_in_sight(viewer.card("call"))


def test_regions_unfold_in_place(view):
    viewer = view(STABLEHLO)
    assert viewer.texts(".heading .title") == ["@main", "while", "cond", "body"]
    assert "LT" in viewer.texts(".card text")
    assert viewer.wire("reduce", "add").count() == 1
    assert "maximum" not in viewer.texts(".card .title")
    viewer.card("reduce").locator(".toggle").click()
    assert "maximum" in viewer.texts(".card .title")


def test_labels_are_readable_at_first_and_after_unfolding(view):
    viewer = view(layers(30, 30))
    assert viewer.zoom >= 0.85
    assert viewer.is_in_sight(viewer.card("layer_0"))
    viewer.page.click("#fit")
    assert viewer.zoom < 0.35
    viewer.page.locator(".card.group").nth(20).click()
    assert viewer.zoom >= 0.84
    assert viewer.is_in_sight(viewer.card("op_600"))


def test_a_traced_edge_is_the_drawn_one_and_goes_round_other_nodes(view):
    viewer = view(EXECUTOR)
    wire = viewer.wire("square", "last")  # It leaves a group, and passes four rows.
    before = viewer.points_of(wire)
    viewer.card("square").click()
    assert "traced" in wire.get_attribute("class")
    assert viewer.points_of(wire) == before
    assert is_inside(before[0], viewer.card("square").bounding_box(), margin=1)
    assert is_inside(before[-1], viewer.card("last").bounding_box(), margin=8)
    for name in ("shift", "clip", "minus", "plus", "unused"):
        box = viewer.card(name).bounding_box()
        assert not any(is_inside(point, box) for point in before)


def test_nothing_is_cut_off_without_a_way_to_see_the_rest(view):
    types, note = ", ".join(["tensor<f32>"] * 130), "n" * 2000 + "the end"
    operands = ", ".join(f"%r#{index}" for index in range(130))
    viewer = view(f"""func.func @f() -> ({types}) {{
      %r:130 = "tf.Many"() {{note = "{note}"}} : () -> ({types})
      return {operands} : {types}
    }}""")
    viewer.card("Many").click()
    viewer.click(".outputs .link", "more")
    assert len(viewer.texts(".outputs .port")) == 130
    assert note not in viewer.texts(".attributes")[0]
    viewer.click(".attributes .link", "Show all")
    assert note in viewer.texts(".attributes")[0]
    viewer.card("return").click()
    viewer.click(".inputs .link", "more")
    assert viewer.texts(".inputs .entry i") == [str(index) for index in range(130)]


def test_hostile_names_stay_text(view):
    quoted = '"' + HOSTILE.replace("\\", "\\\\").replace('"', '\\"') + '"'
    scoped = "\n".join(f'"tf.NoOp"() {{device = "d{n}"}} : () -> () loc("<i>/\\FF\\00{n}")' for n in (0, 0, 0, 1))
    viewer = view(
        f"""func.func @{quoted}() {{
          "tf.<b>"() {{{quoted} = {quoted}, device = {quoted}, f = @{quoted}}} : () -> () loc({quoted})
          {scoped}
          return
        }}""",
        "canonicalize",
        title=HOSTILE,
    )
    assert viewer.page.title() == HOSTILE == viewer.texts("h1")[0]
    assert {"<i>", "d0"} <= set(viewer.texts(".heading .title"))
    assert "\\FF\\000" in viewer.texts(".card text")
    assert f"<b> {HOSTILE}" in viewer.search("<img")
    viewer.click("#results .entry", "<b>")
    assert viewer.selected == HOSTILE == viewer.texts(".attributes .pair > :first-child")[0]
    viewer.press("]")
    assert viewer.page.locator("img").count() == 0
    assert viewer.page.locator("script").count() == 2


def test_an_empty_module_opens(view):
    viewer = view("module {}")
    viewer.press("ArrowDown", "0", "Enter", "u")
    assert viewer.texts("#counts") == ["0 ops"]
