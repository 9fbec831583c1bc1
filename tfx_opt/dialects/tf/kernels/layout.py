"""Ops that rearrange, join, repeat or pad tensors."""

import numpy as np

from tfx_opt.kernels.operands import Indices, Ints, Mask
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import (
    Array,
    check_rank,
    check_shape,
    writable,
    zeros,
)
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.layout import (
    batch_to_space,
    concatenate,
    depth_to_space,
    mirror_pad,
    pack,
    pad,
    pad_with,
    reverse,
    reverse_sequences,
    space_to_batch,
    space_to_depth,
    tile,
    transpose,
)

kernel("tf.Transpose", keeps_splats=True)(transpose)
kernel("tf.ConcatV2")(concatenate)
kernel("tf.Pack")(pack)
kernel("tf.Tile", keeps_splats=True)(tile)
kernel("tf.ReverseV2", keeps_splats=True)(reverse)
kernel("tf.ReverseSequence")(reverse_sequences)
kernel("tf.PadV2")(pad_with)
kernel("tf.Pad")(pad)
kernel("tf.MirrorPad")(mirror_pad)
kernel("tf.SpaceToBatchND")(space_to_batch)
kernel("tf.BatchToSpaceND")(batch_to_space)
kernel("tf.SpaceToDepth")(space_to_depth)
kernel("tf.DepthToSpace")(depth_to_space)


@kernel("tf.ConjugateTranspose")
def conjugate_transpose(x: Array, permutation: Ints) -> Array:
    return transpose(x.conj() if np.iscomplexobj(x) else x, permutation)


@kernel("tf.Concat")
def concatenate_axis_first(axis: int, values: list[Array]) -> Array:
    return concatenate(values, axis)


@kernel("tf.Reverse", keeps_splats=True)
def reverse_masked(x: Array, axes: Mask) -> Array:
    check_shape(axes, [x.ndim], "axes")
    return reverse(x, tuple(np.flatnonzero(axes).tolist()))


@kernel("tf.Roll")
def roll(x: Array, shifts: Ints, axes: Ints) -> Array:
    require(len(shifts) == len(axes), "needs as many shifts as axes")
    return np.roll(x, shifts, axes)


@kernel("tf.MirrorPadGrad")
def mirror_pad_gradient(gradient: Array, paddings: Indices, *, mode: str) -> Array:
    check_shape(paddings, [gradient.ndim, 2], "paddings")
    shape = (gradient.shape - paddings.sum(axis=1)).tolist()
    total = writable(zeros(shape, gradient.dtype))
    sources = mirror_pad(np.arange(total.size).reshape(shape), paddings, mode=mode)
    np.add.at(total.reshape(-1), sources.ravel(), gradient.ravel())
    return total


@kernel("tf.SpaceToBatch")
def image_to_batch(x: Array, paddings: Indices, *, block_size: int) -> Array:
    check_rank(x, 4, "an input")
    return space_to_batch(x, (block_size, block_size), paddings)


@kernel("tf.BatchToSpace")
def batch_to_image(x: Array, crops: Indices, *, block_size: int) -> Array:
    check_rank(x, 4, "an input")
    return batch_to_space(x, (block_size, block_size), crops)
