"""The kernels of `tfrt_fallback_async` and `corert`.

A tensor and a tensor handle are both the interpreter's values, and every device is the host.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.dialect import TF
from tfx_opt.dialects.tfrt.execution.binding import bef_kernel
from tfx_opt.dialects.tfrt.execution.entries import FEEDS, INITIALIZERS
from tfx_opt.dialects.tfrt.execution.program import Integers
from tfx_opt.dialects.tfrt.execution.state import READY, Chain, Context, Values
from tfx_opt.dialects.tfrt.fallback import ops
from tfx_opt.dialects.tfrt.fallback.runtime import Runtime
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.tensors import import_tensor
from tfx_opt.interpreter.conversion import to_tensor
from tfx_opt.ir import ArrayAttr, DenseElementsAttr, StringAttr
from tfx_opt.kernels.values import TensorList, Variable, type_of
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.dtypes import element_type_of
from tfx_opt.numerics.errors import KernelError, require

Tensor: TypeAlias = np.ndarray | Variable | TensorList


@dataclass
class OpHandler:
    name: str


# TensorFlow's ops


@bef_kernel(ops.CREATE)
def create(
    context: Context, after: Chain, *, device: str, num_args: int, op_attrs: ArrayAttr, op_func_attrs: ArrayAttr,
    op_key: int, op_name: str,
) -> Chain:  # fmt: skip
    """The op is bound when it first runs, so one that has no kernel is an error only if it is reached."""
    known = context.run.shared(Runtime).created.setdefault(op_key, op_name)
    require(known == op_name, f"the key {op_key} of '{op_name}' is already that of '{known}'")
    return READY


@bef_kernel(ops.EXECUTE)
def execute(
    context: Context, *operands: Tensor, device: str, op_attrs: ArrayAttr, op_func_attrs: ArrayAttr, op_key: int,
    op_name: str,
) -> Values:  # fmt: skip
    count = len(context.kernel.results)
    return context.run.shared(Runtime).execute(context, op_key, op_name, op_attrs, operands, count)


@bef_kernel(ops.EXECUTE_SEQ)
def execute_after(
    context: Context, after: Chain, *operands: Tensor, device: str, op_attrs: ArrayAttr, op_func_attrs: ArrayAttr,
    op_key: int, op_name: str,
) -> Values:  # fmt: skip
    count = len(context.kernel.results) - 1
    return [READY, *context.run.shared(Runtime).execute(context, op_key, op_name, op_attrs, operands, count)]


@bef_kernel("corert.get_op_handler")
def get_op_handler(after: Chain, *, op_handler_name: str) -> OpHandler:
    return OpHandler(op_handler_name)


@bef_kernel("corert.executeop")
def execute_on_handler(
    context: Context, handler: OpHandler, *operands: Tensor, op_attrs: ArrayAttr, op_func_attrs: ArrayAttr, op_name: str
) -> Values:
    key, count = (handler.name, context.kernel.location_key), len(context.kernel.results)
    return context.run.shared(Runtime).execute(context, key, op_name, op_attrs, operands, count)


@bef_kernel("corert.executeop.seq")
def execute_on_handler_after(
    context: Context, handler: OpHandler, after: Chain, *operands: Tensor, op_attrs: ArrayAttr,
    op_func_attrs: ArrayAttr, op_name: str,
) -> Values:  # fmt: skip
    key, count = (handler.name, context.kernel.location_key), len(context.kernel.results) - 1
    return [READY, *context.run.shared(Runtime).execute(context, key, op_name, op_attrs, operands, count)]


# Constants


@bef_kernel("tfrt_fallback_async.const_dense_tensor corert.const_dense_tensor")
def dense_constant(*, value: DenseElementsAttr) -> Array:
    return to_array(value)


@bef_kernel("tfrt_fallback_async.const_string_tensor corert.const_string_tensor")
def string_constant(*, shape: Integers, value: ArrayAttr) -> Array:
    """One string stands for all."""
    strings = np.array([each.data for each in value if isinstance(each, StringAttr)], object)
    require(len(strings) == len(value.elements), "the values of a string tensor must be strings")
    try:
        if len(strings) == math.prod(shape) and min(shape, default=0) >= 0:
            return strings.reshape(shape)
        return np.broadcast_to(strings.reshape(()), shape)
    except ValueError:
        raise KernelError(f"{len(strings)} strings do not make a tensor of the shape {list(shape)}") from None


@bef_kernel("tfrt_fallback_async.const_tensor_proto")
def proto_constant(*, serialized_tensor_proto: bytes) -> Array:
    try:
        return to_array(import_tensor(protos.decode("TensorProto", serialized_tensor_proto)))
    except (protos.ProtoError, GraphError) as error:
        raise KernelError(f"cannot read the TensorProto: {error}") from None


# Conversions


@bef_kernel(f"{ops.TO_HANDLE} {ops.FROM_HANDLE}")
def convert(*values: Tensor, device: str) -> Values:
    return values


@bef_kernel("tfrt_fallback_async.copy_if_small")
def copy(context: Context, value: Tensor) -> Values:
    return [value] * len(context.kernel.results)


@bef_kernel("tfrt_fallback_async.predicate")
def predicate(condition: np.ndarray) -> np.bool_:
    return np.bool_(TF.is_true(condition))


@bef_kernel("corert.tensorhandle_to_int32")
def to_int32(index: np.ndarray) -> np.int32:
    require(index.size == 1 and index.dtype == np.int32, f"needs one i32, but got '{type_of(index)}'")
    return np.int32(index.item())


# Tensors that are computed once


@bef_kernel("tfrt_fallback_async.set_resource")
def set_resource(context: Context, after: Chain, value: Tensor, *, device: str, index: int) -> Chain:
    context.run.shared(Runtime).resources[index] = value
    return READY


@bef_kernel("tfrt_fallback_async.get_resource")
def get_resources(context: Context, after: Chain, *, device: str, indices: Integers) -> Values:
    resources = context.run.shared(Runtime).resources
    for index in indices:
        require(index in resources, f"the resource {index} has not been set")
    return [READY, *[resources[index] for index in indices]]


def _feed(array: Array) -> Array:
    tensor = to_tensor(array, None)
    element_type_of(tensor.dtype)  # Refuses what no tensor can hold.
    return tensor


for _type in (ops.TENSOR, ops.TENSOR_HANDLE):
    FEEDS.add(_type.text, _feed)
for _order, _name in enumerate((ops.CREATE_OPS, ops.RUN_INITIALIZERS, ops.SET_RESOURCES)):
    INITIALIZERS.add(_name, _order)
