"""What a dialect tells the quantizer: which of its ops quantize and how, and which ops cast to and from a type."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tfx_opt.dialects.quant.parameters import Scheme
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import F32, UNIT, BlockArgument, Builder, IntegerType, Operation, TensorType, Type, Value

VOLATILE = "volatile"
"""Marks a cast that the quantizer made, and may take away again. The model's author asked for any other."""


class Bias(NamedTuple):
    """The operand that is added to the products of two others."""

    operand: int
    factors: tuple[int, int]


class Quantization(NamedTuple):
    """How one op quantizes. By default, each of its real operands and results has a scale of its own."""

    same_scale: bool = False
    """They all have one scale, since it only moves or picks stored values."""
    blends: bool = False
    """With `same_scale`: it averages too, so clipping its operand is not the same as clipping its result."""
    rescales_in: IntegerType | None = None
    """With `same_scale`: the storage type in which it takes operands of other scales after all."""
    fixed_result: Callable[[Scheme], UniformType | None] | None = None
    """Gives the one type that its kernel can write."""
    weights: Mapping[int, int | None] = {}
    """The operands that are weights if they are constant, each with the axis of its channels if it has any."""
    bias: Bias | None = None
    keeps_float_results: bool = False


class Target(ABC):
    """A dialect to quantize. `quantize` and `dequantize` name its casts, and the first also changes a scale."""

    quantize: str
    dequantize: str

    @abstractmethod
    def quantization_of(self, op: Operation) -> Quantization | None:
        """None for an op that is always in floating point."""

    @abstractmethod
    def ops_in(self, function: Operation) -> list[Operation]:
        """In order, and without those in regions that the quantizer must not enter."""

    def build_quantize(self, build: Builder, value: Value, type: UniformType, *, volatile: bool = False) -> Value:
        cast = build.op(self.quantize, [value], [with_element(value.type, type)])
        if volatile:
            cast.set_attr(VOLATILE, UNIT)
        return cast.result

    def build_dequantize(self, build: Builder, value: Value) -> Value:
        return build(self.dequantize, value, type=with_element(value.type, F32))

    def round_trip(self, build: Builder, value: Value, type: UniformType, *, volatile: bool = True) -> Value:
        """Build the pair of casts that says which type a real value shall have."""
        return self.build_dequantize(build, self.build_quantize(build, value, type, volatile=volatile))

    def annotate(self, build: Builder, value: Value, type: UniformType, *, volatile: bool = True) -> None:
        """The same, for all the users of the value."""
        uses = value.uses
        rounded = self.round_trip(build, value, type, volatile=volatile)
        for user, index in reversed(uses):
            user.set_operand(index, rounded)

    def source_of(self, value: Value) -> Value | None:
        """The quantized value that `value` was cast from."""
        cast = value.defined_by(self.dequantize)
        return cast.operands[0] if cast and uniform_type_of(cast.operands[0]) else None

    def sink_of(self, value: Value) -> Value | None:
        """The quantized value that `value` is cast to, if that is its only use."""
        if value.use_count != 1:
            return None
        (user,) = value.users
        return user.result if user.name == self.quantize and uniform_type_of(user.result) else None

    def stated_type(self, value: Value) -> UniformType | None:
        """The type that a cast on either side gives a real value."""
        quantized = self.source_of(value) or self.sink_of(value)
        return uniform_type_of(quantized) if quantized else None


class CastTarget(Target):
    """A dialect with no casts of its own, which borrows those of `quantization`."""

    quantize = "quantization.qcast"
    dequantize = "quantization.dcast"


def is_real(value: Value) -> bool:
    return value.type.element is F32 and isinstance(value.type, TensorType)


def uniform_type_of(value: Value) -> UniformType | None:
    element = value.type.element
    return element if isinstance(element, UniformType) else None


def with_element(type: Type, element: Type) -> TensorType:
    return TensorType(type.shape, element)


def build_after(value: Value) -> Builder:
    """A builder just behind the op that defines a value, or at the start of the block whose argument it is."""
    if isinstance(value, BlockArgument):
        return Builder(value.block, value.block.first, value.location)
    assert value.op is not None
    return Builder.after(value.op)
