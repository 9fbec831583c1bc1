"""What `tfx-run` shows: a table of results, and a line for each node that it traces."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tfx_opt.analysis.nodes import payload
from tfx_opt.interpreter.conversion import Contents, meant
from tfx_opt.ir import Diagnostic, Operation, Type
from tfx_opt.ir.interfaces import Dataflow, Wrapper
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.storage import quantization_of
from tfx_opt.ir.types import TensorType, TupleType
from tfx_opt.kernels.values import Nothing, RunValue, TensorList, type_of
from tfx_opt.numerics.arrays import Array, compact, widen
from tfx_opt.numerics.dtypes import Kind, kind_of

_MOST_SHOWN = 8


def show_values(values: Mapping[str, Contents], types: Mapping[str, Type] = {}) -> None:
    """A value of a dialect's own type is shown by that type, and a quantized one by the numbers that it means."""
    from rich.table import Table
    from rich.text import Text

    from tfx_opt.cli.tables import print_table

    table = Table("Name", "Type", "Min", "Max", "Values", box=None, pad_edge=False)
    for name, value in values.items():
        for label, cells in _rows(name, value, types.get(name)):
            table.add_row(Text(_printable(label), "bold"), *map(Text, cells))
    print_table(table)


def _rows(name: str, value: Contents, type: Type | None) -> Iterator[tuple[str, list[str]]]:
    if isinstance(value, tuple):
        storage = type and type.stored_as
        for index, member in enumerate(value):
            yield from _rows(
                f"{name}/{index}", member, storage.members[index] if isinstance(storage, TupleType) else None
            )
        return
    cells = _cells(meant(value, type))
    if isinstance(value, np.ndarray) and type is not None:
        if not isinstance(type, TensorType) and type.stored_as is not type:
            cells[0] = str(type)
        elif isinstance(type, TensorType) and quantization_of(type):
            cells[0] = str(type.with_shape(value.shape))
    yield name, cells


def _cells(value: Array | TensorList | Nothing | None) -> list[str]:
    if isinstance(value, Nothing):
        return [str(value.type), "", "", ""]
    if value is None:
        return ["", "", "", "uninitialized"]
    if isinstance(value, TensorList):
        return [str(type_of(value)), "", "", f"a list of {len(value.items)} tensors"]
    stored = widen(compact(value))
    has_range = value.size and kind_of(value.dtype) in Kind.REAL
    extremes = [_spell(stored.min().item()), _spell(stored.max().item())] if has_range else ["", ""]
    first = [_spell(item) for item in widen(np.asarray(value.flat[:_MOST_SHOWN])).tolist()]
    return [str(type_of(value)), *extremes, " ".join(first) + (" ..." if value.size > _MOST_SHOWN else "")]


def _spell(item: object) -> str:
    return f"{item:.6g}" if isinstance(item, float | complex) else repr(item).removeprefix("b")


def _printable(name: str) -> str:
    return name if name.isprintable() else repr(name)


def trace_node(op: Operation, results: Sequence[RunValue | None] | None) -> None:
    """A live island is shown by its ops, and a dead one by the op that it wraps."""
    if op.interface(Wrapper):
        if results is not None and op.body.first is not op.body.last:
            return
        op = payload(op)
    if not op.interface(Dataflow):
        types = ["dead"] if results is None else ["dead" if each is None else str(type_of(each)) for each in results]
        name = node_name(op.location)
        place = Diagnostic("note", op.location, "", op).place
        label = f"{op.name} {_printable(name)}" if name else op.name
        print(f"{place}: {label} -> {', '.join(types) or '()'}", file=sys.stderr)
