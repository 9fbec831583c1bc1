"""TFR: a `tf` op, written in terms of others.

A `tfr.func` with a body defines an op, and one without declares the signature of an op that is built in. Its tensors
have no shapes or element types, and its other arguments are the op's attributes.
"""

from __future__ import annotations

from tfx_opt.dialects.func import SIGNATURE_ATTRS, FunctionLike, define_function
from tfx_opt.dialects.tfr import verifiers
from tfx_opt.dialects.tfr.dialect import ATTR, TFR, holds_tensors, is_list, is_tensor
from tfx_opt.ir import F32, I64, FloatType, IntegerType, TensorType
from tfx_opt.ir.constraints import ANY_ATTR, BOOL_TYPE, FLAT_SYMBOL_ATTR, INDEX_TYPE, exactly
from tfx_opt.ir.spec import CONSTANT, PURE, SAME_TYPE, AttrSpec, Port, TypeConstraint
from tfx_opt.ir.types import VectorType

CALL, CAST, BUILD_LIST = "tfr.call", "tfr.cast", "tfr.build_list"


class Definition(FunctionLike):
    """A `tfr.func`."""

    __slots__ = ()


def _is_attribute(type: object) -> bool:
    return type is ATTR or isinstance(type, IntegerType | FloatType | VectorType)


_TENSOR = TypeConstraint("tfr.tensor", is_tensor)
_LIST = TypeConstraint("tfr.tensor_list", is_list)
_TENSORS = TypeConstraint("tfr.tensor or tfr.tensor_list", holds_tensors)
_EITHER_TENSOR = TypeConstraint("tensor or tfr.tensor", lambda type: is_tensor(type) or isinstance(type, TensorType))
_ATTRIBUTE = TypeConstraint("a number, a vector or tfr.attr", _is_attribute)
_ARGUMENT = TypeConstraint("allowed tfr.call operand types", lambda type: holds_tensors(type) or _is_attribute(type))
_ANY_LIST = TypeConstraint("tfr.tensor_list or tfr.attr", lambda type: is_list(type) or type is ATTR)
_ATTR = exactly(ATTR, "tfr.attr")
_SCALE, _ZERO_POINT = exactly(F32, "32-bit float"), exactly(I64, "64-bit signless integer")
_OUT = [Port("out", _TENSOR)]

define_function(TFR, Definition, verify=verifiers.verify_function, verify_return=verifiers.verify_return)
TFR.op(
    "call",
    operands=[Port("args", _ARGUMENT, variadic=True)],
    results=[Port("outs", _TENSORS, variadic=True)],
    attributes=[AttrSpec("callee", FLAT_SYMBOL_ATTR), *SIGNATURE_ATTRS],
)
TFR.op("constant", results=[Port("out", _ATTR)], attributes=[AttrSpec("value", ANY_ATTR)], traits=[PURE, CONSTANT])
TFR.op("cast", operands=[Port("arg", _EITHER_TENSOR)], results=[Port("out", _EITHER_TENSOR)], traits=[PURE])
TFR.op(
    "constant_tensor",
    operands=[Port("arg", _ATTRIBUTE)],
    results=[Port("out", _EITHER_TENSOR)],
    traits=[PURE],
    verify=verifiers.verify_constant_tensor,
)
TFR.op("equal", operands=[Port("lhs", _ATTR), Port("rhs", _ATTR)], results=[Port("out", BOOL_TYPE)], traits=[PURE])
TFR.op("get_shape", operands=[Port("arg", _TENSOR)], results="out", traits=[PURE])
TFR.op("get_element_type", operands=[Port("arg", _TENSOR)], results=[Port("out", _ATTR)], traits=[PURE])

TFR.op(
    "build_list",
    operands=[Port("items", _ARGUMENT, variadic=True)],
    results=[Port("out", _ANY_LIST)],
    traits=[PURE],
    verify=verifiers.verify_list,
)
TFR.op("get_element", operands=[Port("list", _LIST), Port("index", INDEX_TYPE)], results=_OUT, traits=[PURE])
TFR.op("get_length", operands=[Port("list", _LIST)], results=[Port("out", INDEX_TYPE)], traits=[PURE])

TFR.op("quant_raw_data", operands=[Port("input", _TENSORS)], results="out", traits=[PURE, SAME_TYPE])
TFR.op(
    "quant_qparam",
    operands=[Port("input", _TENSOR)],
    results=[Port("scale", _TENSOR), Port("zp", _TENSOR)],
    traits=[PURE],
)
TFR.op(
    "quant_act_range",
    operands=[Port("act", _ATTR), Port("scale", _SCALE), Port("zp", _ZERO_POINT)],
    results=[Port("min", _TENSOR), Port("max", _TENSOR)],
    traits=[PURE],
)
TFR.op("quant_scale_factor", operands=[Port("scale", _SCALE), Port("scales", _LIST)], results=_OUT, traits=[PURE])
TFR.op(
    "quant_rescale",
    operands=[Port("input", _TENSOR), Port("scale", _TENSOR), Port("zp", _ZERO_POINT)],
    results=_OUT,
    traits=[PURE],
)
