"""Random numbers. Philox is spelled out, since `rng_bit_generator` leaves the order of its bits to the compiler.

So a stateless op draws what TensorFlow's CPU draws. A stateful one takes a new key from `stablehlo.rng` at each run.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import (
    expanded,
    greatest,
    item,
    on_scalars,
    part,
    sort,
    stack,
    take,
    total,
    with_known,
)
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Size,
    Sizes,
    Tensor,
    emit,
    full,
    iota,
    product,
    where,
)
from tfx_opt.ir import F32, F64, I32, FloatType, IntegerType, Operation, TensorType, Type

_U32, _U64 = IntegerType(32, "ui"), IntegerType(64, "ui")
_PHILOX, _AUTOMATIC = 1, 3


class _Stream(NamedTuple):
    """A key, and the low and high halves of a counter: scalars of 64 bits."""

    key: Tensor
    low: Tensor
    high: Tensor

    def blocks(self, offsets: Tensor) -> list[Tensor]:
        """The four words of the block at each of these distances from the counter."""
        from tfx_opt.numerics.philox import KEY_STEPS, MULTIPLIERS

        low = offsets.astype(_U64) + self.low
        (a, b), (c, d), keys = _halves(low), _halves((low < self.low).astype(_U64) + self.high), _halves(self.key)
        for _ in range(10):
            left, right = (_halves(word.astype(_U64) * int(factor)) for word, factor in zip((a, c), MULTIPLIERS))
            a, b, c, d = right[1] ^ b ^ keys[0], right[0], left[1] ^ d ^ keys[1], left[0]
            keys = [key + step for key, step in zip(keys, KEY_STEPS)]
        return [a, b, c, d]

    def enough_for(self, shape: Sizes, element: Type) -> list[Tensor]:
        count = _per_block(element)
        return self.blocks(iota([(product(shape) + count - 1) // count], 0))


def _halves(x: Tensor) -> list[Tensor]:
    return [x.astype(_U32), (x >> 32).astype(_U32)]


def _joined(low: Tensor, high: Tensor) -> Tensor:
    return low.astype(_U64) | high.astype(_U64) << 32


def _per_block(element: Type) -> int:
    return 2 if getattr(element, "width", 0) == 64 else 4


def _scrambled(seed: Tensor) -> _Stream:
    from tfx_opt.numerics.philox import SCRAMBLING_KEY

    require(seed.dims == (2,), "it needs two seeds")
    seeds = seed.astype(_U64)
    a, b, c, d = _Stream(full((), SCRAMBLING_KEY, _U64), item(seeds, 0, 0), item(seeds, 0, 1)).blocks(full((), 0, I32))
    return _Stream(_joined(a, b), full((), 0, _U64), _joined(c, d))


def _stream(sources: list[Tensor]) -> _Stream:
    """From nothing, from a seed, or from a key, a counter and an algorithm."""
    if not sources:
        bounds = [full((), bound, I32) for bound in (0, 2**31 - 1)]
        shape = full([1], 3, IntegerType(64))
        words = emit("rng", *bounds, shape, rng_distribution="UNIFORM", type=TensorType((3,), I32)).astype(_U64)
        return _Stream(item(words, 0, 0), full((), 0, _U64), _joined(item(words, 0, 1), item(words, 0, 2)))
    if len(sources) == 1:
        return _scrambled(sources[0])
    key, counter, algorithm = sources
    is_chosen_by_us = algorithm.value.defined_by("tf.StatelessRandomGetAlg") or algorithm.value.defined_by(
        "tf.StatelessRandomGetKeyCounterAlg"
    )
    require(is_chosen_by_us or algorithm.as_int() in (_PHILOX, _AUTOMATIC), "its algorithm is not Philox")
    return _Stream(item(key, 0, 0), item(counter, 0, 0), item(counter, 0, 1))


def _shaped(columns: list[Tensor], shape: Sizes) -> Tensor:
    numbers = stack(columns, -1)
    return part(numbers.reshape([product(numbers.shape)]), 0, 0, product(shape)).reshape(shape)


def _unit_interval(words: list[Tensor], element: Type) -> list[Tensor]:
    """The low bits become the mantissa."""
    require(isinstance(element, FloatType), "it draws no floats")
    assert isinstance(element, FloatType)
    if element.width == 64:
        words = [_joined(words[1], words[0]), _joined(words[3], words[2])]
    steps, exact = 1 << element.format.fraction_bits, F64 if element.width == 64 else F32
    return [((word & steps - 1).astype(exact) * (1 / steps)).astype(element) for word in words]


def _box_muller(words: list[Tensor], element: Type) -> list[Tensor]:
    uniform, drawn = _unit_interval(words, F64 if _per_block(element) == 2 else F32), []
    for first, second in zip(uniform[::2], uniform[1::2]):
        radius, angle = (-2 * first.at_least(1e-7).apply("log")).apply("sqrt"), 2 * math.pi * second
        drawn += [angle.apply("sine") * radius, angle.apply("cosine") * radius]
    return drawn


def _uniform(stream: _Stream, shape: Sizes, element: Type) -> Tensor:
    return _shaped(_unit_interval(stream.enough_for(shape, element), element), shape)


def _normal(stream: _Stream, shape: Sizes, element: Type) -> Tensor:
    return _shaped(_box_muller(stream.enough_for(shape, element), element), shape)


def _truncated_normal(stream: _Stream, shape: Sizes, element: Type) -> Tensor:
    """Each block's worth of results takes the first draws within 2 from a stretch of its own."""
    from tfx_opt.numerics.philox import BLOCKS_PER_ELEMENT, CANDIDATES

    group = _per_block(element)
    grid = [(product(shape) + group - 1) // group, CANDIDATES // group]
    offsets = iota(grid, 0, _U64) * (group * BLOCKS_PER_ELEMENT // 4) + iota(grid, 1, _U64)
    draws = stack(_box_muller(stream.blocks(offsets), element), -1).reshape([grid[0], CANDIDATES])
    accepted = sort((draws.apply("abs") >= 2).astype(I32), draws)[1]
    return _shaped([part(accepted, 1, 0, group)], shape)


def _bits(stream: _Stream, shape: Sizes, element: Type) -> Tensor:
    a, b, c, d = stream.enough_for(shape, element)
    return _shaped([_joined(a, b), _joined(c, d)] if _per_block(element) == 2 else [a, b, c, d], shape)


_DISTRIBUTIONS: dict[str, Callable[[_Stream, Sizes, Type], Tensor]] = {
    "RandomUniform StatelessRandomUniform StatelessRandomUniformV2": _uniform,
    "RandomStandardNormal StatelessRandomNormal StatelessRandomNormalV2": _normal,
    "TruncatedNormal StatelessTruncatedNormal StatelessTruncatedNormalV2": _truncated_normal,
    "StatelessRandomUniformFullInt StatelessRandomUniformFullIntV2": _bits,
}
_BY_OP = {f"tf.{name}": function for names, function in _DISTRIBUTIONS.items() for name in names.split()}


@lowers(" ".join(_DISTRIBUTIONS))
def draw(shape: Tensor, *sources: Tensor, node: Operation) -> Tensor:
    type = node.result.type
    return _BY_OP[node.name](_stream(list(sources)), with_known(type, shape.sizes()), type.element)


@lowers("RandomUniformInt StatelessRandomUniformInt StatelessRandomUniformIntV2")
def draw_between(shape: Tensor, *others: Tensor, node: Operation) -> Tensor:
    *sources, low, high = others
    bits = _bits(_stream(sources), with_known(node.result.type, shape.sizes()), low.element)
    return low + (bits % (high - low).astype(bits.element)).astype(low.element)


@lowers("StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg")
def key_and_counter(seed: Tensor, *, result_types: list[Type]) -> list[Tensor]:
    key, low, high = _scrambled(seed)
    return [expanded(key, 0), stack([low, high], 0), full((), _PHILOX, I32)][: len(result_types)]


@lowers("StatelessRandomGetAlg")
def best_algorithm() -> Tensor:
    return full((), _PHILOX, I32)


@lowers("RandomShuffle StatelessShuffle")
def shuffle(x: Tensor, *sources: Tensor, node: Operation) -> Tensor:
    """Not in TensorFlow's order."""
    if not x.rank:
        return x
    keys = _bits(_stream(list(sources)), x.shape[:1], _U64)
    return take(x, sort(keys, iota(x.shape[:1], 0))[1], 0)


@lowers("Multinomial StatelessMultinomial")
def draw_classes(logits: Tensor, number: Tensor, *sources: Tensor, node: Operation) -> Tensor:
    require(logits.rank == 2, "its logits are no matrix")
    classes = logits.static_size(1)
    shape: list[Size] = with_known(node.result.type, [logits.shape[0], *number.sizes()])
    logits = logits.astype(F64)
    logits = where(logits.apply("is_finite"), logits, -math.inf)
    odds = (logits - expanded(greatest(logits, 1), 1)).apply("exponential")
    bounds = emit(
        "reduce_window",
        odds,
        full((), 0, F64),
        window_dimensions=[1, classes],
        padding=[(0, 0), (classes - 1, 0)],
        regions=[on_scalars(F64, Tensor.__add__)],
    )
    points = _uniform(_stream(list(sources)), shape, F64) * part(bounds, 1, classes - 1, 1)
    return total((expanded(bounds, 1) <= expanded(points, 2)).astype(I32), 2)
