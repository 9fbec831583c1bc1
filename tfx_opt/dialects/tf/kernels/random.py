"""Random numbers. Stateless ops, and stateful ones that have a seed, draw what TensorFlow's CPU draws."""

import math
from collections.abc import Callable
from typing import NotRequired, TypedDict, Unpack

import numpy as np

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import Variable
from tfx_opt.numerics.arrays import Array, check_scalars, check_shape
from tfx_opt.numerics.dtypes import DType, Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.philox import BLOCKS_PER_ELEMENT, Philox

Distribution = Callable[[Philox, Ints, DType], Array]

_PHILOX, _AUTOMATIC = 1, 3


class _Seeds(TypedDict):
    seed: NotRequired[int]
    seed2: NotRequired[int]
    state: RunState


def _next_stream(shape: Ints, *, seed: int = 0, seed2: int = 0, state: RunState) -> Philox:
    """Ops with the same seeds share a stream, so that copying or moving one does not change what it draws."""
    start = Philox(seed, seed2 << 64) if seed or seed2 else Philox.scrambled(state.seed, 0)
    drawn = state.random_draws[seed, seed2]
    if state.advance_random:
        state.random_draws[seed, seed2] += math.prod(shape) * BLOCKS_PER_ELEMENT
    return Philox(start.key, start.counter + drawn)


def _seeded_stream(seed: Ints) -> Philox:
    require(len(seed) == 2, f"needs two seeds, but got {len(seed)}")
    return Philox.scrambled(*seed)


def _keyed_stream(key: Ints, counter: Ints, algorithm: int) -> Philox:
    require(algorithm in (_PHILOX, _AUTOMATIC), f"cannot run the random algorithm {algorithm}")
    require(len(key) == 1 and len(counter) >= 2, "needs a key of one number and a counter of two")
    return Philox(key[0], counter[0] % 2**64 | counter[1] << 64)


def _define(distribution: Distribution, stateful: str, stateless: str) -> None:
    @kernel(stateful, passes_to=_next_stream)
    def draw(shape: Ints, *, result_dtype: DType, **seeds: Unpack[_Seeds]) -> Array:
        return distribution(_next_stream(shape, **seeds), shape, result_dtype)

    @kernel(stateless)
    def draw_from_seed(shape: Ints, seed: Ints, *, result_dtype: DType) -> Array:
        return distribution(_seeded_stream(seed), shape, result_dtype)

    @kernel(f"{stateless}V2")
    def draw_from_key(shape: Ints, key: Ints, counter: Ints, algorithm: int, *, result_dtype: DType) -> Array:
        return distribution(_keyed_stream(key, counter, algorithm), shape, result_dtype)


_define(Philox.uniform, "tf.RandomUniform", "tf.StatelessRandomUniform")
_define(Philox.normal, "tf.RandomStandardNormal", "tf.StatelessRandomNormal")
_define(Philox.truncated_normal, "tf.TruncatedNormal", "tf.StatelessTruncatedNormal")


def _between(stream: Philox, shape: Ints, low: Array, high: Array) -> Array:
    check_scalars(low, high)
    require(low < high or 0 in shape, f"needs a minimum below its maximum, but got {low} and {high}")
    unsigned = np.dtype(f"u{low.itemsize}")
    return low + (stream.integers(shape, unsigned) % (high - low).astype(unsigned)).astype(low.dtype)


@kernel("tf.RandomUniformInt", takes=Kind.INTEGER, passes_to=_next_stream)
def integers(shape: Ints, low: Array, high: Array, **seeds: Unpack[_Seeds]) -> Array:
    return _between(_next_stream(shape, **seeds), shape, low, high)


@kernel("tf.StatelessRandomUniformInt", takes=Kind.INTEGER)
def integers_from_seed(shape: Ints, seed: Ints, low: Array, high: Array) -> Array:
    return _between(_seeded_stream(seed), shape, low, high)


@kernel("tf.StatelessRandomUniformIntV2", takes=Kind.INTEGER)
def integers_from_key(shape: Ints, key: Ints, counter: Ints, algorithm: int, low: Array, high: Array) -> Array:
    return _between(_keyed_stream(key, counter, algorithm), shape, low, high)


@kernel("tf.StatelessRandomUniformFullInt")
def bits_from_seed(shape: Ints, seed: Ints, *, result_dtype: DType) -> Array:
    return _seeded_stream(seed).integers(shape, result_dtype)


@kernel("tf.StatelessRandomUniformFullIntV2")
def bits_from_key(shape: Ints, key: Ints, counter: Ints, algorithm: int, *, result_dtype: DType) -> Array:
    return _keyed_stream(key, counter, algorithm).integers(shape, result_dtype)


@kernel("tf.RandomShuffle", passes_to=_next_stream)
def shuffle(x: Array, **seeds: Unpack[_Seeds]) -> Array:
    """Repeatable, but not TensorFlow's order."""
    if not x.ndim:
        return x
    return x[np.argsort(_next_stream(x.shape[:1], **seeds).integers(x.shape[:1], np.dtype(np.uint64)))]


def _limbs(number: int, count: int) -> Array:
    return np.array([(number >> 64 * index) % 2**64 for index in range(count)], np.uint64)


@kernel("tf.StatelessRandomGetKeyCounter")
def key_and_counter(seed: Ints) -> tuple[Array, Array]:
    stream = _seeded_stream(seed)
    return _limbs(stream.key, 1), _limbs(stream.counter, 2)


@kernel("tf.StatelessRandomGetAlg")
def best_algorithm() -> int:
    return _PHILOX


@kernel("tf.StatelessRandomGetKeyCounterAlg")
def key_counter_and_algorithm(seed: Ints) -> tuple[Array, Array, int]:
    return *key_and_counter(seed), best_algorithm()


@kernel("tf.RngReadAndSkip")
def read_and_skip(generator: Variable, algorithm: int, delta: int) -> Array:
    """The generator's state is its counter and then its key."""
    before = generator.read_tensor(np.dtype(np.int64))
    check_shape(before, [3], "a generator state")
    low, high, key = before.tolist()
    counter = _keyed_stream((key,), (low, high), algorithm).counter + delta * BLOCKS_PER_ELEMENT % 2**64
    generator.value = np.append(_limbs(counter, 2).view(np.int64), before[2:])
    return before
