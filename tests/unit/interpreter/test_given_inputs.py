import ml_dtypes
import numpy as np
import pytest

from tfx_opt import DiagnosticError, check_pipeline, parse, run

ADD = """func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32>
    attributes {tf.entry_function = {inputs = "left,right"}} {
  %z = "tf.AddV2"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}"""


def through(element, given):
    type = f"tensor<*x{element}>"
    return run(parse(f"func.func @main(%x: {type}) -> {type} {{ return %x : {type} }}"), [given]).results[0]


@pytest.mark.parametrize(
    ("element", "given", "expected"),
    [
        ("f32", np.array([0.1, np.inf]), np.float32([0.1, np.inf])),
        ("f32", 3, np.float32(3)),
        ("f32", np.array([1 + 0j]), np.float32([1])),
        ("bf16", np.array([1.5]), np.array([1.5], ml_dtypes.bfloat16)),
        ("i32", np.array([2.0, -7.0]), np.int32([2, -7])),
        ("i32", np.int64([5]), np.int32([5])),
        ("ui8", [0, 255], np.uint8([0, 255])),
        ("i1", [0, 1], np.array([False, True])),
        ("complex<f32>", 2.5, np.complex64(2.5)),
        ("!tf_type.string", np.array(["é"], object), np.array(["é".encode()], object)),
        ("!tf_type.string", [], np.array([], object)),
    ],
)
def test_a_value_is_converted(element, given, expected):
    result = through(element, given)
    assert (result.dtype, result.tolist()) == (expected.dtype, expected.tolist())


@pytest.mark.parametrize(
    ("element", "given"),
    [
        ("i32", 1.5),
        ("i32", np.array([np.nan])),
        ("i32", 2**31),
        ("i64", np.uint64(2**63)),
        ("i64", 2.0**63),
        ("ui64", -1),
        ("ui8", np.int8(-1)),
        ("i1", 2),
        ("f32", 1e300),
        ("f16", 70000),
        ("f32", 1j),
    ],
)
def test_a_lossy_conversion_is_refused(element, given):
    with pytest.raises(DiagnosticError, match=f"cannot use the input 'in0': '{element}' cannot hold"):
        through(element, given)


@pytest.mark.parametrize("use", [run, lambda module, inputs: check_pipeline(module, "cse", inputs=inputs)])
def test_an_array_that_may_be_misnamed_is_an_error(use):
    with pytest.raises(DiagnosticError, match="named 'arr_0': found 'left' and 'arr_0'; wanted 'left' and 'right'"):
        use(parse(ADD), {"left": 1, "arr_0": 2})


def test_results_are_passed_over_and_a_spare_array_is_mentioned(capsys):
    assert run(parse(ADD), {"left": 1, "in1": 2, "out0": 3, "out1/0": 4}).results == [3]
    assert not capsys.readouterr().err
    assert run(parse(ADD), {"left": 1, "right": 2, "labels": 0}).results == [3]
    assert "warning: no input is named 'labels'" in capsys.readouterr().err
    with pytest.raises(DiagnosticError, match=r"strict(.|\n)*no input is named 'labels'"):
        check_pipeline(parse(ADD), "cse", inputs={"left": 1, "right": 2, "labels": 0}, strict=True)


def test_the_check_refuses_an_array_that_does_not_fit():
    with pytest.raises(DiagnosticError, match="the input 'left' is 'tensor<2xf32>', but must be 'tensor<f32>'"):
        check_pipeline(parse(ADD), "cse", inputs={"left": [1, 2]})


def test_an_asset_is_its_path():
    text = """module attributes {tf_saved_model.semantics} {
      "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
      "tf_saved_model.asset"() {filename = "assets/words.txt", sym_name = "words"} : () -> ()
      func.func @init(%path: S {tf_saved_model.bound_input = @words})
          attributes {tf_saved_model.exported_names = ["init"]} {
        %v = "tf.VarHandleOp"() {container = "", shared_name = "path"} : () -> tensor<!tf_type.resource<S>>
        "tf.AssignVariableOp"(%v, %path) : (tensor<!tf_type.resource<S>>, S) -> ()
        return
      }
      func.func @main(%x: tensor<f32> {tf_saved_model.index_path = [0]})
          attributes {tf_saved_model.exported_names = ["main"]} { return }
    }""".replace("S", "tensor<!tf_type.string>")
    module = parse(text, filename="text/model.mlir")
    assert run(module, [1.0]).variables["path"] == b"text/assets/words.txt"
    assert run(module, folder="saved").variables["path"] == b"saved/assets/words.txt"
    assert run(module, {"in0": 1, "words": "other.txt"}).variables["path"] == b"other.txt"


def with_unneeded(op):
    return parse(f"""func.func @main(%x: tensor<f32>, %spare: tensor<*xf32>) -> tensor<f32> {{
      %labels = "tf.Placeholder"() : () -> tensor<*xf32> loc("labels")
      %r:2 = func.call @both(%x, %spare) : (tensor<f32>, tensor<*xf32>) -> (tensor<f32>, tensor<*xf32>)
      {op}
      return %r#0 : tensor<f32>
    }}
    func.func private @both(%x: tensor<f32>, %y: tensor<*xf32>) -> (tensor<f32>, tensor<*xf32>) {{
      %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      %b = "tf.Neg"(%y) : (tensor<*xf32>) -> tensor<*xf32>
      return %a, %b : tensor<f32>, tensor<*xf32>
    }}""")


def test_what_no_result_needs_does_not_matter():
    module = with_unneeded('%loss = "tf.Mystery"(%x) : (tensor<f32>) -> tensor<f32>')
    assert run(module, [2]).results == [-2]
    assert run(module).results[0].shape == ()
    assert check_pipeline(module, "cse")["main"].gaps == ["@main is not checked in full: 'tf.Mystery' op has no kernel"]


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ('"tf.Mystery"(%x) : (tensor<f32>) -> ()', "has no kernel"),
        ('%c = "tf.CheckNumerics"(%labels) {message = ""} : (tensor<*xf32>) -> tensor<*xf32>', "'labels'.* no value"),
    ],
)
def test_an_effect_is_needed(op, message):
    with pytest.raises(DiagnosticError, match=message):
        run(with_unneeded(op), [2])
