from __future__ import annotations

from collections.abc import Hashable, Iterable

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.necessity import is_needed_only_for_results
from tfx_opt.dialects.tf.analysis.references import reads_reference
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.ir import Block, Operation, Value
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.spec import CONSTANT, FEED
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.loops import drop_dead_variables
from tfx_opt.rewrite.regions import drop_results

_LOOP = "tf.WhileRegion"
_CONTROL_FLOW = (_LOOP, "tf.IfRegion", "tf.CaseRegion")
_BY_POSITION = ("_read_only_resource_inputs", "_num_original_outputs", "_output_shapes")
"""Hints that count operands or results, which change here and when the regions become functions."""


@function_pass("tf-trim-control-flow")
def trim_control_flow(function: Func) -> None:
    """Remove what branches and loops in region form compute or carry for nothing.

    A loop variable that never changes becomes its first value, two that always agree become one, and one that no
    result, condition or effect depends on goes. So do a branch's unused results, and a whole branch or loop that
    has no used results and no effects. One that has no effects inside is marked as stateless.
    """
    inside_out = [op for op in function.walk(post_order=True) if op.name in _CONTROL_FLOW]
    with avoiding_hazards():
        for op in inside_out:
            op.remove_attr(*_BY_POSITION)
            if _is_plain_loop(op):
                _capture_invariants(op)
                _merge_equal_variables(op)
                drop_dead_variables(op, _must_run)
        # What an outer op drops, the inner ones need not compute.
        for op in reversed(inside_out):
            if op.block is not None:
                _drop_unused(op)


def _drop_unused(op: Operation) -> None:
    if not op.is_used and not _must_run(op):
        op.erase()
        return
    if _is_plain_loop(op):
        drop_dead_variables(op, _must_run)
    elif op.name != _LOOP and (unused := {result.index for result in op.results if not result.is_used}):
        drop_results(op, unused)
    if all(is_effect_free(each) or _only_holds_ops(each) for each in op.walk()):
        op.set_attr("is_stateless", True)


def _only_holds_ops(op: Operation) -> bool:
    return op.name in (*_CONTROL_FLOW, "tf.Yield") and not reads_reference(op)


def _must_run(op: Operation) -> bool:
    return not all(_only_holds_ops(each) or is_needed_only_for_results(each) for each in op.walk())


def _blocks(loop: Operation) -> tuple[Block, Block]:
    return loop.regions[0].entry, loop.regions[1].entry


def _is_plain_loop(op: Operation) -> bool:
    """Whether the condition gives only its flag, and no operand is a reference, which is read as the loop starts."""
    return op.name == _LOOP and len(_blocks(op)[0].terminator.operands) == 1 and not reads_reference(op)


def _copies(loop: Operation, index: int) -> tuple[Value, Value, Value]:
    """A variable as the condition, the body and the loop's users see it."""
    condition, body = _blocks(loop)
    return condition.arguments[index], body.arguments[index], loop.results[index]


def _substitute(pairs: Iterable[tuple[Value, Value]]) -> None:
    for old, new in pairs:
        if can_take_type(old, new.type):
            old.replace_uses(new)


def _capture_invariants(loop: Operation) -> None:
    body = _blocks(loop)[1]
    for first, argument, following in zip(loop.operands, body.arguments, body.terminator.operands):
        if following in (argument, first):
            _substitute((copy, first) for copy in _copies(loop, argument.index))


def _merge_equal_variables(loop: Operation) -> None:
    """They start alike and take the same step, as the two counters of a TensorFlow loop do."""
    body = _blocks(loop)[1]
    earliest: dict[Hashable, int] = {}
    for index, following in enumerate(body.terminator.operands):
        step = following.op
        if step is None or step.regions or not is_effect_free(step) or step.spec.traits & {FEED, CONSTANT}:
            continue
        operands = tuple([None if value is body.arguments[index] else value for value in step.operands])
        update = (step.name, frozenset(step.attributes.items()), operands, following.index, following.type)
        if (twin := earliest.setdefault((loop.operands[index], update), index)) != index:
            _substitute(zip(_copies(loop, index), _copies(loop, twin)))
