"""The functions that turn weights that are stored as `i8` back into floats."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.ir import Block, Builder, ElementsAttr, IntegerType, Location, Region, TensorType

DEQUANTIZE = "composite_dequantize_uniform"
"""How their names start."""


def dequantizing_function(name: str, scales: ElementsAttr, location: Location) -> Func:
    """It casts its argument, of any shape, and multiplies it by the scales."""
    real = TensorType(None, scales.type.element)
    body = Block([TensorType(None, IntegerType(8))], location)
    build = Builder(body, location=location)
    factor = build_constant(build, scales)
    product = build("tf.Mul", build("tf.Cast", body.arguments[0], type=real, Truncate=False), factor)
    build.op("func.return", [product])
    return Func.build(name, body.argument_types, [real], body=Region(body), location=location)


def has_one_scale(function: Func) -> bool:
    """Whether it is such a function with one scale, which may as well be applied after a gather or a product."""
    if not function.symbol.startswith(DEQUANTIZE) or len(function.returns) != 1 or len(function.arguments) != 1:
        return False
    results, (argument,) = function.returns[0].operands, function.arguments
    product = results[0].defined_by("tf.Mul") if len(results) == 1 else None
    cast = product and product.operands[0].defined_by("tf.Cast")
    scale = product and constant_tensor(product.operands[1])
    if not cast or not scale or cast.operands[0] is not argument or argument.use_count != 1:
        return False
    return scale.type.shape == () and all(value.type.shape is None for value in (argument, cast.result, *results))
