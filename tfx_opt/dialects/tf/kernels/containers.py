"""The containers of older graphs, stacks and tensor arrays, and optionals.

A stack or a tensor array is a variable that holds a tensor list. An optional is a list of its components.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from tfx_opt.dialects.tf.kernels import tensor_lists
from tfx_opt.ir.types import Shape, Type
from tfx_opt.kernels.operands import AnyArray, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import TensorList, Variable
from tfx_opt.numerics.arrays import Array, check_shape, check_size, zeros
from tfx_opt.numerics.dtypes import DType, dtype_of
from tfx_opt.numerics.errors import KernelError, require

_ANY_SHAPE = np.array(-1)


def _contents(handle: Variable) -> TensorList:
    if not isinstance(handle.value, TensorList):
        raise KernelError("needs a stack or a tensor array that is open")
    return handle.value


@kernel("tf.StackV2")
def new_stack(max_size: int, *, elem_type: Type, stack_name: str = "") -> Variable:
    return Variable(TensorList((), dtype_of(elem_type), None, max_size), stack_name)


@kernel("tf.StackPushV2")
def push(stack: Variable, item: Array) -> Array:
    stack.value = tensor_lists.push(_contents(stack), item)
    return item


@kernel("tf.StackPopV2")
def pop(stack: Variable) -> Array | None:
    tensors = _contents(stack)
    require(tensors.items, "pops from an empty stack")
    stack.value = replace(tensors, items=tensors.items[:-1])
    return tensors.items[-1]


@kernel("tf.StackCloseV2", "tf.TensorArrayCloseV3")
def close(handle: Variable) -> None:
    handle.value = None


@dataclass(eq=False, slots=True)
class _TensorArray(Variable):
    grows: bool = False
    is_gradient: bool = False
    """A gradient array adds up what is written to an element. Any other takes one write."""
    gradients: dict[str, Variable] = field(default_factory=dict)


def _array(handle: Variable) -> _TensorArray:
    if not isinstance(handle, _TensorArray):
        raise KernelError("needs a tensor array")
    return handle


@kernel("tf.TensorArrayV3")
def new_array(
    size: int, *, dtype: Type, element_shape: Shape | None = None, dynamic_size: bool = False
) -> tuple[Variable, float]:
    """The float is the flow, which orders the ops on the array and means nothing else."""
    check_size([size])
    return _TensorArray(TensorList((None,) * size, dtype_of(dtype), element_shape), grows=dynamic_size), 0.0


@kernel("tf.TensorArrayGradV3")
def gradient_array(handle: Variable, flow: Array, *, source: str) -> tuple[Variable, Array]:
    array, tensors = _array(handle), _contents(handle)
    array.grows = False
    if source not in array.gradients:
        blanks = [None if item is None else zeros(item.shape, item.dtype) for item in tensors.items]
        array.gradients[source] = _TensorArray(replace(tensors, items=tuple(blanks)), is_gradient=True)
    return array.gradients[source], flow


@kernel("tf.TensorArraySizeV3")
def size(array: Variable, flow: Array) -> int:
    return len(_contents(array).items)


@kernel("tf.TensorArrayWriteV3")
def write(handle: Variable, index: int, item: Array, flow: AnyArray) -> Array:
    array, tensors = _array(handle), _contents(handle)
    if 0 <= index < len(tensors.items) and (earlier := tensors.items[index]) is not None:
        require(array.is_gradient, f"writes to element {index} a second time")
        check_shape(item, earlier.shape, "a gradient")
        item = np.asarray(earlier + item)
    array.value = tensor_lists.set_item(tensors, index, item, resize_if_index_out_of_bounds=array.grows)
    return flow


@kernel("tf.TensorArrayScatterV3")
def scatter(array: Variable, indices: Ints, x: Array, flow: AnyArray) -> Array:
    check_shape(x, (len(indices), *x.shape[1:]), "a value")
    for row, index in enumerate(indices):
        write(array, index, x[row, ...], flow)
    return flow


@kernel("tf.TensorArraySplitV3")
def split(array: Variable, x: Array, lengths: Ints, flow: AnyArray) -> Array:
    for index, part in enumerate(tensor_lists.split_rows(x, lengths)):
        write(array, index, part, flow)
    return flow


@kernel("tf.TensorArrayReadV3")
def read(array: Variable, index: int, flow: Array, *, result_dtype: DType) -> Array:
    return tensor_lists.get_item(_contents(array), index, _ANY_SHAPE, result_dtype=result_dtype)


@kernel("tf.TensorArrayGatherV3")
def gather(
    array: Variable, indices: Ints, flow: Array, *, element_shape: Shape | None = None, result_dtype: DType
) -> Array:
    shape = _ANY_SHAPE if element_shape is None else np.array(element_shape, np.int64)
    return tensor_lists.gather(_contents(array), indices, shape, result_dtype=result_dtype)


@kernel("tf.TensorArrayConcatV3")
def concatenate(array: Variable, flow: Array, *, result_dtype: DType) -> tuple[Array, Array]:
    return tensor_lists.concatenate(_contents(array), _ANY_SHAPE, (), result_dtype=result_dtype)


@kernel("tf.OptionalFromValue", "tf.OptionalNone", keeps_splats=True)
def new_optional(components: list[AnyArray]) -> TensorList:
    return TensorList(tuple(components), None)


@kernel("tf.OptionalHasValue")
def has_value(optional: TensorList) -> bool:
    return bool(optional.items)


@kernel("tf.OptionalGetValue")
def get_value(optional: TensorList) -> tuple[Array | None, ...]:
    require(optional.items, "reads an optional that has no value")
    return optional.items
