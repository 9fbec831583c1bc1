from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.ir import Builder, DenseElementsAttr, FloatType
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.pipeline import function_pass


@function_pass("tf-stablehlo-fold-constant-transpose")
def fold_transposes(function: Func) -> None:
    """Transpose constants of floats beforehand, even those that have other users, so that weights are constants."""
    for op in list(function.walk("stablehlo.transpose")):
        constant, type = op.operands[0].defined_by("stablehlo.constant"), op.result.type
        value = constant.get_attr("value", DenseElementsAttr) if constant else None
        if constant and value and isinstance(type.element, FloatType) and type.has_static_shape:
            moved = to_constant(to_array(value).transpose(value_of(op, "permutation")), type.element)
            op.replace_with(Builder.after(constant)("stablehlo.constant", like=op, value=moved))
            if not constant.is_used:
                constant.erase()
