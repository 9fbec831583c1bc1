from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.canonical.declaring import producer
from tfx_opt.ir import I32, Operation, TensorType, Value
from tfx_opt.ir.types import broadcast_shapes
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_ADD, _SUBTRACT = "chlo.broadcast_add", "chlo.broadcast_subtract"
_RULES = RuleSet()


@function_pass("optimize-int-graph")
def optimize_int_graph(function: Func) -> None:
    """Combine the terms that are added to an `i32` product or convolution, such as its offset and its bias.

    `(product + a) - b` becomes `product + (a - b)`, where the second term can then be folded. The sums are `chlo`'s.
    """
    apply_rules(function, _RULES)


@_RULES(_ADD, _SUBTRACT)
def combine_terms(outer: Operation, build: Rewriter) -> Value | None:
    inner = outer.operands[0].defined_by(_ADD, _SUBTRACT)
    if inner is None or inner.result.use_count != 1 or outer.result.type.element is not I32:
        return None
    (product, first), second = inner.operands, outer.operands[1]
    if not (producer(product, "convolution") or producer(product, "dot_general")):
        return None
    if first.type.shape is None or second.type.shape is None or not all(map(_aligns_last_axes, (inner, outer))):
        return None
    if (shape := broadcast_shapes(first.type.shape, second.type.shape)) is None:
        return None
    term = build(_ADD if inner.name == outer.name else _SUBTRACT, first, second, type=TensorType(shape, I32))
    return build(inner.name, product, term, like=outer)


def _aligns_last_axes(op: Operation) -> bool:
    axes, rank = value_of(op, "broadcast_dimensions") or (), op.result.type.rank or 0
    return list(axes) == list(range(rank - len(axes), rank))
