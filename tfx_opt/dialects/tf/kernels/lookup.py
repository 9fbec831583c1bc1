"""Making, filling and reading lookup tables. The ops without `V2` take a reference, and the others a resource."""

from __future__ import annotations

from collections.abc import Callable
from typing import Required, TypedDict, Unpack

import numpy as np

from tfx_opt.dialects.tf.kernels.files import read_if_allowed
from tfx_opt.dialects.tf.kernels.strings import to_number
from tfx_opt.dialects.tf.kernels.table_contents import DenseTable, StaticTable
from tfx_opt.dialects.tf.ops.vocabulary import LINE_NUMBER, WHOLE_LINE, read_lines
from tfx_opt.ir import Operation
from tfx_opt.ir.spelling import from_bytes, to_bytes
from tfx_opt.ir.types import Shape, Type
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import Folds, Function, kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.tables import Table
from tfx_opt.kernels.values import RunValue, Variable, dereference, type_of
from tfx_opt.numerics.arrays import Array, check_rank
from tfx_opt.numerics.dtypes import DType, dtype_of
from tfx_opt.numerics.errors import KernelError, UnsupportedError, require


class Naming(TypedDict, total=False):
    """The keywords that a kernel passes to `_open`."""

    container: str
    shared_name: str
    use_node_name_sharing: bool
    node: Required[Operation]
    node_name: Required[str]
    state: Required[RunState]


def _open(
    table: Table, *, container: str = "", shared_name: str = "", use_node_name_sharing: bool = False, node: Operation,
    node_name: str, state: RunState,
) -> Variable:  # fmt: skip
    """The run's table of that name, or else the new `table`. One without a name belongs to its op."""
    table.name = shared_name or node_name
    if node.name.startswith("tf.Anonymous"):
        return table
    name = table.name
    if not shared_name:
        name = _without_function(node_name) if use_node_name_sharing else f"_{id(node)}_{node_name}"
    table.value = np.array([to_bytes(container), to_bytes(name)], object)
    known = state.variables.setdefault((Table, container, name), table)
    fits = isinstance(known, Table) and (known.key_dtype, known.value_dtype) == (table.key_dtype, table.value_dtype)
    require(fits, f"finds that the table '{table.name}' has keys or values of another type")
    # An old op gives a reference to the table's name, so ops of both kinds can share a table.
    return known if node.name.endswith("V2") else Variable(table.value, table.name, is_reference=True)


def _without_function(node_name: str) -> str:
    """A node of a function is imported as `node@function`. A name with a colon is a place in a file."""
    return node_name if ":" in node_name else node_name.partition("@")[0]


def _table(handle: RunValue, state: RunState) -> Table:
    handle = dereference(handle)
    if isinstance(handle, np.ndarray):
        require(handle.dtype.hasobject and handle.shape == (2,), f"needs a table, but got '{type_of(handle)}'")
        container, name = map(from_bytes, handle)
        require((Table, container, name) in state.variables, f"finds no table '{name}'")
        handle = state.variables[Table, container, name]
    if not isinstance(handle, Table):
        raise UnsupportedError("needs a table that an op of this run has made")
    return handle


def _static_table(handle: RunValue, state: RunState) -> StaticTable:
    table = _table(handle, state)
    if not isinstance(table, StaticTable):
        raise KernelError(f"cannot initialize the mutable table '{table.name}'")
    return table


def _static_shape(shape: Shape | None) -> tuple[int, ...]:
    if shape is None:
        raise KernelError("needs a value shape of known rank")
    return shape


def _makes(*names: str) -> Callable[[Function], Function]:
    forms = [form for name in names for form in (f"tf.{name}", f"tf.{name}V2", f"tf.Anonymous{name}")]
    return kernel(*forms, passes_to=_open, folds=Folds.NEVER)


def _uses(name: str) -> Callable[[Function], Function]:
    return kernel(f"tf.{name}", f"tf.{name}V2", folds=Folds.NEVER)


@_makes("HashTable")
def static_table(*, key_dtype: Type, value_dtype: Type, **naming: Unpack[Naming]) -> Variable:
    return _open(StaticTable(dtype_of(key_dtype), dtype_of(value_dtype)), **naming)


@_makes("MutableHashTable", "MutableHashTableOfTensors")
def mutable_table(
    *, key_dtype: Type, value_dtype: Type, value_shape: Shape | None = (), **naming: Unpack[Naming]
) -> Variable:
    return _open(Table(dtype_of(key_dtype), dtype_of(value_dtype), _static_shape(value_shape)), **naming)


@_makes("MutableDenseHashTable")
def dense_table(
    markers: list[Array], *, value_dtype: Type, value_shape: Shape | None = (), initial_num_buckets: int = 131072,
    max_load_factor: float = 0.8, **naming: Unpack[Naming],
) -> Variable:  # fmt: skip
    """The markers are the key of an empty bucket and, but for the oldest op, that of a deleted one."""
    require(len(markers) in (1, 2), f"cannot run with {len(markers)} operands")
    deleted = markers[1] if len(markers) == 2 else None
    shape = _static_shape(value_shape)
    return _open(
        DenseTable(markers[0], deleted, dtype_of(value_dtype), shape, initial_num_buckets, max_load_factor), **naming
    )


@_uses("LookupTableFind")
def find(handle: RunValue, keys: AnyArray, default: AnyArray, *, state: RunState) -> Array:
    return _table(handle, state).find(keys, default)


@_uses("LookupTableInsert")
def insert(handle: RunValue, keys: AnyArray, values: AnyArray, *, state: RunState) -> None:
    _table(handle, state).insert(keys, values)


@kernel("tf.LookupTableRemoveV2", folds=Folds.NEVER)
def remove(handle: RunValue, keys: AnyArray, *, state: RunState) -> None:
    _table(handle, state).remove(keys)


@_uses("LookupTableSize")
def size(handle: RunValue, *, state: RunState) -> int:
    return len(_table(handle, state))


@_uses("LookupTableImport")
def restore(handle: RunValue, keys: AnyArray, values: AnyArray, *, state: RunState) -> None:
    _table(handle, state).restore(keys, values)


@_uses("LookupTableExport")
def export(handle: RunValue, *, state: RunState) -> tuple[Array, Array]:
    return _table(handle, state).export()


@_uses("InitializeTable")
def initialize(handle: RunValue, keys: AnyArray, values: AnyArray, *, state: RunState) -> None:
    check_rank(keys, 1, "keys")
    _static_table(handle, state).restore(keys, values)


@_uses("InitializeTableFromTextFile")
def initialize_from_file(
    handle: RunValue, filename: bytes, *, key_index: int, value_index: int, vocab_size: int = -1,
    delimiter: str = "\t", offset: int = 0, state: RunState,
) -> None:  # fmt: skip
    """Each index names a column, or else the line's number or the whole line."""
    table = _static_table(handle, state)
    require(len(to_bytes(delimiter)) == 1, "needs a delimiter of one byte")
    if table.is_initialized:
        return
    path = from_bytes(filename)
    lines = read_if_allowed(read_lines, path, state)
    require(len(lines) >= max(vocab_size, 1), f"needs {max(vocab_size, 1)} lines, but '{path}' has {len(lines)}")
    lines = lines if vocab_size < 0 else lines[:vocab_size]
    if b"" in lines:
        raise KernelError(f"finds that line {lines.index(b'') + 1} of '{path}' is empty")

    def column(index: int, dtype: DType) -> Array:
        if index == LINE_NUMBER:
            require(dtype == np.int64, "can store line numbers only as i64")
            return np.arange(len(lines)) + offset
        texts = lines
        if index != WHOLE_LINE:
            rows = [line.split(to_bytes(delimiter)) for line in lines]
            require(all(0 <= index < len(row) for row in rows), f"finds a line of '{path}' without column {index}")
            texts = [row[index] for row in rows]
        strings = np.array(texts, object)
        if dtype.hasobject:
            return strings
        numbers = to_number(strings, result_dtype=dtype)
        return numbers + offset if dtype == np.int32 else numbers

    table.restore(column(key_index, table.key_dtype), column(value_index, table.value_dtype))
