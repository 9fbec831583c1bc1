"""Tensor lists. Each op makes a new list that shares the old one's tensors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.ir.types import DYNAMIC, Shape, Type, shapes_are_compatible, spell_shape
from tfx_opt.kernels.operands import Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import TensorList
from tfx_opt.numerics.arrays import Array, check_size, zeros
from tfx_opt.numerics.dtypes import DType, dtype_of
from tfx_opt.numerics.errors import KernelError, require


def _partial_shape(shape: Array) -> Shape | None:
    """A scalar -1 stands for an unknown rank."""
    if not shape.ndim and shape == -1:
        return None
    require(shape.ndim == 1 and (shape >= -1).all(), f"cannot read {shape.tolist()} as an element shape")
    return tuple(shape.tolist())


def _merge(left: Shape | None, right: Shape | None) -> Shape | None:
    if not shapes_are_compatible(left, right):
        raise KernelError(f"has the conflicting element shapes [{spell_shape(left)}] and [{spell_shape(right)}]")
    if left is None or right is None:
        return right if left is None else left
    return tuple(map(max, left, right))


def _new_list(size: int, shape: Array, declared: Type | None, list_type: Type, max_size: int = -1) -> TensorList:
    """The element type is in an attribute after import, and in the result type after inference."""
    check_size([size])
    element = next(iter(subtypes_of(list_type)), declared)
    return TensorList((None,) * size, None if element is None else dtype_of(element), _partial_shape(shape), max_size)


def _with_items(tensors: TensorList, items: Sequence[Array | None], like: Array) -> TensorList:
    """`like` is one of the items that are new."""
    require(
        tensors.dtype is None or like.dtype == tensors.dtype,
        f"cannot put {like.dtype} in a list of {tensors.dtype}",
    )
    _merge(tensors.element_shape, like.shape)
    return TensorList(tuple(items), like.dtype, tensors.element_shape, tensors.max_size)


def _check_index(tensors: TensorList, index: int) -> None:
    require(0 <= index < len(tensors.items), f"has index {index} in a list of {len(tensors.items)} elements")


def _blank(tensors: TensorList, shape: Shape | None, dtype: DType) -> Array:
    """What an item that was never set reads as."""
    shape = _merge(tensors.element_shape, shape)
    for item in tensors.items:
        if shape is not None and DYNAMIC not in shape:
            break
        shape = shape if item is None else _merge(shape, item.shape)
    if shape is None or DYNAMIC in shape:
        raise KernelError(f"reads an element that was never set, and whose shape [{spell_shape(shape)}] is not known")
    return zeros(shape, dtype)


def _rows(x: Array) -> list[Array]:
    require(x.ndim, "needs a tensor of rank 1 or more")
    check_size(x.shape[:1])
    return [x[index, ...] for index in range(len(x))]


def _row_like(x: Array) -> Array:
    return zeros(x.shape[1:], x.dtype)


@kernel("tf.EmptyTensorList")
def empty_list(
    shape: Indices, max_size: int, *, element_dtype: Type | None = None, result_types: Sequence[Type]
) -> TensorList:
    return _new_list(0, shape, element_dtype, result_types[0], max_size)


@kernel("tf.TensorListReserve")
def reserve(
    shape: Indices, size: int, *, element_dtype: Type | None = None, result_types: Sequence[Type]
) -> TensorList:
    return _new_list(size, shape, element_dtype, result_types[0])


@kernel("tf.TensorListFromTensor")
def from_tensor(x: Array, shape: Indices) -> TensorList:
    return _with_items(TensorList((), x.dtype, _partial_shape(shape)), _rows(x), _row_like(x))


@kernel("tf.TensorListLength")
def length(tensors: TensorList) -> int:
    return len(tensors.items)


@kernel("tf.TensorListElementShape")
def element_shape(tensors: TensorList) -> Array:
    return np.array(-1 if tensors.element_shape is None else tensors.element_shape, np.int64)


@kernel("tf.TensorListResize")
def resize(tensors: TensorList, size: int) -> TensorList:
    check_size([size])
    return replace(tensors, items=tensors.items[:size] + (None,) * (size - len(tensors.items)))


@kernel("tf.TensorListGetItem")
def get_item(tensors: TensorList, index: int, shape: Indices, *, result_dtype: DType) -> Array:
    _check_index(tensors, index)
    item = tensors.items[index]
    return _blank(tensors, _partial_shape(shape), result_dtype) if item is None else item


@kernel("tf.TensorListSetItem", keeps_splats=True)
def set_item(
    tensors: TensorList, index: int, item: Array, *, resize_if_index_out_of_bounds: bool = False
) -> TensorList:
    if resize_if_index_out_of_bounds and index >= len(tensors.items):
        tensors = resize(tensors, index + 1)
    _check_index(tensors, index)
    return _with_items(tensors, (*tensors.items[:index], item, *tensors.items[index + 1 :]), item)


@kernel("tf.TensorListPushBack", keeps_splats=True)
def push(tensors: TensorList, item: Array) -> TensorList:
    require(not 0 <= tensors.max_size <= len(tensors.items), f"pushes onto a full list of {tensors.max_size}")
    return _with_items(tensors, (*tensors.items, item), item)


@kernel("tf.TensorListPopBack")
def pop(tensors: TensorList, shape: Indices, *, result_types: Sequence[Type]) -> tuple[TensorList, Array]:
    require(tensors.items, "pops from an empty list")
    item = tensors.items[-1]
    if item is None:
        item = _blank(tensors, _partial_shape(shape), dtype_of(result_types[1]))
    return replace(tensors, items=tensors.items[:-1]), item


@kernel("tf.TensorListGather")
def gather(tensors: TensorList, indices: Ints, shape: Indices, *, result_dtype: DType) -> Array:
    for index in indices:
        _check_index(tensors, index)
    chosen = replace(tensors, items=tuple([tensors.items[index] for index in indices]))
    return stack(chosen, shape, result_dtype=result_dtype)


@kernel("tf.TensorListStack")
def stack(tensors: TensorList, shape: Indices, *, num_elements: int = -1, result_dtype: DType) -> Array:
    count = len(tensors.items)
    require(num_elements in (-1, count), f"expects {num_elements} elements, but the list has {count}")
    blank = _blank(tensors, _partial_shape(shape), result_dtype)
    check_size([count, blank.size])
    return np.stack([blank if item is None else item for item in tensors.items]) if count else blank[None][:0]


@kernel("tf.TensorListScatterIntoExistingList")
def scatter_into(tensors: TensorList, x: Array, indices: Ints) -> TensorList:
    require(min(indices, default=0) >= 0, "needs indices that are not negative")
    require(x.shape[:1] == (len(indices),), f"cannot scatter shape {list(x.shape)} to {len(indices)} indices")
    items = list(resize(tensors, max(len(tensors.items), max(indices, default=-1) + 1)).items)
    for index, row in zip(indices, _rows(x)):
        items[index] = row
    return _with_items(tensors, items, _row_like(x))


@kernel("tf.TensorListScatterV2")
def scatter_sized(x: Array, indices: Ints, shape: Indices, size: int) -> TensorList:
    require(size == -1 or max(indices, default=-1) < size, f"has an index outside a list of {size} elements")
    return scatter_into(resize(TensorList((), x.dtype, _partial_shape(shape)), max(size, 0)), x, indices)


@kernel("tf.TensorListScatter")
def scatter(x: Array, indices: Ints, shape: Indices) -> TensorList:
    return scatter_sized(x, indices, shape, -1)


def split_rows(x: Array, lengths: Ints) -> list[Array]:
    fits = min(lengths, default=0) >= 0 and sum(lengths) == len(x)
    require(fits, f"cannot split {len(x)} rows into {list(lengths)}")
    return np.split(x, np.cumsum(lengths, dtype=np.int64))[:-1]


@kernel("tf.TensorListSplit")
def split(x: Array, shape: Indices, lengths: Ints) -> TensorList:
    return TensorList(tuple(split_rows(x, lengths)), x.dtype, _partial_shape(shape))


@kernel("tf.TensorListConcatV2")
def concatenate(tensors: TensorList, shape: Indices, lengths: Ints, *, result_dtype: DType) -> tuple[Array, Array]:
    """`lengths` gives the first dimension of items that were never set, unless the element shape does."""
    known = _merge(tensors.element_shape, _partial_shape(shape))
    for item in tensors.items:
        known = known if item is None else _merge(known, (DYNAMIC, *item.shape[1:]))
    if not known or DYNAMIC in known[1:]:
        raise KernelError(f"cannot concatenate elements of shape [{spell_shape(known)}]")
    items = [
        zeros((lengths[index] if known[0] == DYNAMIC else known[0], *known[1:]), result_dtype) if item is None else item
        for index, item in enumerate(tensors.items)
    ]
    check_size([sum(item.size for item in items)])
    joined = np.concatenate(items) if items else zeros((0, *known[1:]), result_dtype)
    return joined, np.array([len(item) for item in items], np.int64)
