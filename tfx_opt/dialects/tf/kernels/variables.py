"""Resource variables, and the legacy variables that are passed by reference."""

import numpy as np

from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME
from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue, TensorList, Variable, dereference, type_of
from tfx_opt.numerics.arrays import Array, check_shape
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.numerics.errors import KernelError, require
from tfx_opt.numerics.indexing import gather, gather_nd, scatter, scatter_nd


@kernel("tf.VarHandleOp")
def variable_handle(*, container: str = "", shared_name: str = "", state: RunState) -> Variable:
    return Variable() if shared_name == ANONYMOUS_NAME else state.variable(container, shared_name)


@kernel("tf.MlirLocalVarOp")
def local_variable() -> Variable:
    return Variable()


@kernel("tf.Variable", "tf.VariableV2")
def legacy_variable(*, container: str = "", shared_name: str = "", node_name: str, state: RunState) -> Variable:
    return state.variable(container, shared_name or node_name, is_reference=True)


@kernel("tf.VarIsInitializedOp", "tf.IsVariableInitialized")
def is_initialized(variable: Variable) -> bool:
    return variable.value is not None


@kernel("tf.ReadVariableOp")
def read(variable: Variable) -> RunValue:
    return variable.read()


@kernel("tf.VariableShape")
def variable_shape(variable: Variable) -> Array:
    return np.array(type_of(variable.read()).shape, np.int64)


@kernel("tf.DisableCopyOnRead")
def disable_copy_on_read(variable: Variable) -> None:
    """A read never copies here."""


@kernel("tf.DestroyResourceOp")
def destroy(variable: Variable, *, ignore_lookup_error: bool = True) -> None:
    if not ignore_lookup_error:
        variable.read()
    variable.value = None


@kernel("tf.AssignVariableOp", keeps_splats=True)
def assign(variable: Variable, value: RunValue, *, validate_shape: bool = False) -> None:
    value = dereference(value)
    if not isinstance(value, np.ndarray | TensorList):
        raise KernelError("cannot store a resource handle in a variable")
    if variable.value is not None:
        old, new = type_of(variable.value), type_of(value)
        fits = old is new if validate_shape else old.element is new.element
        require(fits, f"cannot assign '{new}' to the variable '{variable.name}', which holds '{old}'")
    variable.value = value


def _update(variable: Variable, operand: Array, combine: np.ufunc) -> None:
    require(kind_of(operand.dtype) in Kind.NUMBER, f"cannot do arithmetic on '{type_of(operand)}'")
    value = variable.read_tensor(operand.dtype)
    check_shape(operand, value.shape, "a value")
    variable.value = np.asarray(combine(value, operand), value.dtype)


@kernel("tf.AssignAddVariableOp")
def assign_add(variable: Variable, value: Array) -> None:
    _update(variable, value, np.add)


@kernel("tf.AssignSubVariableOp")
def assign_subtract(variable: Variable, value: Array) -> None:
    _update(variable, value, np.subtract)


@kernel("tf.Assign", keeps_splats=True)
def assign_reference(variable: Variable, value: Array, *, validate_shape: bool = True) -> Variable:
    assign(variable, value, validate_shape=validate_shape)
    return variable


@kernel("tf.AssignAdd")
def add_to_reference(variable: Variable, value: Array) -> Variable:
    assign_add(variable, value)
    return variable


@kernel("tf.AssignSub")
def subtract_from_reference(variable: Variable, value: Array) -> Variable:
    assign_subtract(variable, value)
    return variable


@kernel("tf.ResourceGather")
def gather_rows(variable: Variable, indices: Indices, *, batch_dims: int = 0) -> Array:
    require(batch_dims >= 0, f"cannot take a negative batch_dims, but has {batch_dims}")
    return gather(variable.read_tensor(), indices, batch_dims, batch_dims)


@kernel("tf.ResourceGatherNd")
def gather_slices(variable: Variable, indices: Indices) -> Array:
    return gather_nd(variable.read_tensor(), indices)


def _define_scatters(operation: str, combine: np.ufunc | None) -> None:
    @kernel(f"tf.ResourceScatter{operation}")
    def scatter_rows(variable: Variable, indices: Indices, updates: Array) -> None:
        variable.value = scatter(variable.read_tensor(updates.dtype), indices, updates, combine)

    @kernel(f"tf.ResourceScatterNd{operation}")
    def scatter_slices(variable: Variable, indices: Indices, updates: Array) -> None:
        variable.value = scatter_nd(variable.read_tensor(updates.dtype), indices, updates, combine)


_define_scatters("Update", None)
_define_scatters("Add", np.add)
_define_scatters("Sub", np.subtract)
_define_scatters("Min", np.minimum)
_define_scatters("Max", np.maximum)


@kernel("tf.ResourceScatterMul")
def multiply_rows(variable: Variable, indices: Indices, updates: Array) -> None:
    variable.value = scatter(variable.read_tensor(updates.dtype), indices, updates, np.multiply)


@kernel("tf.ResourceScatterDiv")
def divide_rows(variable: Variable, indices: Indices, updates: Array) -> None:
    require(kind_of(updates.dtype) in Kind.INEXACT, f"cannot divide by '{type_of(updates)}'")
    variable.value = scatter(variable.read_tensor(updates.dtype), indices, updates, np.divide)
