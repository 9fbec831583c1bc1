"""An array's elements as row-major bytes, with as little copying as may be."""

import numpy as np

from tfx_opt.numerics.arrays import Array
from tfx_opt.support.bulk import BULK_BYTES

_COLUMNS_AT_ONCE = 64
_CACHE_LINE = 64


def packed(array: Array) -> bytes:
    """An identity or a reshape of a constant gets that constant's own bytes."""
    if not array.flags.c_contiguous:
        is_transposed = array.nbytes >= BULK_BYTES and array.strides[-1] >= _CACHE_LINE
        return (_copied_in_strips(array) if is_transposed else array).tobytes()
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return owner if type(owner) is bytes and len(owner) == array.nbytes else array.tobytes()


def _copied_in_strips(array: Array) -> Array:
    """A whole row of a transpose reads more lines than the cache holds, though the next row needs the same ones."""
    copy = np.empty(array.shape, array.dtype)
    for start in range(0, array.shape[-1], _COLUMNS_AT_ONCE):
        strip = (..., slice(start, start + _COLUMNS_AT_ONCE))
        copy[strip] = array[strip]
    return copy
