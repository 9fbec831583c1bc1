from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, lowers, require
from tfx_opt.ir import F32, I32, Operation, Value
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

from .convolutions import convolution
from .dots import batch_matmul, einsum, matmul

_RULES = RuleSet()
_PRODUCTS = {
    "tf.Conv2D": convolution,
    "tf.Conv3D": convolution,
    "tf.DepthwiseConv2dNative": convolution,
    "tf.MatMul": matmul,
    "tf.BatchMatMulV2": batch_matmul,
    "tf.Einsum": einsum,
}


@function_pass("quant-replace-cast-hacks-with-tf-xla-ops")
def replace_cast_hacks(function: Func) -> None:
    """Compute each product of int8 tensors that were cast up, less their zero points, on the int8 tensors themselves.

    It becomes a `tf.XlaConvV2` or a `tf.XlaDotV2`, less what the zero points would have taken away. An image is padded
    with its zero point. Ranks must be known, and a convolution's channels; its filter must have no zero point.
    """
    apply_rules(function, _RULES)


@lowers(_RULES, *_PRODUCTS)
def integer_product(op: Operation, steps: Steps) -> Value:
    require(op.result.type.element is I32 and len(op.operands) == 2, "it is no product of integers")
    return _PRODUCTS[op.name](op, steps)


@lowers(_RULES, "tf.Cast")
def product_in_floats(cast: Operation, steps: Steps) -> Value:
    """Some convolutions have no kernel for integers."""
    op = cast.operands[0].defined_by("tf.Conv3D", "tf.DepthwiseConv2dNative")
    require(op and op.result.type.element is F32 and cast.result.type.element is I32, "it is no product of integers")
    assert op is not None
    return convolution(op, steps)
