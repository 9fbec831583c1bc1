"""The `tensor` ops that TensorFlow's passes create. The rest pass through in generic form."""

from __future__ import annotations

from tfx_opt.dialects.arith import ARITH
from tfx_opt.ir import Attribute, Operation, Type
from tfx_opt.ir.constraints import ANY_TENSOR, INDEX_TYPE
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Forwards, Likeness
from tfx_opt.ir.spec import PURE, Port
from tfx_opt.ir.types import shapes_are_compatible


def _verify_cast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if source.element is not target.element or not shapes_are_compatible(source.shape, target.shape):
        raise op.error(f"operand type '{source}' and result type '{target}' are cast incompatible")


def _verify_extract(op: Operation) -> None:
    source = op.operands[0].type
    if op.result.type is not source.element:
        raise op.error("failed to verify that result type matches element type of tensor")
    if source.rank not in (None, len(op.operands) - 1):
        raise op.error("incorrect number of indices for extract_element")


class _Tensor(Dialect):
    def constant_op(self, value: Attribute, type: Type) -> str | None:
        return ARITH.constant_op(value, type)


TENSOR = _Tensor("tensor", constant="arith.constant", inlinable=True, closed=False, evaluates=False)
TENSOR.op(
    "cast",
    operands=[Port("source", ANY_TENSOR)],
    results=[Port("dest", ANY_TENSOR)],
    traits=[PURE],
    verify=_verify_cast,
    result_name=lambda _: "cast",
)
TENSOR.op(
    "extract",
    operands=[Port("tensor", ANY_TENSOR), Port("indices", INDEX_TYPE, variadic=True)],
    results=[Port("result")],
    traits=[PURE],
    verify=_verify_extract,
    result_name=lambda _: "extracted",
)
TENSOR.implement("cast", Forwards(Likeness.RETYPED))
