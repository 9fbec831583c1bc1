"""The ops of each dialect, grouped by what tfx-opt can do with them."""

from __future__ import annotations

from reference_pages.markdown import code_list, table
from tfx_opt.dialects.hlo.ops import table as hlo_table
from tfx_opt.dialects.hlo.shapes import rule_for
from tfx_opt.dialects.tf.ops import table as tf_table
from tfx_opt.dialects.tf.shapes.inference import has_shape_function
from tfx_opt.dialects.tfl import shapes as tfl_shapes
from tfx_opt.dialects.tfl.ops import table as tfl_table
from tfx_opt.ir.dialect import DIALECTS, defined_ops, spec_for
from tfx_opt.kernels import KERNELS
from tfx_opt.rewrite.registry import fold

INTRODUCTION = """\
# Ops

Ops are grouped by what they have.

| With | An op |
|---|---|
| A kernel | Runs, and [may fold](../internals/rewriting.md#constant-folding) if its operands are constants. |
| A shape function | Has its result types [inferred](../internals/shapes.md). |
| A fold | Can become a constant or an existing value by a rule of its own, as `x + 0` does. |

Calls, control flow and the structure of a graph run without a kernel.
"""
NOTHING = (False, False, False)
TABLES = {"tf": tf_table.TABLE, "tfl": tfl_table.TABLE}


def abilities(op: str) -> tuple[bool, bool, bool]:
    return op in KERNELS, has_shape(op), op in fold


def has_shape(op: str) -> bool:
    if op.startswith("tfl."):
        return tfl_shapes.shape_function(op) is not None
    return rule_for(op) is not None if hlo_table.facts_of(op) else has_shape_function(op)


def ops_of(dialect: str) -> list[str]:
    if dialect in TABLES:
        return TABLES[dialect].names()
    return [op for op in hlo_table.TABLE.names() if op.startswith(f"{dialect}.")] or defined_ops(dialect)


def short_list(ops: list[str]) -> str:
    return code_list(op.partition(".")[2] for op in ops)


def section(dialect: str, ops: list[str]) -> list[str]:
    groups: dict[tuple[bool, bool, bool], list[str]] = {}
    for op in ops:
        groups.setdefault(abilities(op), []).append(op)
    unknown = [op for op in groups.get(NOTHING, []) if not spec_for(op).registered]
    groups[NOTHING] = [op for op in groups.get(NOTHING, []) if op not in unknown]
    rows = [
        [*["yes" if has else "" for has in key], short_list(group)]
        for key, group in sorted(groups.items(), reverse=True)
        if group
    ]
    lines = [f"## {dialect}", "", *table(["Kernel", "Shape function", "Fold", "Ops"], rows)]
    if unknown:
        lines += [f"Of {len(unknown):,} more ops, only the name and whether they are stateful are known.", ""]
    for policy, words in {"NEVER": "is never folded", "WITHOUT_NANS": "folds only where there is no NaN"}.items():
        if found := [op for op in ops if (kernel := KERNELS.get(op)) and kernel.folds.name == policy]:
            lines += [f"The kernel of each of these {words}: {short_list(found)}.", ""]
    return lines


def page() -> list[str]:
    by_dialect = {name: sorted(ops_of(name)) for name in sorted(DIALECTS.names())}
    passed_through = [name for name, ops in by_dialect.items() if not ops and not DIALECTS.of(name)[-1].closed]
    by_dialect = {name: ops for name, ops in by_dialect.items() if ops}
    totals = [
        [f"[{name}](#{name})", f"{len(ops):,}", *[f"{sum(column):,}" for column in zip(*map(abilities, ops))]]
        for name, ops in by_dialect.items()
    ]
    lines = [INTRODUCTION, *table(["Dialect", "Ops", "Kernels", "Shape functions", "Folds"], totals)]
    lines += [f"These pass through in generic form, with nothing known of their ops: {code_list(passed_through)}.", ""]
    return lines + [line for name, ops in by_dialect.items() for line in section(name, ops)]
