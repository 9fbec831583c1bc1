"""When an op's own broadcasting can do the work of an explicit one."""

from __future__ import annotations

from tfx_opt.ir import Operation, Shape, Value
from tfx_opt.ir.types import broadcast_shapes

BROADCASTS = "ResultsBroadcastableShape"
"""The trait of an op whose result has the shape that its operands broadcast to."""


def broadcasts_anyway(op: Operation, index: int, smaller: Value, inner_axes: int = 0) -> bool:
    """Whether `op` keeps its static result shape if operand `index` is replaced by `smaller`.

    The last `inner_axes` take no part in broadcasting, as with a batch of matrices.
    """
    types = op.operand_types
    replaced, types[index] = types[index], smaller.type
    if not all(type.has_static_shape and (type.rank or 0) >= inner_axes for type in [*types, op.result.type]):
        return False

    def split(shape: Shape | None) -> tuple[Shape, Shape]:
        cut = len(shape or ()) - inner_axes
        return (shape or ())[:cut], (shape or ())[cut:]

    combined: Shape | None = ()
    for type in types:
        combined = None if combined is None else broadcast_shapes(combined, split(type.shape)[0])
    return combined == split(op.result.type.shape)[0] and split(smaller.type.shape)[1] == split(replaced.shape)[1]
