"""Reads `ops.tsv`, which `scripts/generate_tfl_ops.py` writes."""

from __future__ import annotations

from tfx_opt.dialects.tfl.ops.constraints import ATTRIBUTE_KINDS, type_constraint
from tfx_opt.ir import I32, Attribute, IntegerAttr, to_attribute
from tfx_opt.ir.op_table import OpTable, Row
from tfx_opt.ir.spec import AttrSpec, OpSpec, RegionSpec

YIELD = "tfl.yield"
SAME_SCALE = "SameScale"
"""The op's quantized operands and results have one scale and zero point."""
SAME_SCALE_BUT_UINT8 = "SameScaleButUint8"

TABLE = OpTable("tfl", __file__, type_constraint)
facts_of = TABLE.facts_of

_UNUSUAL_REGIONS = {
    "tfl.lstm": RegionSpec("internal", single_block=False),  # It is empty but while the op is being calibrated.
    "tfl.poly_call": RegionSpec("calls", variadic=True),
}


def stateful_operands(name: str) -> list[int]:
    """The positions of the operands that the op overwrites, and finds so when it next runs."""
    return [index for index, (_, types) in enumerate(facts_of(name).get("in", ())) if types == "state"]


def make_spec(name: str) -> OpSpec:
    facts = facts_of(name)
    if not facts:
        return OpSpec(name, registered=False)
    regions = [_UNUSUAL_REGIONS.get(name) or RegionSpec(region) for region in facts.get("regions", ())]
    return OpSpec(
        name,
        operands=TABLE.ports(facts["in"]),
        results=TABLE.ports(facts["out"]),
        attributes=[_attribute(*item) for item in facts.get("attrs", {}).items()],
        regions=regions,
        terminator=YIELD if regions and name != "tfl.lstm" else None,
        parents=["func.func"] if name == "tfl.control_node" else (),
        traits=facts.get("traits", ()),
    )


def _attribute(name: str, facts: Row) -> AttrSpec:
    constraint = ATTRIBUTE_KINDS[facts["kind"]]
    default: Attribute | None = None
    if "default" in facts:
        value = facts["default"]
        if constraint.cases:
            default = dict(constraint.cases)[value]
        else:
            default = IntegerAttr(value, I32) if constraint.type is I32 else to_attribute(value)
    return AttrSpec(name, constraint, "optional" in facts, default)
