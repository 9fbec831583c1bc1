"""Changes element types in place, for a pass that changes them everywhere and so needs no casts."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.dialects.func import FunctionLike
from tfx_opt.ir import FunctionType, Operation, TensorType, Type, Value
from tfx_opt.ir.types import TupleType


def values_of(op: Operation) -> list[Value]:
    """What the op defines: its results, and the arguments of its blocks."""
    return [*op.results, *[x for region in op.regions for block in region.blocks for x in block.arguments]]


class ElementMap:
    """Applies `change` to the elements of tensors, also inside tuples and the types of functions."""

    def __init__(self, change: Callable[[Type], Type]) -> None:
        self._change = change
        self._known: dict[Type, Type] = {}

    def __call__(self, type: Type) -> Type:
        if type not in self._known:
            self._known[type] = self._mapped(type)
        return self._known[type]

    def _mapped(self, type: Type) -> Type:
        match type:
            case TensorType():
                return TensorType(type.shape, self._change(type.element), type.encoding)
            case TupleType():
                return TupleType(tuple(map(self, type.members)))
            case FunctionType():
                return FunctionType(tuple(map(self, type.inputs)), tuple(map(self, type.results)))
        return type

    def changes(self, op: Operation) -> bool:
        """Whether the op takes or defines a value whose type is to change."""
        if isinstance(op, FunctionLike) and self(op.type) is not op.type:
            return True
        return any(self(value.type) is not value.type for value in (*op.operands, *values_of(op)))

    def retype(self, op: Operation) -> None:
        """Change the types of what the op defines."""
        for value in values_of(op):
            if self(value.type) is not value.type:
                value.set_type(self(value.type))
        if isinstance(op, FunctionLike):
            op.set_attr("function_type", self(op.type))
