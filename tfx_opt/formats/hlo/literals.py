"""Constants as HLO's text. XLA reads back the same bits, down to the payload of a NaN."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from tfx_opt.ir import DenseElementsAttr, Type
from tfx_opt.ir.elements import element_bytes, scalar_type, unpack
from tfx_opt.ir.types import F32, I1, ComplexType, FloatType

_ELEMENTS_PER_PIECE = 1 << 14
_FEWEST_IN_BULK = 256
_NEARLY_LARGEST = 3.4e38
"""XLA refuses a part of a complex number if rounding its digits has taken it past the largest f32."""
_FRACTION_BITS = {"f16": 10, "bf16": 7, "f32": 23, "f64": 52}
"""Of the types whose NaNs can have a payload in HLO's text."""


def literal_pieces(literal: DenseElementsAttr) -> Iterator[bytes]:
    """What stands between the parentheses of `constant(...)`."""
    sizes, element = literal.type.shape or (), literal.type.element
    if not literal.size:
        yield _spell_empty(sizes).encode()
        return
    spell_runs: Callable[[bytes, Sequence[int]], list[bytes]] = partial(_spell_runs, element)
    if element is F32 and literal.size >= _FEWEST_IN_BULK:
        from tfx_opt.formats.hlo.bulk_floats import spell_runs  # It needs numpy.

    width, row = element_bytes(element), sizes[-1] if sizes else 1
    # After so many elements, the innermost brace closes, then the next, and so on.
    periods = [math.prod(sizes[axis:]) for axis in range(1, len(sizes))]
    separators = [b"}" * depth + b", " + b"{" * depth for depth in range(len(sizes) + 1)]
    for start in range(0, literal.size, _ELEMENTS_PER_PIECE):
        end = min(start + _ELEMENTS_PER_PIECE, literal.size)
        firsts = [start, *range(start - start % row + row, end, row)]
        runs = spell_runs(literal.data[start * width : end * width], [first - start for first in (*firsts, end)])
        parts = []
        for first, run in zip(firsts, runs):
            depth = len([period for period in periods if first % period == 0])
            parts += [separators[depth] if first else b"{" * len(sizes), run]
        yield b"".join(parts)
    yield b"}" * len(sizes)


def _spell_empty(sizes: Sequence[int]) -> str:
    return f"{{{', '.join([_spell_empty(sizes[1:])] * sizes[0]) if sizes[0] else ''}}}"


def _spell_runs(element: Type, data: bytes, bounds: Sequence[int]) -> list[bytes]:
    """The elements between each two neighbouring bounds, with commas."""
    scalar = scalar_type(element)
    stored = unpack(data, scalar)
    if isinstance(scalar, FloatType):
        spell = _spell_narrow_float if scalar.width <= 16 else spell_float
        texts = [spell(scalar, bits) for bits in stored]
    else:
        texts = ["true" if bit else "false" for bit in stored] if scalar is I1 else list(map(str, stored))
    if isinstance(element, ComplexType):
        texts = [f"({real}, {imaginary})" for real, imaginary in zip(texts[::2], texts[1::2])]
    return [", ".join(texts[start:end]).encode() for start, end in pairwise(bounds)]


def spell_float(type: FloatType, bits: int) -> str:
    value = type.format.decode(bits)
    if math.isnan(value):
        return _spell_nan(type, bits)
    if type.width == 64 or value == 0 or abs(value) > _NEARLY_LARGEST:
        return repr(value)
    short = f"{value:.6g}"
    return short if type.width <= 16 or type.format.encode(float(short)) == bits else f"{value:.9g}"


_spell_narrow_float = cache(spell_float)


def _spell_nan(type: FloatType, bits: int) -> str:
    is_negative = bits >> (type.width - 1) and not type.name.endswith(("FNUZ", "FNU"))
    text = "-nan" if is_negative else "nan"
    if type.name not in _FRACTION_BITS:
        return text
    fraction = 1 << _FRACTION_BITS[type.name]
    payload = bits % fraction
    return text if payload == fraction // 2 else f"{text}({payload:#x})"
