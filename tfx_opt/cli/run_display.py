"""What `tfx-run` shows: a table of results, and a line for each node that it traces."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence

import numpy as np

from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.interpreter.conversion import Contents
from tfx_opt.ir import Diagnostic, Operation
from tfx_opt.ir.locations import node_name
from tfx_opt.kernels.values import RunValue, TensorList, type_of
from tfx_opt.numerics.arrays import compact, widen
from tfx_opt.numerics.dtypes import Kind, kind_of

_MOST_SHOWN = 8


def show_values(values: Mapping[str, Contents]) -> None:
    from rich.table import Table
    from rich.text import Text

    from tfx_opt.cli.tables import print_table

    table = Table("Name", "Type", "Min", "Max", "Values", box=None, pad_edge=False)
    for name, value in values.items():
        table.add_row(Text(_printable(name), "bold"), *map(Text, _cells(value)))
    print_table(table)


def _cells(value: Contents) -> list[str]:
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
    if isinstance(op, Island):
        if results is not None and op.body.first is not op.body.last:
            return
        op = op.wrapped or op
    if not isinstance(op, Graph):
        types = ["dead"] if results is None else ["dead" if each is None else str(type_of(each)) for each in results]
        name = node_name(op.location)
        place = Diagnostic("note", op.location, "", op).place
        label = f"{op.name} {_printable(name)}" if name else op.name
        print(f"{place}: {label} -> {', '.join(types) or '()'}", file=sys.stderr)
