"""Arithmetic on sizes and shapes that are only partly known."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce

from tfx_opt.ir.types import DYNAMIC, Shape, broadcast_shapes, spell_shape

Dims = Shape | None
"""A shape, or None if not even its rank is known."""

SCALAR: Shape = ()
VECTOR: Shape = (DYNAMIC,)
MAX_RANK = 254
MAX_SIZE = 10**18 - 1
"""Of a dimension. Text holds no more digits, so a larger one could not be read back."""


class ShapeError(ValueError):
    """An op's operands and attributes contradict one another, or it lacks an attribute."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ShapeError(problem)


def unknown(rank: int | None) -> Dims:
    """A shape of which only the rank is known. A rank that no tensor can have counts as unknown."""
    return (DYNAMIC,) * rank if rank is not None and 0 <= rank <= MAX_RANK else None


def with_rank(shape: Dims, rank: int) -> Shape:
    if shape is None:
        require(0 <= rank <= MAX_RANK, f"no tensor has rank {rank}")
        return (DYNAMIC,) * rank
    if len(shape) != rank:
        raise ShapeError(f"shape must be rank {rank} but is rank {len(shape)}")
    return shape


def at_least(shape: Dims, rank: int) -> Dims:
    if shape is not None and len(shape) < rank:
        raise ShapeError(f"shape must be at least rank {rank} but is rank {len(shape)}")
    return shape


def dim(shape: Dims, axis: int) -> int:
    return DYNAMIC if shape is None else shape[axis]


def part(shape: Dims, start: int | None, stop: int | None = None) -> Dims:
    return None if shape is None else shape[start:stop]


def joined(*shapes: Dims) -> Dims:
    """The dimensions of all the shapes, one after another."""
    result: Shape = ()
    for shape in shapes:
        if shape is None:
            return None
        result += shape
    return result


def axis_in(rank: int, axis: int) -> int:
    """An axis that may count from the end, counted from the start."""
    if not -rank <= axis < rank:
        raise ShapeError(f"axis {axis} is not in the range [{-rank}, {rank})")
    return axis % rank


def replaced(shape: Shape, axis: int, *sizes: int) -> Shape:
    """`shape` with any number of dimensions in place of one."""
    axis = axis_in(len(shape), axis)
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def inserted(shape: Shape, axis: int, size: int) -> Shape:
    axis = axis_in(len(shape) + 1, axis)
    return (*shape[:axis], size, *shape[axis:])


def same_size(*sizes: int) -> int:
    """The size of dimensions that must be equal."""
    known = set(sizes) - {DYNAMIC}
    if len(known) > 1:
        raise ShapeError(f"dimensions must be equal, but are {' and '.join(map(str, sorted(known)))}")
    return known.pop() if known else DYNAMIC


def same_shape(*shapes: Dims) -> Dims:
    """The shape of tensors that must have equal shapes."""
    ranked = list(dict.fromkeys([shape for shape in shapes if shape is not None]))
    if len(ranked) <= 1:
        return ranked[0] if ranked else None
    return tuple(map(same_size, *[with_rank(shape, len(ranked[0])) for shape in ranked]))


def either(left: Dims, right: Dims) -> Dims:
    """What is known of a tensor that has one of two shapes."""
    if left is None or right is None or len(left) != len(right):
        return None
    return tuple([a if a == b else DYNAMIC for a, b in zip(left, right)])


def broadcast(left: Dims, right: Dims) -> Dims:
    if left is None or right is None:
        return None
    result = broadcast_shapes(left, right)
    if result is None:
        raise ShapeError(f"cannot broadcast {spell_shape(left)} with {spell_shape(right)}")
    return result


def concatenated(pieces: Sequence[Dims], axis: int | None) -> Dims:
    """`axis` is None if it is not known."""
    rank = next((len(piece) for piece in pieces if piece is not None), None)
    if rank is None:
        return None
    require(rank, "cannot concatenate scalars")
    if axis is None:
        return unknown(rank)
    ranked = [with_rank(piece, rank) for piece in pieces]
    others = with_rank(same_shape(*[replaced(piece, axis, DYNAMIC) for piece in ranked]), rank)
    return replaced(others, axis, total([piece[axis] for piece in ranked]))


def gathered(params: Dims, indices: Dims, axis: int | None, batch: int) -> Dims:
    """Each index picks a slice along `axis`, which is None if it is not known. The first `batch` axes are shared."""
    if params is None or indices is None:
        return None
    batch = batch + len(indices) if batch < 0 else batch
    require(0 <= batch <= len(indices), "batch_dims must not exceed the rank of the indices")
    if axis is None:
        return unknown(len(params) + len(indices) - 1 - batch)
    axis = axis_in(len(params), axis)
    return params[:axis] + indices[batch:] + params[axis + 1 :]


def plus(size: int, amount: int) -> int:
    """A size changed by a known amount, which may be negative."""
    if size == DYNAMIC:
        return DYNAMIC
    require(size + amount >= 0, "a dimension would be negative")
    return size + amount


def total(sizes: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in sizes else sum(sizes)


def times(left: int, right: int) -> int:
    if left == 0 or right == 0:
        return 0
    return DYNAMIC if left < 0 or right < 0 else left * right


def product(sizes: Iterable[int] | None) -> int:
    return DYNAMIC if sizes is None else reduce(times, sizes, 1)


def divided(size: int, divisor: int) -> int:
    """A quotient that must leave no remainder."""
    if DYNAMIC in (size, divisor):
        return DYNAMIC
    if divisor <= 0 or size % divisor:
        raise ShapeError(f"dimension size must be evenly divisible by {divisor} but is {size}")
    return size // divisor


def window_count(size: int, window: int, stride: int, padding: int | None, dilation: int = 1) -> int:
    """How many positions a sliding window takes. `padding` is both sides' sum, or None for SAME."""
    require(stride > 0 and dilation > 0, "strides and dilations must be positive")
    if size == DYNAMIC:
        return DYNAMIC
    if padding is None:
        return -(-size // stride)
    if window == DYNAMIC:
        return DYNAMIC
    return plus(size, padding - ((window - 1) * dilation + 1) + stride) // stride
