"""Decodes the types of `quant` in MLIR bytecode."""

from __future__ import annotations

from tfx_opt.dialects.quant.types import AnyQuantizedType, BlockwiseType, CalibratedType, Limits, UniformType
from tfx_opt.formats.bytecode.encodings import Encoding
from tfx_opt.formats.bytecode.entries import Entry
from tfx_opt.ir import F64, DenseElementsAttr, FloatType, IntegerType, Type

_MAX_BLOCKS = 1 << 24


def read_storage(entry: Entry) -> IntegerType:
    is_signed = entry.number() & 1
    return IntegerType(entry.type_of(IntegerType).width, "i" if is_signed else "ui")


def read_limits(entry: Entry) -> Limits:
    return entry.signed(), entry.signed()


def per_tensor(entry: Entry) -> Type:
    storage, expressed, scale, zero = read_storage(entry), entry.type_of(FloatType), entry.double(), entry.signed()
    return UniformType(storage, expressed, (scale,), (zero,), None, read_limits(entry))


def per_axis(entry: Entry) -> Type:
    storage, expressed, axis, limits = read_storage(entry), entry.type_of(FloatType), entry.number(), read_limits(entry)
    return UniformType(storage, expressed, entry.many(entry.double), entry.integers(), axis, limits)


def _blockwise(entry: Entry) -> Type:
    storage, expressed, limits = read_storage(entry), entry.type_of(FloatType), read_limits(entry)
    sizes = [f"{axis}:{size}" for axis, size in zip(entry.integers(), entry.integers())]
    scales, zeros = entry.attribute_of(DenseElementsAttr), entry.attribute_of(DenseElementsAttr)
    shape = scales.type.shape
    is_numbers = isinstance(scales.type.element, FloatType) and isinstance(zeros.type.element, IntegerType)
    if not shape or shape != zeros.type.shape or not 0 < scales.size <= _MAX_BLOCKS or not is_numbers:
        raise ValueError("the scales and the zero points of the blocks do not match")
    reals = [F64.format.spell(F64.format.encode(scale.real)) for scale in scales.stored_values()]
    texts = [
        scale + (f":{zero}" if zero else "")
        for scale, zero in zip(reals * (scales.size if scales.is_splat else 1), zeros.ints())
    ]
    for size in reversed(shape):
        texts = [f"{{{', '.join(texts[start : start + size])}}}" for start in range(0, len(texts), size)]
    return BlockwiseType(storage, expressed, limits, f"{{{', '.join(sizes)}}}, {texts[0]}")


Encoding(
    "quant",
    types={
        1: lambda entry: AnyQuantizedType(read_storage(entry), None, read_limits(entry)),
        2: lambda entry: AnyQuantizedType(read_storage(entry), entry.type_of(FloatType), read_limits(entry)),
        3: lambda entry: CalibratedType(entry.type_of(FloatType), entry.double(), entry.double()),
        4: per_tensor,
        5: per_axis,
        6: _blockwise,
    },
)
