"""The assertions with which StableHLO's tests state their results. One that does not hold stops the run."""

from tfx_opt.ir import F64, ElementsAttr, FloatAttr, IntegerAttr, IntegerType
from tfx_opt.ir.constraints import ANY_TENSOR, integer_of, of_kind
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import AttrConstraint, AttrSpec, Port

CHECK = Dialect("check", inlinable=True, closed=False, evaluates=False)

_UI64 = IntegerType(64, "ui")
_COUNT = integer_of(_UI64, "64-bit unsigned integer attribute")
_DOUBLE = AttrConstraint(
    "64-bit float attribute", lambda value: isinstance(value, FloatAttr) and value.type is F64, FloatAttr, F64
)
_VALUE = AttrSpec("value", of_kind(ElementsAttr, "constant vector/tensor attribute"))
_TOLERANCE = AttrSpec("tolerance", _DOUBLE, optional=True, default=FloatAttr(F64.format.encode(1e-4), F64))
_LHS, _RHS = Port("lhs", ANY_TENSOR), Port("rhs", ANY_TENSOR)

CHECK.op("expect_eq", operands=[_LHS, _RHS])
CHECK.op("expect_eq_const", operands=[_LHS], attributes=[_VALUE])
CHECK.op("expect_almost_eq", operands=[_LHS, _RHS], attributes=[_TOLERANCE])
CHECK.op("expect_almost_eq_const", operands=[_LHS], attributes=[_VALUE, _TOLERANCE])
CHECK.op(
    "expect_close",
    operands=[_LHS, _RHS],
    attributes=[
        AttrSpec("max_ulp_difference", _COUNT, optional=True, default=IntegerAttr(1, _UI64)),
        AttrSpec("min_ulp_difference", _COUNT, optional=True, default=IntegerAttr(0, _UI64)),
    ],
)
