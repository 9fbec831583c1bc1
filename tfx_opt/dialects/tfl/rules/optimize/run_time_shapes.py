"""Shapes that are worked out as the model runs, only to give a result the axes that an op can keep by itself."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tfl.rules.optimize.layers import DENSE
from tfx_opt.dialects.tfl.rules.optimize.operands import producer, static_shape
from tfx_opt.dialects.tfl.rules.optimize.replacements import rebuild
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()


@rules("tfl.reshape")
def keep_leading_axes(op: Operation, build: Builder) -> Value | None:
    """A `tensordot` flattens its input to rows, and gives the product that input's shape with another last size."""
    rows, shape = op.operands
    layer = rows.defined_by(DENSE)
    if not layer or len(layer.results) != 1 or rows.use_count != 1:
        return None
    weights = static_shape(layer.operands[1])
    if not weights or not (x := _measured(shape, last=weights[0])):
        return None
    if (x.type.shape or ())[-1] != weights[-1] or _unreshaped(x) is not _unreshaped(layer.operands[0]):
        return None
    return rebuild(build, layer, [x, *layer.operands[1:]], op.result.type, keep_num_dims=True)


def _measured(shape: Value, last: int) -> Value | None:
    """The tensor whose shape this is, but for the last size."""
    joined = producer(shape, "tfl.concatenation")
    if not joined or len(joined.operands) != 2 or constant_ints(joined.operands[1]) != [last]:
        return None
    leading = joined.operands[0].defined_by("tfl.gather")
    whole = leading.operands[0].defined_by("tfl.shape") if leading else None
    if not leading or not whole or not (rank := whole.operands[0].type.rank):
        return None
    return whole.operands[0] if constant_ints(leading.operands[1]) == list(range(rank - 1)) else None


def _unreshaped(value: Value) -> Value:
    while reshape := value.defined_by("tfl.reshape"):
        value = reshape.operands[0]
    return value
