"""The parts of a sharded tensor that the cores of a TPU program have."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from tfx_opt.dialects.tf.ops.sharding import Sharding
from tfx_opt.ir import DYNAMIC, Shape, Type
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.errors import KernelError, require


def whole_from(tiles: Mapping[int, RunValue], sharding: Sharding, type: Type) -> RunValue:
    """The tensor of which each core has a tile, without the padding that goes past its type."""
    require(bool(tiles), "has an argument that is on none of its cores")
    if not sharding.cuts:
        return tiles[min(tiles)]
    first = _tensor(tiles[min(tiles)], sharding)
    whole = np.zeros([size * sharding.cuts.get(axis, 1) for axis, size in enumerate(first.shape)], first.dtype)
    for core, tile in tiles.items():
        require(_tensor(tile, sharding).shape == first.shape, "has tiles of different shapes")
        whole[_place(sharding, core, first.shape)] = tile
    return whole[tuple(slice(None if size == DYNAMIC else size) for size in (type.shape or ())[: whole.ndim])]


def tile_of(value: RunValue, sharding: Sharding, core: int) -> RunValue:
    if not sharding.cuts:
        return value
    whole = _tensor(value, sharding)
    shape = tuple(-(-size // sharding.cuts.get(axis, 1)) for axis, size in enumerate(whole.shape))
    own = whole[_place(sharding, core, shape)]
    return np.pad(own, [(0, size - present) for size, present in zip(shape, own.shape)])


def _tensor(value: RunValue, sharding: Sharding) -> Array:
    is_whole = len(sharding.cores) == math.prod(sharding.tiles)
    if not isinstance(value, np.ndarray) or value.ndim <= max(sharding.cuts) or not is_whole:
        raise KernelError("has a sharding that does not fit its value")
    return value


def _place(sharding: Sharding, core: int, tile: Shape) -> tuple[slice, ...]:
    position = np.unravel_index(sharding.cores.index(core), sharding.tiles)[: sharding.rank]
    return tuple(slice(index * size, (index + 1) * size) for index, size in zip(position, tile))
