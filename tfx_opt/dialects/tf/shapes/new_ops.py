"""The element types of an op that is being built, which shape functions take as given."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.table import derived_attributes, facts_of
from tfx_opt.dialects.tf.ops.tf_type import STRING, drop_ref
from tfx_opt.ir import F32, I32, I64, Operation, TensorType, Type
from tfx_opt.ir.types import UNINFERRED

_FIXED = {"i32": I32, "i64": I64, "f32": F32, "string": STRING}


def with_elements(op: Operation) -> list[Type]:
    """The result types, where each that is `UNINFERRED` has the element type that the op must give it, if any."""
    return [_required_type(op, result.index) if result.type is UNINFERRED else result.type for result in op.results]


def _required_type(op: Operation, index: int) -> Type:
    facts = facts_of(op.name)
    if len(facts.get("out", ())) != len(op.results):
        return UNINFERRED
    allowed = facts["out"][index][1]
    if allowed in _FIXED:
        return TensorType(None, _FIXED[allowed])
    if any(rule.startswith("ResultType") and at == index for rule, at in derived_attributes(op.name).values()):
        return UNINFERRED  # It is an attribute of the node, as a Cast's is, and so the builder's choice.
    # Any other type is that of an operand, and ports of one type allow the same.
    groups = [group for port, group in zip(facts["in"], op.operand_groups()) if port[1] == allowed]
    elements = {drop_ref(value.type).element for group in groups for value in group}
    return TensorType(None, elements.pop()) if len(elements) == 1 else UNINFERRED
