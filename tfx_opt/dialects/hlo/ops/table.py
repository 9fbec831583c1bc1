"""Reads `ops.tsv`, which `scripts/generate_hlo_ops.py` writes.

The row of an `mhlo` op that has a twin in `stablehlo` holds only what differs.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from tfx_opt.dialects.hlo.ops.attributes import ResultAccuracy, ResultAccuracyMode, in_dialect
from tfx_opt.dialects.hlo.ops.constraints import attribute_constraint, type_constraint
from tfx_opt.ir import I32, Attribute, IntegerAttr, IntegerType, Operation, to_attribute
from tfx_opt.ir.op_table import OpTable, Row
from tfx_opt.ir.spec import NO_CONSTANT_FOLD, AttrSpec, OpSpec, RegionSpec

# The traits that only these dialects have.
ELEMENTWISE = "Elementwise"
BROADCASTING = "BroadcastingElementwise"
SAME_SHAPE = "SameOperandsAndResultShape"
COMPATIBLE_TYPES = "CompatibleOperandsAndResultType"
"""Its operands and results have one type, but for unknown sizes and the scales of quantized elements."""

TABLE = OpTable(None, __file__, type_constraint)


def short_name(op: Operation) -> str:
    """The op's name without its dialect, which twins share."""
    return op.name.partition(".")[2]


@cache
def facts_of(name: str) -> Row:
    """The op's row, with what it shares with its twin filled in; empty if there is none."""
    row = TABLE.facts_of(name)
    if "twin" not in row:
        return row
    twin = TABLE.facts_of(f"stablehlo.{name.partition('.')[2]}")
    return {**twin, **row, "attrs": twin.get("attrs", {}) | row.get("attrs", {})}


def make_spec(name: str) -> OpSpec:
    facts = facts_of(name)
    if not facts:
        return OpSpec(name, registered=False)
    dialect = name.partition(".")[0]
    regions = [RegionSpec(each.removesuffix("..."), variadic=each.endswith("...")) for each in facts.get("regions", ())]
    return OpSpec(
        name,
        operands=TABLE.ports(facts["in"]),
        results=TABLE.ports(facts["out"]),
        attributes=[_attribute(dialect, *item) for item in facts.get("attrs", {}).items()],
        regions=regions,
        terminator=f"{dialect}.return" if regions else None,
        traits=[*facts.get("traits", ()), *([] if facts.get("folds") else [NO_CONSTANT_FOLD])],
        result_name=_name_of_constant if name == "stablehlo.constant" else None,
        argument_names=_names_of_variables if name.endswith(".while") else None,
    )


def _attribute(dialect: str, name: str, facts: Row) -> AttrSpec:
    constraint = attribute_constraint(facts["kind"], dialect)
    default: Attribute | None = None
    if (value := facts.get("default")) is not None:
        if facts["kind"] == "#result_accuracy":
            default = in_dialect(ResultAccuracy(mode=ResultAccuracyMode(value)), dialect)
        elif constraint.cases:
            default = dict(constraint.cases)[value]
        else:
            default = IntegerAttr(value, I32) if facts["kind"] in ("i32", "api-version") else to_attribute(value)
    return AttrSpec(name, constraint, "optional" in facts, default)


def _name_of_constant(op: Operation) -> str:
    return "c" if isinstance(op.results[0].type.element, IntegerType) else "cst"


def _names_of_variables(op: Operation) -> Sequence[str]:
    return ["iterArg"] * max([len(block.arguments) for region in op.regions for block in region.blocks], default=0)
