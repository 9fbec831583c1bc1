"""Rearranging, joining, repeating and padding arrays."""

import math

import numpy as np

from tfx_opt.numerics.arrays import (
    Array,
    Indices,
    Ints,
    check_indices,
    check_rank,
    check_scalars,
    check_shape,
    check_size,
    compact,
    is_splat,
    splat,
    writable,
    zeros,
)
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.windows import from_channels_last, to_channels_last


def transpose(x: Array, permutation: Ints) -> Array:
    return x.transpose(permutation)


def concatenate(values: list[Array], axis: int) -> Array:
    check_size([sum(x.size for x in values)])
    return np.concatenate(values, axis)


def pack(values: list[Array], *, axis: int = 0) -> Array:
    check_size([sum(x.size for x in values)])
    return np.stack(values, axis)


def tile(x: Array, multiples: Ints) -> Array:
    require(len(multiples) == x.ndim, f"needs {x.ndim} multiples, but got {len(multiples)}")
    require(min(multiples, default=0) >= 0, "needs multiples that are not negative")
    shape = [size * multiple for size, multiple in zip(x.shape, multiples)]
    if 0 in shape:
        return zeros(shape, x.dtype)
    if is_splat(x):
        return splat(compact(x).reshape(()), shape, x.dtype)
    check_size(shape)
    return np.tile(x, multiples)


def reverse(x: Array, axes: Ints) -> Array:
    return np.flip(x, axes) if x.ndim else x


def reverse_sequences(x: Array, lengths: Indices, *, seq_dim: int, batch_dim: int = 0) -> Array:
    batches = np.moveaxis(x, (batch_dim, seq_dim), (0, 1))
    check_shape(lengths, batches.shape[:1], "lengths")
    check_indices(lengths, batches.shape[1] + 1)
    steps, ends = np.arange(batches.shape[1]), lengths[:, None]
    sources = np.where(steps < ends, ends - 1 - steps, steps)
    return np.moveaxis(batches[np.arange(len(batches))[:, None], sources], (0, 1), (batch_dim, seq_dim))


def _padded_shape(x: Array, paddings: Array) -> list[int]:
    check_shape(paddings, [x.ndim, 2], "paddings")
    require((paddings >= 0).all(), "needs paddings that are not negative")
    shape = [before + size + after for size, (before, after) in zip(x.shape, paddings.tolist())]
    check_size(shape)
    return shape


def pad_with(x: Array, paddings: Indices, value: Array) -> Array:
    check_scalars(value)
    padded = writable(splat(value, _padded_shape(x, paddings), x.dtype))
    padded[tuple(map(slice, paddings[:, 0], paddings[:, 0] + x.shape)) or ...] = x
    return padded


def pad(x: Array, paddings: Indices) -> Array:
    return pad_with(x, paddings, zeros((), x.dtype))


def mirror_pad(x: Array, paddings: Indices, *, mode: str) -> Array:
    require(mode in ("REFLECT", "SYMMETRIC"), f"has the unknown mode '{mode}'")
    shape = _padded_shape(x, paddings)
    room = np.array(x.shape).reshape(-1, 1) - (mode == "REFLECT")
    require((paddings <= room).all(), f"cannot mirror shape {list(x.shape)} that far")
    if x.shape == tuple(shape):
        return x
    return np.pad(x, paddings, "reflect" if mode == "REFLECT" else "symmetric")


def space_to_batch(x: Array, block: Ints, paddings: Indices) -> Array:
    count = len(block)
    require(min(block, default=1) > 0, "needs positive block sizes")
    check_shape(paddings, [count, 2], "paddings")
    x = pad(x, np.pad(paddings, [(1, x.ndim - count - 1), (0, 0)]))
    spatial, rest = x.shape[1 : count + 1], x.shape[count + 1 :]
    require(not np.remainder(spatial, block).any(), f"cannot divide {list(spatial)} into blocks of {list(block)}")
    reduced = [size // step for size, step in zip(spatial, block)]
    split = x.reshape(len(x), *[size for pair in zip(reduced, block) for size in pair], *rest)
    blocks_first = np.moveaxis(split, range(2, 2 * count + 1, 2), range(count))
    return blocks_first.reshape(len(x) * math.prod(block), *reduced, *rest)


def batch_to_space(x: Array, block: Ints, crops: Indices) -> Array:
    count = len(block)
    require(min(block, default=1) > 0, "needs positive block sizes")
    check_shape(crops, [count, 2], "crops")
    batch = len(x) // math.prod(block)
    spatial = [size * step for size, step in zip(x.shape[1:], block)]
    require((crops >= 0).all() and (crops.sum(axis=1) <= spatial).all(), f"cannot crop {spatial} that far")
    split = np.moveaxis(x.reshape(*block, batch, *x.shape[1:]), range(count), range(2, 2 * count + 1, 2))
    merged = split.reshape(batch, *spatial, *x.shape[count + 1 :])
    return merged[:, *[slice(before, size - after) for size, (before, after) in zip(spatial, crops)]]


def space_to_depth(x: Array, *, block_size: int, data_format: str = "NHWC") -> Array:
    check_rank(x, 4, "an input")
    x = to_channels_last(x, data_format)
    batch, rows, columns, depth = len(x), x.shape[1] // block_size, x.shape[2] // block_size, x.shape[3]
    blocks = x.reshape(batch, rows, block_size, columns, block_size, depth).swapaxes(2, 3)
    return from_channels_last(blocks.reshape(batch, rows, columns, depth * block_size**2), data_format)


def depth_to_space(x: Array, *, block_size: int, data_format: str = "NHWC") -> Array:
    check_rank(x, 4, "an input")
    x = to_channels_last(x, data_format)
    batch, rows, columns, depth = x.shape[0], x.shape[1], x.shape[2], x.shape[3] // block_size**2
    blocks = x.reshape(batch, rows, columns, block_size, block_size, depth).swapaxes(2, 3)
    return from_channels_last(blocks.reshape(batch, rows * block_size, columns * block_size, depth), data_format)
