from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import F32, DenseElementsAttr, DiagnosticError, IntegerType, Operation, TensorType
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.verifier import verify_alone
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.pipeline import module_pass

_I4, _I8 = IntegerType(4), IntegerType(8)
_TAKE_NARROW_WEIGHTS = ("tfl.conv_2d", "tfl.depthwise_conv_2d", "tfl.fully_connected")


@module_pass("tfl-reduce-type-precision")
def reduce_type_precision(module: Module) -> None:
    """Store an int8 constant in 4 bits if all its elements are from -8 to 7, which halves it in a file.

    These are the weights of int8 convolutions and dense layers, and plain integers that are only cast to floats.
    """
    for op in module.walk():
        if op.name == "tfl.pseudo_qconst" and _fits(op) and _is_weights(op):
            element = op.result.type.element
            if isinstance(element, UniformType) and element.storage is _I8 and not any(element.zero_points):
                _narrow(op, UniformType(_I4, element.expressed, element.scales, element.zero_points, element.axis))
                op.set_attr("qtype", op.result.type)
        elif op.name == "arith.constant" and op.result.type.element is _I8 and _fits(op):
            is_only_cast = all(user.name == "tfl.cast" and user.result.type.element is F32 for user in op.users)
            if is_only_cast or take_hazard(op, "this constant becomes i4, though its users may need i8"):
                _narrow(op, _I4)
                _require_users_of_i4(op)


def _fits(constant: Operation) -> bool:
    value = constant.get_attr("value", DenseElementsAttr)
    if value is None or not isinstance(value.type, TensorType) or value.type.element is not _I8 or not value.size:
        return False
    elements = to_array(value)
    return bool(elements.min() >= -8 and elements.max() <= 7)


def _is_weights(constant: Operation) -> bool:
    """Whether only kernels on int8 read it, and as their weights."""
    for user, position in constant.result.uses:
        if user.name not in _TAKE_NARROW_WEIGHTS or position != 1:
            return False
        input = user.operands[0].type.element
        if not isinstance(input, UniformType) or input.storage is not _I8:
            return False
    return True


def _require_users_of_i4(constant: Operation) -> None:
    """TensorFlow fails here too, in the same words."""
    for user in constant.users:
        try:
            verify_alone(user)
        except DiagnosticError as error:
            raise error.hint("as in TensorFlow, a constant became i4 whatever reads it; --safe leaves it i8") from None


def _narrow(constant: Operation, element: IntegerType | UniformType) -> None:
    value = constant.get_attr("value", DenseElementsAttr)
    assert value is not None
    constant.set_attr("value", to_constant(to_array(value).astype(dtype_of(_I4)), _I4))
    constant.result.set_type(TensorType(constant.result.type.shape, element))
