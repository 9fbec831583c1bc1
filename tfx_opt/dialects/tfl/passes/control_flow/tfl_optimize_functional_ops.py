from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.callee_effects import state_change_in
from tfx_opt.analysis.calls import CallGraph, branches_of, call_arguments, callee_of
from tfx_opt.analysis.constants import constant_of, small_ints
from tfx_opt.analysis.effects import can_duplicate
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.inlining import can_inline
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter, can_replace

_CALLS = ("tf.PartitionedCall", "tf.StatefulPartitionedCall")


@module_pass("tfl-optimize-functional-ops")
def optimize_functional_ops(module: Module) -> None:
    """Replace a `tf.If` whose condition is constant with the ops of that branch, and erase one that does nothing.

    The call that `canonicalize` makes of such a branch is inlined too. `symbol-dce` removes the functions.
    """
    if not any(op.name in ("tf.If", *_CALLS) for op in module.walk()):
        return
    graph = CallGraph(module)
    recursive = set(graph.recursive_functions())
    rules = RuleSet()

    @rules("tf.If")
    def erase_unused_branch(op: Operation, build: Rewriter) -> bool:
        if op.is_used or (not op.get_flag("is_stateless") and state_change_in(op)):
            return False
        build.erase(op)
        return True

    @rules("tf.If")
    def inline_known_function(op: Operation, build: Rewriter) -> Sequence[Value] | None:
        condition = op.operands[0]
        flags = small_ints(constant_of(condition), most=1)
        if not flags or condition.type.shape != ():
            return None
        function = branches_of(op, graph.symbols)[0 if flags[0] else 1]
        if function in recursive or not _can_copy(function, is_last_use=graph.use_count(function) == 1):
            return None
        return _inline(function, op, build)

    @rules(*_CALLS)
    def inline_call(op: Operation, build: Rewriter) -> Sequence[Value] | None:
        function = callee_of(op, graph.symbols)
        if function is None or function in recursive or len(function.regions[0].blocks) != 1:
            return None
        return _inline(function, op, build) if can_inline(op, function, copy=graph.use_count(function) > 1) else None

    apply_rules(module, rules)


def _can_copy(function: Func, is_last_use: bool) -> bool:
    body = function.regions[0]
    return len(body.blocks) == 1 and (is_last_use or all(map(can_duplicate, body.walk())))


def _inline(function: Func, user: Operation, build: Rewriter) -> list[Value]:
    given = zip(function.arguments, call_arguments(user))
    copies: dict[Value, Value] = {argument: _in_place_of(argument, value, build) for argument, value in given}
    for op in function.body.without_terminator():
        build.insert(op.clone(copies))
    returned = zip(user.results, function.body.terminator.operands)
    return [_in_place_of(result, copies[value], build) for result, value in returned]


def _in_place_of(old: Value, new: Value, build: Builder) -> Value:
    return new if can_replace(old, new.type) else build("tfl.cast", new, type=old.type)
