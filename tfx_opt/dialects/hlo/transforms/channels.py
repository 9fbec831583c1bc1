"""Arithmetic between a tensor and a vector that has one number for each of its channels."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.values import attribute_for
from tfx_opt.ir import Builder, ElementsAttr, Operation, Value


class ChannelOps:
    """Builds in the dialect of `op`, on tensors of its result's type with their channels along `axis`."""

    def __init__(self, op: Operation, axis: int, build: Builder) -> None:
        self.build = build
        self._dialect = op.spec.dialect
        self._type = op.result.type
        self._axis = axis

    def constant(self, value: ElementsAttr) -> Value:
        return self.build(f"{self._dialect}.constant", type=value.type, value=value)

    def spread(self, vector: Value) -> Value:
        """With dynamic sizes it stays a vector, and `apply` lets `chlo` broadcast it."""
        return self._along(f"{self._dialect}.broadcast_in_dim", vector) if self._type.has_static_shape else vector

    def apply(self, name: str, x: Value, spread: Value) -> Value:
        if self._type.has_static_shape:
            return self.build(f"{self._dialect}.{name}", x, spread, type=self._type)
        return self._along(f"chlo.broadcast_{name}", x, spread)

    def _along(self, name: str, *operands: Value) -> Value:
        axes = attribute_for(name, "broadcast_dimensions", [self._axis])
        return self.build(name, *operands, type=self._type, broadcast_dimensions=axes)
