"""Changes the types of values during a conversion, with a cast wherever converted meets unconverted.

Each op gets casts on both sides as it is converted, so the order of ops does not matter. Pairs cancel at the end.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tfx_opt.dialects.func import FunctionLike
from tfx_opt.ir import Block, Builder, FunctionType, Operation, Type, Value
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.types import TupleType

CAST = "builtin.unrealized_conversion_cast"

TypeRule = Callable[[Type], Type | None]
"""Gives what a type becomes, or None for one that stays."""


class TypeConverter:
    """For one run of a conversion."""

    def __init__(self, rule: TypeRule | None) -> None:
        self._rule = rule
        self._known: dict[Type, Type] = {}
        self._cast_spec = spec_for(CAST)
        self._casts: dict[Operation, None] = {}

    def convert(self, type: Type) -> Type:
        if type not in self._known:
            converted = (self._rule and self._rule(type)) or self._convert_members(type)
            if not isinstance(converted, Type):
                raise TypeError(f"a Conversion's `types` must give a type or None, but gave {converted!r} for '{type}'")
            if self._rule and self._rule(converted) not in (None, converted):
                raise ValueError(f"a Conversion's `types` turns '{type}' into '{converted}', and changes that too")
            self._known[type] = converted
        return self._known[type]

    def _convert_members(self, type: Type) -> Type:
        if isinstance(type, FunctionType):
            return FunctionType(tuple(map(self.convert, type.inputs)), tuple(map(self.convert, type.results)))
        return TupleType(tuple(map(self.convert, type.members))) if isinstance(type, TupleType) else type

    def is_cast(self, op: Operation) -> bool:
        return op in self._casts

    def converted(self, value: Value, user: Operation) -> Value:
        """`value` with its converted type, in front of `user`."""
        type = self.convert(value.type)
        return value if type is value.type else self._cast(Builder.before(user), value, type)

    def _cast(self, build: Builder, value: Value, type: Type) -> Value:
        # Most casts are gone a moment later, so they are made without the checks of `Builder.op`.
        cast = build.insert(Operation(self._cast_spec, [value], [type], NO_ATTRIBUTES, build.location))
        self._casts[cast] = None
        return cast.results[0]

    def drop_unused_casts(self, values: Sequence[Value]) -> None:
        for value in values:
            if value.op is not None and value.op in self._casts and not value.is_used:
                del self._casts[value.op]
                value.op.erase()

    def replace(self, op: Operation, values: Sequence[Value]) -> None:
        """Erase `op`. Its users go on seeing the types that they did."""
        for result, value in zip(op.results, values, strict=True):
            if not result.is_used:
                continue
            if value.type is not result.type:
                for user in result.users:
                    if user in self._casts and user.results[0].type is value.type:
                        self._casts.pop(user)
                        user.results[0].replace_uses(value)
                        user.erase()
                if not result.is_used:
                    continue
                value = self._cast(Builder.before(op), value, result.type)
            result.replace_uses(value)
        op.erase()

    def touches(self, op: Operation) -> bool:
        """Whether `retype` would change the op."""
        values = [*op.operands, *op.results]
        for region in op.regions:
            for block in region.blocks:
                values += block.arguments
        for value in values:
            if self.convert(value.type) is not value.type:
                return True
        return isinstance(op, FunctionLike) and self.convert(op.type) is not op.type

    def fits(self, op: Operation) -> bool:
        """Whether the op would take and give the converted types."""
        ports = [*op.spec.operands, *op.spec.results]
        groups = [*op.operand_groups(), *op.result_groups()] if op.spec.registered else []
        return all(port.constraint.accepts(self.convert(x.type)) for port, group in zip(ports, groups) for x in group)

    def retype(self, op: Operation) -> None:
        """Convert, in place, the types of an op that only passes values on."""
        for index, operand in enumerate(op.operands):
            op.set_operand(index, self.converted(operand, op))
        for result in op.results:
            self._retype_value(result, Builder.after(op))
        if isinstance(op, FunctionLike):
            op.set_attr("function_type", self.convert(op.type))
        for region in op.regions:
            for block in region.blocks:
                self.retype_arguments(block)

    def retype_arguments(self, block: Block) -> None:
        first = block.first
        for argument in block.arguments:
            self._retype_value(argument, Builder(block, first, argument.location))

    def _retype_value(self, value: Value, build: Builder) -> None:
        old, new, uses = value.type, self.convert(value.type), value.uses
        if new is not old:
            value.set_type(new)
            if uses:
                unconverted = self._cast(build, value, old)
                for user, index in uses:
                    user.set_operand(index, unconverted)

    def settle(self) -> list[Operation]:
        """Erase the casts that cancel or repeat, and return those that are needed."""
        casts = [cast for cast in self._casts if cast.block is not None]
        for cast in casts:
            source = cast.operands[0]
            while source.type is not cast.result.type and source.op is not None and source.op in self._casts:
                source = source.op.operands[0]
            if source.type is cast.result.type:
                cast.replace_with([source])
            else:
                cast.set_operand(0, source)
        earliest: dict[tuple[Block | None, Value, Type], Operation] = {}
        for cast in casts:
            if not cast.result.is_used:
                cast.erase()
                continue
            key = cast.block, cast.operands[0], cast.result.type
            twin = earliest.setdefault(key, cast)
            if twin is not cast:
                earliest[key], later = (twin, cast) if twin.is_before(cast) else (cast, twin)
                later.replace_with(earliest[key].results)
        return list(earliest.values())
