"""Fourier transforms along the last one, two or three axes."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import (
    convert,
    full,
    hlo,
    imitating,
    ints_of,
    larger,
    lowers,
    pad,
    rank_of,
    require,
    shape_of,
    sizes_of,
    slice_,
)
from tfx_opt.ir import DYNAMIC, ComplexType, Operation, Type, Value
from tfx_opt.ir.elements import scalar_type

_COUNTS = {"": 1, "2D": 2, "3D": 3}


def _kind_and_count(node: Operation, x: Value) -> tuple[str, int]:
    prefix, _, suffix = node.name.removeprefix("tf.").partition("FFT")
    require(rank_of(x) >= _COUNTS[suffix], "its input has too few axes")
    return f"{prefix}FFT", _COUNTS[suffix]


@lowers(*[f"tf.{kind}{suffix}" for kind in ("FFT", "IFFT") for suffix in _COUNTS])
def complex_transform(x: Value, *, node: Operation) -> Value:
    kind, count = _kind_and_count(node, x)
    lengths = shape_of(x)[-count:]
    require(DYNAMIC not in lengths, "the length of its signal is not known")
    return x if 0 in lengths else hlo.fft(x, fft_type=kind, fft_length=lengths)


@lowers(*[f"tf.{kind}{suffix}" for kind in ("RFFT", "IRFFT") for suffix in _COUNTS])
def real_transform(x: Value, fft_length: Value, *, node: Operation, result_types: list[Type]) -> Value:
    """A real signal has a symmetric spectrum, of which only a half is kept along the last axis."""
    (kind, count), lengths = _kind_and_count(node, x), ints_of(fft_length, "its length")
    require(len(lengths) == count and min(lengths) >= 0, "it needs a length for each axis that it transforms")
    require(not imitating() or DYNAMIC not in shape_of(x)[-count:], "the length of its signal is not known")
    halved, element = [*lengths[:-1], lengths[-1] // 2 + 1 if lengths[-1] else 0], result_types[0].element
    taken, given = (lengths, halved) if kind == "RFFT" else (halved, lengths)
    if 0 in lengths:
        return full([*sizes_of(x)[:-count], *given], 0, element)
    x = convert(x, scalar_type(element) if kind == "RFFT" else ComplexType(scalar_type(element)))
    return hlo.fft(_fitted(x, taken), fft_type=kind, fft_length=lengths)


def _fitted(x: Value, lengths: list[int]) -> Value:
    """Padded with zeros or cut, so that its last axes have these lengths."""
    sizes, zeros = sizes_of(x), [0] * rank_of(x)
    batch, own = sizes[: -len(lengths)], sizes[-len(lengths) :]
    lacking = [larger(length - size, 0) for length, size in zip(lengths, own)]
    return slice_(pad(x, zeros, [*[0] * len(batch), *lacking]), zeros, [*batch, *lengths])
