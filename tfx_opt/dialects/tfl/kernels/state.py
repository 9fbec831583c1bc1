"""Resource variables and hash tables."""

import numpy as np

from tfx_opt.ir import Operation, Type
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.tables import Table
from tfx_opt.kernels.values import Variable
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.numerics.errors import KernelError, require


@kernel("tfl.var_handle", folds=Folds.NEVER)
def variable_handle(*, container: str = "", shared_name: str = "", state: RunState) -> Variable:
    return state.variable(container, shared_name)


@kernel("tfl.read_variable")
def read(variable: Variable) -> Array:
    return variable.read_tensor()


@kernel("tfl.assign_variable", keeps_splats=True)
def assign(variable: Variable, value: Array) -> None:
    variable.value = value


class _StaticTable(Table):
    is_filled = False


def _as_table(handle: Variable) -> _StaticTable:
    if not isinstance(handle, _StaticTable):
        raise KernelError(f"needs a table, but got the variable '{handle.name}'")
    return handle


@kernel("tfl.hashtable", folds=Folds.NEVER)
def table_handle(*, table_id: int, key_dtype: Type, value_dtype: Type, state: RunState) -> Variable:
    table = _StaticTable(dtype_of(key_dtype), dtype_of(value_dtype))
    table.name = str(table_id)
    return state.variables.setdefault(("tfl.hashtable", table_id), table)


@kernel("tfl.hashtable_import")
def fill_table(handle: Variable, keys: AnyArray, values: AnyArray) -> None:
    """Only the first import counts, and in it the first value of each key."""
    table = _as_table(handle)
    if not table.is_filled:
        table.restore(np.flip(keys), np.flip(values))
        table.is_filled = True


@kernel("tfl.hashtable_find")
def find(handle: Variable, keys: AnyArray, default: AnyArray) -> Array:
    table = _as_table(handle)
    require(table.is_filled, f"reads the uninitialized table '{table.name}'")
    return table.find(keys, default.reshape(-1)[:1].reshape(()))


@kernel("tfl.hashtable_size")
def table_size(handle: Variable, *, node: Operation) -> Array:
    """TFLite gives a vector of one, though converters declare a scalar."""
    return np.full(() if node.result.type.shape == () else 1, len(_as_table(handle)))
