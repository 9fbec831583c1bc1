import pytest

from tfx_opt import parse
from tfx_opt.analysis.effects import is_dead_if_unused, is_effect_free, may_have_side_effects, may_write

HANDLE = "tensor<!tf_type.resource<tensor<f32>>>"
MODULE_CALL = 'version = 9, module = "", Sout = [#tf_type.shape<>]'


@pytest.mark.parametrize(
    ("text", "free", "dead", "writes", "has_side_effects"),
    [
        ('"tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>', True, True, False, False),
        ('"tf.AccumulateNV2"(%x) : (tensor<f32>) -> tensor<f32>', True, False, False, False),
        ('"tf.Mystery"() : () -> ()', False, False, True, True),
        ('"tf.Mystery"() {is_stateless = true} : () -> ()', False, False, True, False),
        (f'"tf.ReadVariableOp"(%v) : ({HANDLE}) -> tensor<f32>', False, True, False, True),
        (f'"tf.AssignVariableOp"(%v, %x) : ({HANDLE}, tensor<f32>) -> ()', False, False, True, True),
        (f'"tf.VarHandleOp"() : () -> {HANDLE}', False, True, False, True),
        (f'"tf.XlaCallModule"() {{{MODULE_CALL}}} : () -> tensor<f32>', True, True, False, False),
        (f'"tf.XlaCallModule"() {{{MODULE_CALL}, function_list = [@f]}} : () -> tensor<f32>', False, False, True, True),
    ],
)
def test_predicates(text, free, dead, writes, has_side_effects):
    op = parse(f"func.func @f(%x: tensor<f32>, %v: {HANDLE}) {{\n{text}\nreturn\n}}").body.first.body.first
    found = is_effect_free(op), is_dead_if_unused(op), may_write(op), may_have_side_effects(op)
    assert found == (free, dead, writes, has_side_effects)
