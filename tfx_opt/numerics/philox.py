"""The Philox 4x32-10 generator (Salmon et al., 2011), and TensorFlow's distributions over it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tfx_opt.ir.types import FloatType
from tfx_opt.numerics.arrays import Array, check_size
from tfx_opt.numerics.dtypes import DType, element_type_of
from tfx_opt.numerics.errors import KernelError

BLOCKS_PER_ELEMENT = 256
"""How far a stateful op moves its stream on for each element that it draws."""

MULTIPLIERS = np.uint64(0xD2511F53), np.uint64(0xCD9E8D57)
KEY_STEPS = 0x9E3779B9, 0xBB67AE85
SCRAMBLING_KEY = 0x02461E29_3EC8F720
_WORD, _WORD_BITS = np.uint64(0xFFFFFFFF), np.uint64(32)
CANDIDATES = 20
"""Normal draws for a group of four truncated ones. Too few pass with a probability under 1e-19."""


class Philox(NamedTuple):
    """A place in a stream of blocks of four 32-bit words. The key has 64 bits and the counter 128."""

    key: int
    counter: int

    @staticmethod
    def scrambled(first: int, second: int) -> Philox:
        """The stream of a stateless op with these seeds."""
        mixed = Philox(SCRAMBLING_KEY, first % 2**64 | second % 2**64 << 64).integers([2], np.dtype(np.uint64))
        return Philox(int(mixed[0]), int(mixed[1]) << 64)

    def blocks(self, offsets: Array) -> Array:
        """The blocks at these distances from the counter, along a new last axis."""
        start = np.uint64(self.counter % 2**64)
        low = offsets.astype(np.uint64) + start
        high = (low < start).astype(np.uint64) + np.uint64((self.counter >> 64) % 2**64)
        a, b, c, d = low & _WORD, low >> _WORD_BITS, high & _WORD, high >> _WORD_BITS
        for round in range(10):
            keys = [np.uint64(((self.key >> 32 * i) + round * step) % 2**32) for i, step in enumerate(KEY_STEPS)]
            left, right = a * MULTIPLIERS[0], c * MULTIPLIERS[1]
            a, b, c, d = (
                right >> _WORD_BITS ^ b ^ keys[0],
                right & _WORD,
                left >> _WORD_BITS ^ d ^ keys[1],
                left & _WORD,
            )
        return np.stack([a, b, c, d], axis=-1).astype(np.uint32)

    def _words(self, shape: Sequence[int], dtype: DType) -> Array:
        """Whole blocks, with at least enough words for the elements of `shape`."""
        check_size(shape)
        return self.blocks(np.arange(math.ceil(math.prod(shape) * _words_per_element(dtype) / 4))).ravel()

    def integers(self, shape: Sequence[int], dtype: DType) -> Array:
        """Over the whole range of a 32-bit or 64-bit dtype."""
        if dtype.itemsize < 4:
            raise KernelError(f"cannot draw {dtype} numbers")
        return _shaped(self._words(shape, dtype).view(dtype), shape)

    def uniform(self, shape: Sequence[int], dtype: DType) -> Array:
        return _shaped(_unit_interval(self._words(shape, dtype), dtype), shape)

    def normal(self, shape: Sequence[int], dtype: DType) -> Array:
        return _shaped(_box_muller(self._words(shape, dtype), dtype), shape)

    def truncated_normal(self, shape: Sequence[int], dtype: DType) -> Array:
        """Each block's worth of results takes the first draws within 2 from a stretch of its own."""
        check_size(shape)
        group = 4 // _words_per_element(dtype)
        starts = np.arange(math.ceil(math.prod(shape) / group)) * (group * BLOCKS_PER_ELEMENT // 4)
        words = self.blocks(starts[:, None] + np.arange(CANDIDATES // group)).ravel()
        draws = _box_muller(words, dtype).reshape(-1, CANDIDATES)
        accepted = np.argsort(np.abs(draws) >= 2, kind="stable")[:, :group]
        return _shaped(np.take_along_axis(draws, accepted, 1).ravel(), shape)


def _words_per_element(dtype: DType) -> int:
    return 2 if dtype.itemsize == 8 else 1


def _shaped(numbers: Array, shape: Sequence[int]) -> Array:
    return numbers[: math.prod(shape)].reshape(shape)


def _unit_interval(words: Array, dtype: DType) -> Array:
    """The low bits become the mantissa."""
    element = element_type_of(dtype)
    if not isinstance(element, FloatType):
        raise KernelError(f"cannot draw {dtype} numbers")
    bits = words.astype(np.int64)
    if element.width == 64:
        bits = bits[::2] << 32 | bits[1::2]
    steps = 1 << element.format.fraction_bits
    return ((bits & (steps - 1)) / steps).astype(dtype)


def _box_muller(words: Array, dtype: DType) -> Array:
    uniform = _unit_interval(words, np.dtype(np.float64 if dtype.itemsize == 8 else np.float32))
    radius = np.sqrt(-2 * np.log(np.maximum(uniform[::2], 1e-7)))
    angle = (2 * np.pi * uniform[1::2].astype(np.float64)).astype(uniform.dtype)
    return np.stack([np.sin(angle) * radius, np.cos(angle) * radius], axis=-1).ravel()
