"""Spells weights of type f32 with numpy, some fifty times faster than one by one.

Each takes 16 bytes, as four words that come from tables: `,-1.` `2345` `6789` `e-02`. The power of ten depends only on
the binary exponent. It is chosen so that the last digit is finer than 0.4 of the gap between neighbouring floats, and
so the nearest float is the one that was written.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from tfx_opt.formats.hlo.literals import spell_float
from tfx_opt.ir.types import F32
from tfx_opt.numerics.arrays import Array

_CELL = 16
_NOT_FINITE = 255


def _words(texts: Iterable[str]) -> Array:
    return np.frombuffer("".join(texts).encode(), np.uint32)


_GAPS = 2.0 ** (np.arange(256).clip(1) - 150)
_LAST_PLACES = np.floor(np.log10(0.4 * _GAPS)).astype(int)
_SCALES = 10.0**-_LAST_PLACES
_EXPONENTS = _words([f"e{place + 8:+03d}" for place in _LAST_PLACES])
_HEADS = _words([f",{sign}{digit}." for digit in range(10) for sign in " -"])
_DIGITS = _words([f"{number:04d}" for number in range(10_000)])


def spell_runs(data: bytes, bounds: Sequence[int]) -> list[bytes]:
    """The floats between each two neighbouring bounds, with commas."""
    bits = np.frombuffer(data, "<u4")
    exponents = (bits >> 23 & 0xFF).astype(np.intp)
    special = np.flatnonzero(exponents == _NOT_FINITE)
    magnitudes = bits & 0x7FFFFFFF
    magnitudes[special] = 0
    digits = np.rint(magnitudes.view(np.float32) * _SCALES.take(exponents)).astype(np.uint32)
    upper = digits // 10_000
    head = upper // 10_000
    cells = np.empty((len(bits), 4), np.uint32)
    cells[:, 0] = _HEADS.take(head * 2 + (bits >> 31))
    cells[:, 1] = _DIGITS.take(upper - head * 10_000)
    cells[:, 2] = _DIGITS.take(digits - upper * 10_000)
    cells[:, 3] = _EXPONENTS.take(exponents)
    if len(special):
        kinds, which = np.unique(bits[special], return_inverse=True)
        cells[special] = _words([f",{spell_float(F32, kind):>15}" for kind in kinds.tolist()]).reshape(-1, 4)[which]
    text = cells.tobytes()
    return [text[start * _CELL + 1 : end * _CELL] for start, end in pairwise(bounds)]
