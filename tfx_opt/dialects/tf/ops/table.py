"""Reads `ops.tsv`, which `scripts/generate_tf_ops.py` writes.

An op that TensorFlow's dialect models has its full signature there. For the other ops of
TensorFlow's registry, the table says only whether they are stateful.
"""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.tf.ops.constraints import attribute_constraint, type_constraint
from tfx_opt.ir import I32, DenseArrayAttr, to_attribute
from tfx_opt.ir.constraints import SEGMENT_SIZES_ATTR
from tfx_opt.ir.op_table import OpTable, effects_in
from tfx_opt.ir.spec import (
    ASSUMED_PURE,
    CANNOT_DUPLICATE,
    FEED,
    INVOLUTION,
    NO_CONSTANT_FOLD,
    OPERAND_SEGMENTS,
    RESULT_SEGMENTS,
    SIZED_OPERANDS,
    SIZED_RESULTS,
    AttrSpec,
    OpSpec,
    RegionSpec,
)

_REGIONS = {
    "tf.CaseRegion": [RegionSpec("branches", variadic=True)],
    "tf.IfRegion": [RegionSpec("then_branch"), RegionSpec("else_branch")],
    "tf.WhileRegion": [RegionSpec("cond"), RegionSpec("body")],
    "tf.GeneratorDatasetRegion": [RegionSpec("init"), RegionSpec("next"), RegionSpec("finalize")],
}

_ADDED_TRAITS = {
    "tf.Placeholder": {FEED},
    "tf.PlaceholderV2": {FEED},
    # TensorFlow's dialect takes this op for an identity, but a value that is fed to it replaces its operand.
    "tf.PlaceholderWithDefault": {FEED, NO_CONSTANT_FOLD, CANNOT_DUPLICATE},
    "tf.LegacyCall": {ASSUMED_PURE},
    "tf.PartitionedCall": {ASSUMED_PURE},
}
_DROPPED_TRAITS = {"tf.Reciprocal": {INVOLUTION}}  # It undoes itself only on floats, so it has a fold of its own.


TABLE = OpTable("tf", __file__, type_constraint)
facts_of = TABLE.facts_of


def derived_attributes(name: str) -> dict[str, tuple[str, int | None]]:
    """How each attribute that the IR leaves out follows from the op: `"T": ("OperandType", 0)`."""
    return {attribute: (rule, index) for attribute, (rule, index) in facts_of(name).get("derived", {}).items()}


def make_spec(name: str) -> OpSpec:
    facts = facts_of(name)
    traits = {*facts.get("traits", ()), *_ADDED_TRAITS.get(name, ())} - _DROPPED_TRAITS.get(name, set())
    if "in" not in facts:
        return OpSpec(name, traits=traits, registered=False)
    attributes = [_attribute(*item) for item in facts.get("attrs", {}).items()]
    for trait, sizes, ports in ((SIZED_OPERANDS, OPERAND_SEGMENTS, "in"), (SIZED_RESULTS, RESULT_SEGMENTS, "out")):
        if trait in traits:
            zeros = DenseArrayAttr(I32, (0,) * len(facts[ports]))
            attributes.append(AttrSpec(sizes, SEGMENT_SIZES_ATTR, default=zeros))
    return OpSpec(
        name,
        operands=TABLE.ports(facts["in"]),
        results=TABLE.ports(facts["out"]),
        attributes=attributes,
        regions=_REGIONS.get(name, ()),
        terminator="tf.Yield" if name in _REGIONS else None,
        parents=list(_REGIONS) if name == "tf.Yield" else (),
        traits=traits,
        effects=effects_in(facts.get("effects", "")),
        result_name=(lambda _: "cst") if name == "tf.Const" else None,
    )


def _attribute(name: str, facts: dict[str, Any]) -> AttrSpec:
    constraint = attribute_constraint(facts["kind"], facts.get("min"), facts.get("of", ()))
    default = to_attribute(facts["default"]) if "default" in facts else None
    return AttrSpec(name, constraint, "optional" in facts, default)
