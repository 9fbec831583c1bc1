"""Identities would hide one op of a spot from the next."""

from __future__ import annotations

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.rewrite.rule_set import RuleSet

INNER_IDENTITIES = RuleSet()


@INNER_IDENTITIES("tf.Identity")
def drop_inner_identity(op: Operation, build: Builder) -> Value | None:
    """One that is returned stays, as it may name an output, and so does one with a mark, such as a sharding."""
    if any(user.spec.dialect != "tf" or TERMINATOR in user.spec.traits for user in op.users):
        return None
    if any(name.startswith("_") for name in op.attributes) or not is_effect_free(op):
        return None
    return op.operands[0] if can_take_type(op.result, op.operands[0].type) else None
