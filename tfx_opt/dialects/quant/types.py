"""The types of `quant`. Making one that MLIR would refuse raises a `ValueError`, in MLIR's words."""

from __future__ import annotations

import math

from tfx_opt.ir import F64, FloatType, IntegerType, Type
from tfx_opt.ir.spelling import Speller
from tfx_opt.ir.storage import Quantized, Storage

Limits = tuple[int, int]

_WIDEST_STORAGE = 32


class QuantizedType(Type):
    """Real numbers of the type `expressed`, held as integers within `limits`. `storage` is such as `i8` or `ui8`."""

    __slots__ = ("storage", "expressed", "limits")

    def __init__(self, storage: IntegerType, expressed: FloatType | None = None, limits: Limits | None = None) -> None:
        if not 0 < storage.width <= _WIDEST_STORAGE:
            raise ValueError(f"illegal storage type size: {storage.width}")
        self.storage = storage if storage.is_unsigned else IntegerType(storage.width)
        self.expressed = expressed
        lowest, highest = full_range(storage)
        self.limits = least, greatest = limits or (lowest, highest)
        if least < lowest:
            raise ValueError(f"illegal storage type minimum: {least}")
        if greatest > highest:
            raise ValueError(f"illegal storage type maximum: {greatest}")
        if least >= greatest:
            raise ValueError(f"illegal storage min and storage max: ({least}:{greatest})")

    @property
    def is_narrow(self) -> bool:
        """Whether some values of the storage type are not used."""
        return self.limits != full_range(self.storage)

    def _spell_storage(self) -> str:
        limits = f"<{self.limits[0]}:{self.limits[1]}>" if self.is_narrow else ""
        expressed = "" if self.expressed is None else f":{self.expressed}"
        return f"{'u' if self.storage.is_unsigned else 'i'}{self.storage.width}{limits}{expressed}"


class AnyQuantizedType(QuantizedType):
    """Its scale is not chosen yet."""

    __slots__ = ()

    def spell(self, show: Speller) -> str:
        return f"!quant.any<{self._spell_storage()}>"


class BlockwiseType(QuantizedType):
    """It has a scale for each block of a tensor. `blocks` is the text that says so, and nothing computes with it."""

    __slots__ = ("blocks",)

    def __init__(self, storage: IntegerType, expressed: FloatType, limits: Limits | None, blocks: str) -> None:
        super().__init__(storage, expressed, limits)
        self.blocks = blocks

    def spell(self, show: Speller) -> str:
        return f"!quant.uniform<{self._spell_storage()}:{self.blocks}>"


class UniformType(QuantizedType):
    """Means `(stored - zero_point) * scale`. With an `axis`, each index along it has its own pair of those."""

    __slots__ = ("scales", "zero_points", "axis")
    expressed: FloatType

    def __init__(
        self,
        storage: IntegerType,
        expressed: FloatType,
        scales: tuple[float, ...],
        zero_points: tuple[int, ...],
        axis: int | None = None,
        limits: Limits | None = None,
    ) -> None:
        super().__init__(storage, expressed, limits)
        if len(scales) != len(zero_points) or not scales or (axis is None and len(scales) > 1):
            raise ValueError(f"illegal number of scales and zeroPoints: {len(scales)}, {len(zero_points)}")
        if axis is not None and axis < 0:
            raise ValueError(f"illegal quantized dimension: {axis}")
        least, greatest = expressed.format.positive_range
        for scale in scales:
            if scale < least or scale > greatest:
                raise ValueError(f"scale {scale:e} out of expressed type range [{least:e}, {greatest:e}]")
        # One NaN object, since tuples that hold different ones are never equal.
        self.scales = tuple([math.nan if math.isnan(scale) else float(scale) for scale in scales])
        self.zero_points = tuple(map(int, zero_points))
        self.axis = axis

    @property
    def stored_as(self) -> Quantized:
        limits = self.limits if self.is_narrow else None
        if self.axis is None:
            return Quantized(self.storage, self.scales[0], self.zero_points[0], None, limits)
        return Quantized(self.storage, self.scales, self.zero_points, self.axis, limits)

    def spell(self, show: Speller) -> str:
        pairs = [_double(scale) + (f":{zero}" if zero else "") for scale, zero in zip(self.scales, self.zero_points)]
        if self.axis is None:
            return f"!quant.uniform<{self._spell_storage()}, {pairs[0]}>"
        return f"!quant.uniform<{self._spell_storage()}:{self.axis}, {{{','.join(pairs)}}}>"


class CalibratedType(Type):
    """Floats that were seen to lie between `minimum` and `maximum`."""

    __slots__ = ("expressed", "minimum", "maximum")

    def __init__(self, expressed: FloatType, minimum: float, maximum: float) -> None:
        if not minimum < maximum:
            raise ValueError(f"illegal min and max: ({minimum:e}:{maximum:e})")
        self.expressed = expressed
        self.minimum = float(minimum)
        self.maximum = float(maximum)

    @property
    def stored_as(self) -> Storage:
        return self.expressed

    def spell(self, show: Speller) -> str:
        return f"!quant.calibrated<{self.expressed}<{_double(self.minimum)}:{_double(self.maximum)}>>"


def full_range(storage: IntegerType) -> Limits:
    count = 1 << storage.width
    return (0, count - 1) if storage.is_unsigned else (-count // 2, count // 2 - 1)


def _double(value: float) -> str:
    return F64.format.spell(F64.format.encode(value))
