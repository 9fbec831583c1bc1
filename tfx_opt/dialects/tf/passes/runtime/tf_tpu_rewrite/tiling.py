"""Cutting a tensor into the tiles of a sharding, and joining them again. Tiles are listed in row-major order."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.markers import BROADCAST_ON_DEVICE
from tfx_opt.dialects.tf.ops.sharding import Sharding
from tfx_opt.ir import (
    DYNAMIC,
    I32,
    I64,
    AttributeLike,
    Builder,
    DenseElementsAttr,
    IntegerAttr,
    TensorType,
    Type,
    Value,
)


def tile_type(type: Type, sharding: Sharding) -> Type:
    """All tiles have one shape. If they do not divide the tensor, the last ones are padded."""
    for axis, count in sharding.cuts.items():
        if (size := _size(type, axis)) != DYNAMIC:
            type = _resized(type, axis, -(-size // count))
    return type


def uneven_axis(type: Type, sharding: Sharding) -> int | None:
    """The first axis that needs padding."""
    sizes = {axis: _size(type, axis) for axis in sharding.cuts}
    return next((axis for axis, size in sizes.items() if size != DYNAMIC and size % sharding.cuts[axis]), None)


def cut(build: Builder, value: Value, sharding: Sharding) -> list[Value]:
    is_broadcast = value.op is not None and BROADCAST_ON_DEVICE in value.op.attributes
    markers: dict[str, AttributeLike] = {BROADCAST_ON_DEVICE: True} if is_broadcast else {}
    tiles = [value]
    for axis, count in sharding.cuts.items():
        tiles = [part for tile in tiles for part in _split(build, tile, axis, count, markers)]
    return tiles


def _split(build: Builder, value: Value, axis: int, count: int, markers: dict[str, AttributeLike]) -> Sequence[Value]:
    type, size = value.type, _size(value.type, axis)
    if size != DYNAMIC:
        if missing := -size % count:
            rank = type.rank or 0
            widths = [width for each in range(rank) for width in (0, missing if each == axis else 0)]
            paddings = build_constant(build, DenseElementsAttr.of(TensorType((rank, 2), I64), widths))
            value = build.op("tf.Pad", [value, paddings], [_resized(type, axis, size + missing)], markers).result
        type = _resized(type, axis, (size + missing) // count)
    scalar = DenseElementsAttr.of(TensorType((), I32), [axis])
    dimension = build.op("tf.Const", (), [scalar.type], {"value": scalar, **markers}).result
    attributes = {"num_split": IntegerAttr(count, I32), **markers}
    return build.op("tf.Split", [dimension, value], [type] * count, attributes).results


def join(build: Builder, tiles: Sequence[Value], sharding: Sharding, whole: Type) -> Value:
    for axis, count in reversed(sharding.cuts.items()):
        tiles = [_concatenate(build, tiles[start : start + count], axis) for start in range(0, len(tiles), count)]
    (joined,) = tiles
    if joined.type.shape == whole.shape or whole.shape is None:
        return joined
    begin = build_constant(build, [0] * len(whole.shape), I64)
    return build("tf.Slice", joined, begin, build_constant(build, whole.shape, I64), type=whole)


def _concatenate(build: Builder, parts: Sequence[Value], axis: int) -> Value:
    type, size = parts[0].type, _size(parts[0].type, axis)
    joined = type if size == DYNAMIC else _resized(type, axis, size * len(parts))
    return build("tf.Concat", build_constant(build, axis), *parts, type=joined)


def _size(type: Type, axis: int) -> int:
    return DYNAMIC if type.shape is None else type.shape[axis]


def _resized(type: Type, axis: int, size: int) -> Type:
    assert type.shape is not None
    return TensorType((*type.shape[:axis], size, *type.shape[axis + 1 :]), type.element)
