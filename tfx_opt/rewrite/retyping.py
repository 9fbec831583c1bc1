"""Changes element types in place, for a pass that changes them nearly everywhere."""

from __future__ import annotations

from collections.abc import Callable, Collection

from tfx_opt.dialects.func import FunctionLike
from tfx_opt.ir import Builder, FunctionType, Operation, TensorType, Type, Value
from tfx_opt.ir.types import TupleType

Cast = Callable[[Builder, Value, Type], Value]
IsDirect = Callable[[Operation, Operation], bool]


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

    def retype_around(self, root: Operation, kept: Collection[Operation], cast: Cast, is_direct: IsDirect) -> None:
        """Retype `root` and all inside it but the `kept` ops, which get a cast on each operand and result.

        A value goes from one of those to another with no casts if `is_direct(producer, user)`.
        """
        ops = list(root.walk())
        wanted = {op: op.operand_types for op in ops if op in kept}
        for op in ops:
            if op not in wanted:
                self.retype(op)
        for op in wanted:
            for result in op.results:
                uses = [use for use in result.uses if not (use[0] in wanted and is_direct(op, use[0]))]
                if self(result.type) is not result.type and (uses or not result.is_used):
                    changed = cast(Builder.after(op), result, self(result.type))
                    for user, index in uses:
                        user.set_operand(index, changed)
        for op, types in wanted.items():
            for index, (operand, type) in enumerate(zip(op.operands, types)):
                if operand.type is not type:
                    op.set_operand(index, cast(Builder.before(op), operand, type))
