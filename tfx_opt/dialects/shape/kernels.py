"""The `shape` ops in numpy. A witness holds nothing, so any result will do."""

import numpy as np

from tfx_opt.kernels.operands import AnyArray, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.errors import KernelError, require


@kernel("shape.shape_of", keeps_splats=True)
def shape_of(x: AnyArray) -> Array:
    return np.array(x.shape, np.int64)


@kernel("shape.to_extent_tensor")
def extents(shape: Array) -> Array:
    return shape


@kernel("shape.num_elements")
def count(shape: Array) -> Array:
    return np.asarray(shape.prod())


@kernel("shape.concat")
def concatenate(head: Array, tail: Array) -> Array:
    return np.concatenate([head, tail])


@kernel("shape.split_at")
def split_at(shape: Array, index: int) -> list[Array]:
    require(abs(index) <= len(shape), f"cannot split a shape of rank {len(shape)} at {index}")
    return [shape[:index], shape[index:]]


@kernel("shape.broadcast")
def broadcast(shapes: list[Ints]) -> Array:
    try:
        return np.array(np.broadcast_shapes(*map(tuple, shapes)), np.int64)
    except ValueError:
        raise KernelError(f"cannot broadcast the shapes {list(map(list, shapes))}") from None


@kernel("shape.cstr_broadcastable", guards=True)
def require_broadcastable(shapes: list[Ints]) -> bool:
    broadcast(shapes)
    return True


@kernel("shape.cstr_eq", guards=True)
def require_equal(shapes: list[Ints]) -> bool:
    require(len(set(map(tuple, shapes))) <= 1, f"needs equal shapes, but got {list(map(list, shapes))}")
    return True


@kernel("shape.assuming_all")
def all_hold(*witnesses: RunValue) -> bool:
    return True


@kernel("shape.const_witness")
def known_witness(*, passing: bool) -> bool:
    require(passing, "is a constraint that never holds")
    return True
