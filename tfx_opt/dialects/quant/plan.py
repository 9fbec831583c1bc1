"""The types that real values are to have, and the casts that state them in the IR."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.target import Target, build_after
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Block, Builder, Operation, Value
from tfx_opt.ir.value import Use


class Plan:
    """A value has one type. A use that needs another gets a cast of its own, or its own copy of a constant."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self._values: dict[Value, UniformType] = {}
        self._uses: dict[Use, UniformType] = {}

    def type_of(self, value: Value) -> UniformType | None:
        return self._values.get(value) or self.target.stated_type(value)

    def type_at(self, op: Operation, index: int) -> UniformType | None:
        """Of an operand, as the op will see it."""
        return self._uses.get((op, index)) or self.type_of(op.operands[index])

    def give(self, result: Value, type: UniformType) -> None:
        """Have an op write this type."""
        if result.is_used and type is not self.target.stated_type(result):
            self._values[result] = type

    def demand(self, op: Operation, index: int, type: UniformType) -> None:
        """Have an op read this type."""
        value = op.operands[index]
        if value.use_count == 1 and self.type_of(value) is None and not constant_of(value):
            self._values[value] = type
        else:
            self._uses[op, index] = type

    def carry_out(self) -> None:
        for value, type in self._values.items():
            if sink := self.target.sink_of(value):
                assert sink.op is not None
                sink.op.set_operand(0, self.target.build_quantize(build_after(value), value, type, volatile=True))
            else:
                self.target.annotate(build_after(value), value, type)
        for value in dict.fromkeys([op.operands[index] for op, index in self._uses]):
            self._serve_uses(value)

    def _serve_uses(self, value: Value) -> None:
        served: dict[tuple[UniformType, Block | None], Value] = {}
        stated = self.target.stated_type(value)
        for user, index in value.uses:
            type = self._uses.get((user, index), stated)
            if type is not None and type is not stated:
                key = type, user.block if constant_of(value) else None
                if key not in served:
                    served[key] = self._convert(value, type, user)
                user.set_operand(index, served[key])
        if value.op is not None and not value.is_used:
            value.op.erase()

    def _convert(self, value: Value, type: UniformType, user: Operation) -> Value:
        if value.op is not None and constant_of(value):
            # Weights stay in the region that uses them: a kernel must see that they are constant.
            assert user.block is not None
            is_local = user.block is value.block
            build = Builder(user.block, value.op if is_local else user.block.first, value.op.location)
            return self.target.round_trip(build, build.insert(value.op.clone()).result, type)
        source = self.target.source_of(value)
        if value.op is None or source is None:
            return self.target.round_trip(build_after(value), value, type)
        build = Builder.before(value.op)
        return self.target.build_dequantize(build, self.target.build_quantize(build, source, type))
