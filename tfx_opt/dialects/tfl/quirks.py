"""Accidents of TensorFlow's converter. Nothing here is needed for a right result, only for the same bytes."""

from __future__ import annotations

import zlib

from tfx_opt.ir import I32, Builder, DenseElementsAttr, TensorType

_MASK = (1 << 64) - 1
_SEED, _K0, _K2 = 0xFF51AFD7ED558CCD, 0xC3A5C85C97CB3127, 0x9AE16A3B2F90404F


def table_id(name: bytes) -> int:
    """TensorFlow's names for tables have 33 to 64 bytes, and it takes LLVM's hash of them, a form of CityHash."""
    if not 32 < len(name) <= 64:
        return I32.wrap(zlib.crc32(name))
    head = [int.from_bytes(name[start:][:8], "little") for start in (0, 8, 16, 24)]
    tail = [int.from_bytes(name[start:][:8], "little") for start in (-32, -24, -16, -8)]
    head_sum, head_mix = _absorb(head[0] + (len(name) + tail[2]) * _K0, *head[1:])
    tail_sum, tail_mix = _absorb(tail[0] + head[2], *tail[1:])
    mixed = _fold((head_sum + tail_mix) * _K2 + (tail_sum + head_mix) * _K0)
    return I32.wrap(_fold((_SEED ^ mixed * _K0) + head_mix) * _K2)


def _absorb(a: int, b: int, c: int, d: int) -> tuple[int, int]:
    return a + b + c + d, _rotate(a + d, 52) + _rotate(a, 37) + _rotate(a + b, 7) + _rotate(a + b + c, 31)


def _rotate(word: int, count: int) -> int:
    word &= _MASK
    return word >> count | word << 64 - count


def _fold(word: int) -> int:
    word &= _MASK
    return word ^ word >> 47


def leave_unused_axis(build: Builder) -> None:
    """Where it lengthens a tensor list, TensorFlow builds a constant -1 and never uses it."""
    value = DenseElementsAttr.of(TensorType((), I32), [-1])
    build("arith.constant", type=value.type, value=value)
