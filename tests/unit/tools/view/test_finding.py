"""The search, in a browser."""

from viewed import CALLS, layers


def test_exact_names_and_op_types_come_first(view):
    viewer = view(CALLS)
    assert viewer.search("Conv2D") == [
        "Conv2D convolution",
        "Identity while/Conv2D",
        "Identity while/Conv2D/ReadVariableOp",
    ]
    viewer.press("Escape")
    assert viewer.search("While")[0] == "While loop"
    viewer.press("Escape")
    assert viewer.search("while/Conv2D")[0] == "Identity while/Conv2D"
    viewer.press("ArrowDown", "Enter")
    assert viewer.selected == "while/Conv2D/ReadVariableOp"


def test_spaces_and_a_leading_at_sign_do_not_matter(view):
    viewer = view(CALLS)
    assert viewer.search("  @while_body ") == ["@while_body func.func"]
    viewer.page.keyboard.type("x")
    assert viewer.texts("#results p") == ["Nothing in this step has that name or type."]


def test_ops_with_no_name_can_be_told_apart_and_found_again(view):
    viewer = view(CALLS)
    first, second = viewer.search("Exp")
    assert ("line 21" in first, "line 22" in second) == (True, True)
    viewer.press("Escape")
    for query in (second.split()[1], "line 22"):
        assert viewer.search(query) == [second]
        viewer.press("Escape")


def test_every_result_can_be_reached_and_is_brought_into_sight(view):
    viewer = view(layers(30, 11))
    assert len(viewer.search("abs")) < 330
    for _ in range(2):
        viewer.click("#results .link", "more")
    assert len(viewer.texts("#results .entry")) == 330
    viewer.click("#results .entry", "op_329")
    assert viewer.is_in_sight(viewer.card("op_329"))
    assert viewer.page.is_hidden("#results")


def test_the_program_that_an_op_carries_is_shown_inside_it(view):
    carried = r"func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = stablehlo.sine %x : tensor<f32> loc(\22wave\22) return %y : tensor<f32> }"  # noqa: E501
    viewer = view(f"""
        func.func @main(%x: tensor<f32>) -> tensor<f32> {{
          %y = "tf.XlaCallModule"(%x) {{Sout = [#tf_type.shape<>], module = "{carried}", version = 9 : i64}}
            : (tensor<f32>) -> tensor<f32>
          return %y : tensor<f32>
        }}""")
    assert viewer.search("sine") == ["sine wave"]
    viewer.press("Enter")
    assert viewer.is_in_sight(viewer.card("wave"))
