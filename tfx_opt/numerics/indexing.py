"""Gathering and scattering, for the kernels of tensors and of variables alike."""

import math

import numpy as np

from tfx_opt.numerics.arrays import (
    Array,
    check_indices,
    check_shape,
    check_size,
    normalize_axis,
    replace_nans,
    writable,
)
from tfx_opt.numerics.errors import require


def gather(x: Array, indices: Array, axis: int = 0, batch_dims: int = 0) -> Array:
    axis = normalize_axis(axis, x.ndim)
    batch_dims += indices.ndim if batch_dims < 0 else 0
    batch, outer, inner = x.shape[:batch_dims], x.shape[batch_dims:axis], x.shape[axis + 1 :]
    agree = 0 <= batch_dims <= axis and indices.shape[:batch_dims] == batch
    require(agree, f"cannot take {batch_dims} batch dimensions of {list(x.shape)} and {list(indices.shape)}")
    picked = indices.shape[batch_dims:]
    shape = batch + outer + picked + inner
    check_size(shape)
    if 0 in shape:
        return np.empty(shape, x.dtype)
    check_indices(indices, x.shape[axis])
    if not batch_dims:
        return np.moveaxis(np.moveaxis(x, axis, 0)[indices.ravel()], 0, axis).reshape(shape)
    check_size(x.shape)
    rows = x.reshape(math.prod(batch), math.prod(outer), x.shape[axis], math.prod(inner))
    return np.take_along_axis(rows, indices.reshape(len(rows), 1, -1, 1), axis=2).reshape(shape)


def _as_rows(x: Array, indices: Array) -> tuple[Array, Array]:
    """Merge the axes that the index vectors address into one, and turn the vectors into row numbers."""
    require(indices.ndim and indices.shape[-1] <= x.ndim, f"cannot index {list(x.shape)} by {list(indices.shape)}")
    check_size(x.shape)
    depth = indices.shape[-1]
    numbers = np.zeros(indices.shape[:-1], np.int64)
    for axis, size in enumerate(x.shape[:depth]):
        check_indices(indices[..., axis], size)
        numbers = numbers * size + indices[..., axis]
    return x.reshape(math.prod(x.shape[:depth]), *x.shape[depth:]), np.asarray(numbers)


def gather_nd(x: Array, indices: Array) -> Array:
    return gather(*_as_rows(x, indices))


def scatter(x: Array, indices: Array, updates: Array, combine: np.ufunc | None = None) -> Array:
    """A copy of `x` with rows updated in order. Without `combine`, the last update of a row wins.

    A maximum or a minimum keeps a NaN of `x`, and ignores one of the updates.
    """
    check_indices(indices, len(x))
    if updates.ndim:
        check_shape(updates, indices.shape + x.shape[1:], "updates")
    result = writable(x)
    rows = np.broadcast_to(updates, indices.shape + x.shape[1:]).reshape(indices.size, *x.shape[1:])
    if combine in (np.maximum, np.minimum):
        rows = replace_nans(rows, -math.inf if combine is np.maximum else math.inf).astype(rows.dtype, copy=False)
    if combine:
        combine.at(result, indices.ravel(), rows)
    else:
        result[indices.ravel()] = rows
    return result


def scatter_nd(x: Array, indices: Array, updates: Array, combine: np.ufunc | None = None) -> Array:
    require(indices.ndim >= 2, f"needs indices of rank 2 or more, but got shape {list(indices.shape)}")
    rows, numbers = _as_rows(x, indices)
    check_shape(updates, numbers.shape + rows.shape[1:], "updates")
    return scatter(rows, numbers, updates, combine).reshape(x.shape)
