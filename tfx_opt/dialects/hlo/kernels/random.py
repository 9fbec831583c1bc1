"""Random numbers. `rng_bit_generator` gives XLA's bits."""

import math
from collections.abc import Sequence

import numpy as np

from tfx_opt.dialects.hlo.kernels.declaring import computable, op, static_shape
from tfx_opt.ir import Type
from tfx_opt.kernels.registry import Folds
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.arrays import Array, Ints, check_size
from tfx_opt.numerics.dtypes import DType, dtype_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.philox import Philox

_ROTATIONS = (13, 15, 26, 6), (17, 29, 16, 24)
_KEY_PARITY = 0x1BD11BDA


@op("rng", folds=Folds.NEVER)
def rng(a: Array, b: Array, shape: Ints, *, rng_distribution: str, state: RunState, result_dtype: DType) -> Array:
    check_size(shape)
    generator = np.random.default_rng([state.seed % 2**64, state.random_draws["rng"]])
    state.random_draws["rng"] += state.advance_random
    a, b = computable(a), computable(b)
    if rng_distribution == "NORMAL":
        return np.asarray(a + b * generator.standard_normal(shape))
    require(a < b, f"needs a range that is not empty, but got [{a}, {b})")
    if a.dtype.kind != "f":
        return np.asarray(generator.integers(int(a), int(b), shape, a.dtype))
    drawn = np.asarray(a + (np.float64(b) - a) * generator.random(shape)).astype(result_dtype)
    return np.where(drawn < b, drawn, a.astype(result_dtype))  # Rounding may reach the upper end.


@op("rng_bit_generator", folds=Folds.NEVER)
def rng_bit_generator(state: Array, *, rng_algorithm: str, result_types: Sequence[Type]) -> tuple[Array, Array]:
    """The state is a key and then a counter, in words of 64 bits. The default algorithm is Philox, as on XLA's CPU."""
    shape, dtype = static_shape(result_types, 1), dtype_of(result_types[1])
    check_size(shape)
    words = np.ascontiguousarray(state).reshape(-1).view(np.uint64).tolist()
    is_three_fry = rng_algorithm == "THREE_FRY"
    require(len(words) == 2 or (len(words) == 3 and not is_three_fry), f"cannot run {rng_algorithm} from this state")
    key, counter = words[0], words[1] | words[2 % len(words)] << 64
    unsigned = np.dtype(np.uint64 if dtype.itemsize == 8 else np.uint32)
    if is_three_fry:
        bits, used = _three_fry_bits(key, words[1], shape, unsigned)
    else:
        bits = Philox(key, counter).integers(shape, unsigned)
        used = math.ceil(bits.nbytes / 16)
    high, low = divmod((counter + used) % 2**128, 2**64)
    after = np.array([key, low, high][: len(words)], np.uint64).view(state.dtype).reshape(state.shape)
    return after, bits.astype(f"u{dtype.itemsize}").view(dtype)


def _three_fry_bits(key: int, counter: int, shape: Ints, dtype: DType) -> tuple[Array, int]:
    """The bits, and how many blocks they took. The two words of a block are neighbours along one axis."""
    if dtype.itemsize == 8:
        return _three_fry(key, counter, shape).view(dtype).reshape(shape), math.prod(shape)
    sizes = shape or (1,)
    axis = next((axis for axis, size in enumerate(sizes) if size % 2 == 0), sizes.index(max(sizes)))
    before, pairs, after = sizes[:axis], (sizes[axis] + 1) // 2, sizes[axis + 1 :]
    blocks = _three_fry(key, counter, (*before, pairs, *after))
    joined = np.moveaxis(blocks, -1, axis + 1).reshape(*before, 2 * pairs, *after)
    return joined[*map(slice, sizes)].reshape(shape), blocks.size // 2


def _three_fry(key: int, counter: int, shape: Ints) -> Array:
    """Threefry 2x32 with 20 rounds (Salmon et al., 2011), of consecutive counters. A last axis has the two words."""
    counters = np.arange(math.prod(shape), dtype=np.uint64) + np.uint64(counter)
    high, low = divmod(key, 2**32)
    keys = np.array([low, high, low ^ high ^ _KEY_PARITY], np.uint32)
    x, y = (counters.view(np.uint32).reshape(-1, 2) + keys[:2]).T
    for group in range(1, 6):
        for distance in _ROTATIONS[(group - 1) % 2]:
            x = x + y
            y = (y << distance | y >> 32 - distance) ^ x
        x, y = x + keys[group % 3], y + keys[(group + 1) % 3] + np.uint32(group)
    return np.stack([x, y], axis=-1).reshape(*shape, 2)
