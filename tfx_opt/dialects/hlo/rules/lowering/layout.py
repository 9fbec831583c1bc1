"""Ops that rearrange or repeat elements."""

from __future__ import annotations

from itertools import chain

from tfx_opt.dialects.hlo.rules.building import conjugate, require
from tfx_opt.dialects.hlo.rules.lowering.primitives import (
    concatenate,
    expanded,
    moved,
    pad,
    part,
    replaced,
    reverse,
    take,
    window,
    with_known,
)
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Size,
    Tensor,
    emit,
    iota,
    is_static,
    larger,
    product,
    where,
)
from tfx_opt.ir import DYNAMIC, I1, I32, ComplexType, Operation, Type


@lowers("Reshape")
def reshape(x: Tensor, shape: Tensor, *, result_types: list[Type]) -> Tensor:
    if result_types[0].has_static_shape:
        return x.reshape(result_types[0].shape or ())
    sizes = with_known(result_types[0], shape.sizes())
    unknown = [axis for axis, size in enumerate(sizes) if isinstance(size, Tensor) or size < 0]
    if any(size == -1 for size in sizes):  # No other can be -1 too.
        unknown = [axis for axis in unknown if sizes[axis] == -1]
    given = [where(size < 0, 1, size) if axis in unknown else size for axis, size in enumerate(sizes)]
    rest = product(x.shape) // larger(product(given), 1)
    if not is_static(given) or 0 in given:  # If a size that is asked for is 0, the zeros on both sides do not count.
        without_zeros = product([larger(size, 1) for size in x.shape]) // product([larger(size, 1) for size in given])
        rest = where(product(given) > 0, rest, without_zeros)
    return x.reshape([where(size < 0, rest, size) if axis in unknown else size for axis, size in enumerate(sizes)])


@lowers("ExpandDims")
def expand_dims(x: Tensor, axis: Tensor) -> Tensor:
    require(-x.rank - 1 <= axis.as_int() <= x.rank, "its axis is out of range")
    return expanded(x, axis.as_int())


@lowers("Squeeze")
def squeeze(x: Tensor, *, squeeze_dims: tuple[int, ...] = ()) -> Tensor:
    require(squeeze_dims or DYNAMIC not in x.dims, "it names no axes, and a size is unknown")
    axes = [x.axis(axis) for axis in squeeze_dims] or [axis for axis, size in enumerate(x.dims) if size == 1]
    return x.reshape([size for axis, size in enumerate(x.shape) if axis not in axes])


@lowers("ConjugateTranspose")
def conjugate_transpose(x: Tensor, order: Tensor) -> Tensor:
    return Tensor(conjugate(x.transpose([x.axis(axis) for axis in order.ints()]).value))


@lowers("Tile")
def tile(x: Tensor, multiples: Tensor, *, result_types: list[Type]) -> Tensor:
    counts = multiples.sizes()
    require(len(counts) == x.rank, "it needs a multiple for each axis")
    shape: list[Size] = []
    axes = []
    for count, size in zip(counts, x.shape):
        shape += [size] if count == 1 else [count, size]
        axes.append(len(shape) - 1)
    sizes = [count * size for count, size in zip(counts, x.shape)]
    return x.broadcast(shape, axes).reshape(with_known(result_types[0], sizes))


def _pairs(paddings: Tensor, count: int) -> tuple[list[Size], list[Size]]:
    sizes = paddings.sizes()
    require(len(sizes) == 2 * count, f"it needs {count} pairs of paddings")
    require(not any(isinstance(size, int) and size < 0 for size in sizes), "a padding is negative")
    return sizes[::2], sizes[1::2]


@lowers("MirrorPad")
def mirror_pad(x: Tensor, paddings: Tensor, *, mode: str) -> Tensor:
    edge = int(mode == "REFLECT")
    for axis, (before, after) in enumerate(zip(*_pairs(paddings, x.rank))):
        first = [reverse(part(x, axis, edge, before), [axis])] if before != 0 else []
        last = [reverse(part(x, axis, x.shape[axis] - edge - after, after), [axis])] if after != 0 else []
        x = concatenate([*first, x, *last], axis)
    return x


@lowers("MirrorPadGrad")
def mirror_pad_gradient(dy: Tensor, paddings: Tensor, *, mode: str) -> Tensor:
    edge = int(mode == "REFLECT")
    for axis, (before, after) in enumerate(zip(*_pairs(paddings, dy.rank))):
        size, zeros = dy.shape[axis] - before - after, [0] * dy.rank
        folded = part(dy, axis, before, size)
        for start, count, place in ((0, before, edge), (before + size, after, size - edge - after)):
            if count != 0:
                margin = reverse(part(dy, axis, start, count), [axis])
                folded += pad(margin, replaced(zeros, axis, place), replaced(zeros, axis, size - place - count))
        dy = folded
    return dy


@lowers("Reverse")
def reverse_flagged(x: Tensor, flags: Tensor) -> Tensor:
    return reverse(x, [axis for axis, flag in enumerate(flags.ints()) if flag])


@lowers("ReverseSequence")
def reverse_sequence(x: Tensor, lengths: Tensor, *, seq_dim: int, batch_dim: int = 0) -> Tensor:
    batch, sequence = x.axis(batch_dim), x.axis(seq_dim)
    order = [batch, sequence, *[axis for axis in range(x.rank) if axis not in (batch, sequence)]]
    rows = x.transpose(order)
    places, ends = iota(rows.shape[:2], 1), expanded(lengths.astype(I32), 1)
    turned = take(rows, where(places < ends, ends - 1 - places, places), 1, batch=1)
    return turned.transpose([order.index(axis) for axis in range(x.rank)])


@lowers("SpaceToDepth DepthToSpace")
def exchange_space_and_depth(x: Tensor, *, node: Operation, block_size: int, data_format: str = "NHWC") -> Tensor:
    require(x.rank == 4 and data_format in ("NHWC", "NCHW"), "it needs images in NHWC or NCHW")
    channels, block = 1 if data_format == "NCHW" else 3, block_size
    x = moved(x, channels, 3)
    batch, height, width, depth = x.shape
    if node.name == "tf.SpaceToDepth":
        split = [batch, height // block, block, width // block, block, depth]
        shape = [batch, height // block, width // block, depth * block**2]
    else:
        split = [batch, height, width, block, block, depth // block**2]
        shape = [batch, height * block, width * block, depth // block**2]
    return moved(x.reshape(split).transpose([0, 1, 3, 2, 4, 5]).reshape(shape), 3, channels)


def _to_batch(x: Tensor, blocks: list[int], paddings: Tensor) -> Tensor:
    count, others = len(blocks), [0] * (x.rank - len(blocks) - 1)
    before, after = _pairs(paddings, count)
    x = pad(x, [0, *before, *others], [0, *after, *others])
    batch, rest = x.shape[0], x.shape[count + 1 :]
    spatial = [size // block for size, block in zip(x.shape[1:], blocks)]
    x = x.reshape([batch, *chain(*zip(spatial, blocks)), *rest])
    order = [*range(2, 2 * count + 1, 2), 0, *range(1, 2 * count, 2), *range(2 * count + 1, x.rank)]
    return x.transpose(order).reshape([batch * product(blocks), *spatial, *rest])


def _to_space(x: Tensor, blocks: list[int], crops: Tensor, result: Type) -> Tensor:
    count, (before, after) = len(blocks), _pairs(crops, len(blocks))
    batch, spatial, rest = x.shape[0] // product(blocks), x.shape[1 : count + 1], x.shape[count + 1 :]
    x = x.reshape([*blocks, batch, *spatial, *rest])
    order = [count, *chain(*[(count + 1 + axis, axis) for axis in range(count)]), *range(2 * count + 1, x.rank)]
    sizes = [size * block for size, block in zip(spatial, blocks)]
    x = x.transpose(order).reshape([batch, *sizes, *rest])
    kept = [size - low - high for size, low, high in zip(sizes, before, after)]
    return window(x, [0, *before, *[0] * len(rest)], with_known(result, [batch, *kept, *rest]))


def _blocks(x: Tensor, blocks: list[int]) -> list[int]:
    require(len(blocks) < x.rank and min(blocks, default=1) > 0, "its blocks do not fit its input")
    return blocks


@lowers("SpaceToBatchND")
def space_to_batch(x: Tensor, blocks: Tensor, paddings: Tensor) -> Tensor:
    return _to_batch(x, _blocks(x, blocks.ints()), paddings)


@lowers("BatchToSpaceND")
def batch_to_space(x: Tensor, blocks: Tensor, crops: Tensor, *, node: Operation) -> Tensor:
    return _to_space(x, _blocks(x, blocks.ints()), crops, node.result.type)


@lowers("SpaceToBatch")
def squares_to_batch(x: Tensor, paddings: Tensor, *, block_size: int) -> Tensor:
    return _to_batch(x, _blocks(x, [block_size] * 2), paddings)


@lowers("BatchToSpace")
def batch_to_squares(x: Tensor, crops: Tensor, *, node: Operation, block_size: int) -> Tensor:
    return _to_space(x, _blocks(x, [block_size] * 2), crops, node.result.type)


@lowers("Bitcast")
def bitcast(x: Tensor, *, node: Operation) -> Tensor:
    type = node.result.type
    is_plain = not any(isinstance(each, ComplexType) or each is I1 for each in (x.element, type.element))
    require(type.shape is not None and is_plain, "HLO reads the bits only of real numbers, of a known rank")
    return emit("bitcast_convert", x, type=type)


@lowers("DeepCopy GuaranteeConst DebugGradientIdentity XlaClusterOutput")
def same_value(x: Tensor, *, node: Operation) -> Tensor:
    return x
