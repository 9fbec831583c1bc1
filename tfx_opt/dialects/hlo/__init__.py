"""The constants and the binary arithmetic of `mhlo`. Its other ops pass through in generic form."""

from tfx_opt.ir import ElementsAttr
from tfx_opt.ir.constraints import of_kind
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import COMMUTATIVE, CONSTANT, PURE, AttrSpec

COMMUTING = "add multiply maximum minimum and or xor"
ORDERED = "subtract divide remainder power atan2"

MHLO = Dialect("mhlo", constant="mhlo.constant", inlinable=True, closed=False, evaluates=False)
MHLO.op(
    "constant",
    results="output",
    attributes=[AttrSpec("value", of_kind(ElementsAttr, "constant vector/tensor attribute"))],
    traits=[PURE, CONSTANT],
)
MHLO.op(COMMUTING, operands="lhs rhs", results="result", traits=[PURE, COMMUTATIVE])
MHLO.op(ORDERED, operands="lhs rhs", results="result", traits=[PURE])
