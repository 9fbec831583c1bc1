"""A pass that cannot handle valid input leaves it alone or says why, and never leaves that to the verifier."""

import pytest

import tfx_opt

QUANTIZED = "tensor<2x!quant.uniform<i8:f32, 0.5>>"


def function(body, type="tensor<f32>"):
    return f"func.func @main(%x: {type}) -> {type} {{\n{body}\n}}"


def saved_model(body):
    return f"module attributes {{tf_saved_model.semantics}} {{\n{body}\n}}"


REFUSED = [
    (
        "tf-shape-inference",
        """module attributes {tf.versions = {producer = 1882 : i32}} {
        func.func @f(%p: tensor<i1>, %first: tensor<1xf32>, %next: tensor<9xf32>) -> tensor<*xf32> {
          %start = "tf.Cast"(%first) : (tensor<1xf32>) -> tensor<*xf32>
          %end = "tf.WhileRegion"(%start) ({
          ^bb0(%tested: tensor<*xf32>):
            "tf.Yield"(%p) : (tensor<i1>) -> ()
          }, {
          ^bb0(%current: tensor<*xf32>):
            "tf.Yield"(%next) : (tensor<9xf32>) -> ()
          }) {is_stateless = true} : (tensor<*xf32>) -> tensor<*xf32>
          return %end : tensor<*xf32>
        }}""",
        "changes the shape of its variable 0",
    ),
    (
        "tf-stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops",
        function(
            """%shape = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
        %y = stablehlo.dynamic_reshape %x, %shape : (tensor<?xf32>, tensor<1xindex>) -> tensor<?xf32>
        return %y : tensor<?xf32>""",
            "tensor<?xf32>",
        ),
        "to pass between TensorFlow and XLA",
    ),
    (
        "tfl-reduce-type-precision",
        function("%0 = arith.constant dense<7> : tensor<2xi8>\nreturn %0 : tensor<2xi8>", "tensor<2xi8>"),
        "--safe leaves it i8",
    ),
    (
        "tf-functional-to-executor-conversion",
        function("""%y, %c = tfl.control_node controls "tfl.abs"(%x) : (tensor<f32>) -> tensor<f32>
        return %y : tensor<f32>"""),
        "cannot go into an island",
    ),
    (
        "tf-saved-model-declare-signatures",
        function("%0 = call @main(%x) : (i1) -> i1\nreturn %0 : i1", "i1"),
        "which no TensorFlow node can hold",
    ),
    (
        "tf-functional-to-executor-conversion,tf-executor-break-up-islands",
        function(f"return %x : {QUANTIZED}", QUANTIZED),
        "which no TensorFlow node can hold",
    ),
    (
        "quant-insert-main-function",
        saved_model('func.func @f() attributes {tf_saved_model.exported_names = ["main"]} { return }'),
        "is exported as 'main'",
    ),
    (
        "tfl-name-entries",
        saved_model("""
        "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
        "tf_saved_model.asset"() {sym_name = "words", filename = "words.txt"} : () -> ()
        func.func @init(%words: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
            attributes {tf_saved_model.exported_names = ["init"]} { return }"""),
        "an initializer that takes arguments",
    ),
]
LEFT_ALONE = [
    (
        "tfl-legalize-tf",
        """func.func @f(%x: tensor<*x!tf_type.resource>) -> tensor<!tf_type.resource> {
          %y = "tf.Identity"(%x) : (tensor<*x!tf_type.resource>) -> tensor<!tf_type.resource>
          return %y : tensor<!tf_type.resource>
        }""",
    ),
    (
        "tfl-legalize-tf",
        function("""%ref = "tf.VariableV2"() {shape = #tf_type.shape<>} : () -> tensor<!tf_type.f32ref>
        %y = "tf.Identity"(%ref) : (tensor<!tf_type.f32ref>) -> tensor<f32>
        return %y : tensor<f32>"""),
    ),
    ("tfl-raise-custom-ops", function('%0 = "tf.Mine"(%x) : (i1) -> i1\nreturn %0 : i1', "i1")),
]


@pytest.mark.parametrize(("pipeline", "text", "reason"), REFUSED, ids=[case[0] for case in REFUSED])
def test_the_pass_gives_its_own_error(pipeline, text, reason):
    module = tfx_opt.parse(text, allow_unregistered_dialect=True)
    with pytest.raises(tfx_opt.DiagnosticError, match=reason) as caught:
        tfx_opt.run_pipeline(module, pipeline)
    assert "valid before the pass" not in str(caught.value)


@pytest.mark.parametrize(("pipeline", "text"), LEFT_ALONE, ids=[case[0] for case in LEFT_ALONE])
def test_the_pass_leaves_it_alone(pipeline, text):
    module = tfx_opt.parse(text, allow_unregistered_dialect=True)
    before = tfx_opt.to_text(module)
    tfx_opt.run_pipeline(module, pipeline)
    assert tfx_opt.to_text(module) == before


def test_a_quantized_variable_reads_back():
    type = "tensor<*x!tf_type.resource<tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>>>"
    assert type in tfx_opt.to_text(tfx_opt.parse(f"func.func private @f({type})"))
