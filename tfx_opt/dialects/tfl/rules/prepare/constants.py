"""Constants: they become `arith.constant`s, and weights are transposed with no copy left behind."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.arith import ARITH
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

CONSTANTS = RuleSet()


@CONSTANTS("tf.Const")
def to_standard_constant(op: Operation, build: Rewriter) -> bool:
    value = op.attributes["value"]
    name = ARITH.constant_op(value, op.result.type)
    if name is None:
        return False
    build.replace_uses(op.result, build(name, like=op, value=value))
    free_if_unused(build, op.result)
    return True


def transposed_weights(build: Builder, weights: Value, order: Sequence[int]) -> Value | None:
    """The transpose of a dense constant, however large. None for any other value."""
    constant = constant_of(weights)
    if not isinstance(constant, DenseElementsAttr) or constant.type.rank != len(order):
        return None
    from tfx_opt.numerics.constants import to_array, to_constant  # Loads numpy.

    moved = to_constant(to_array(constant).transpose(order), constant.type.element)
    return build("tf.Const", type=moved.type, value=moved)


def free_if_unused(build: Rewriter, value: Value) -> None:
    """Erase a constant now. Its op must let go of the bytes, as the worklist and a cycle keep the op itself alive."""
    if value.op is not None and not value.is_used and constant_of(value) is not None:
        build.erase(value.op)
        value.op.remove_attr("value")
