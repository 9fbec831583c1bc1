from __future__ import annotations

from functools import partial

from tfx_opt.analysis.callee_effects import hidden_change
from tfx_opt.analysis.effects import is_effect_free, may_have_side_effects, only_reads
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.symbols import references_of
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.loops import hoist_invariants, loops_in

Variable = tuple[str, str]
"""A container and a shared name. Two handles with the same ones may be the same variable, whatever their devices."""


@function_pass("tf-hoist-loop-invariant")
def hoist_loop_invariants(function: Func) -> None:
    """Move invariant ops out of the body of a `tf.WhileRegion`, with the reads of variables that never change.

    A variable counts as unchanging if the function only reads it. Reads stay in a loop that calls a
    stateful function, or that writes through a handle of unknown origin. A function with a resource
    argument, which might be any variable, is left alone.
    """
    if any(is_resource(argument.type) for argument in function.arguments):
        return
    loops = loops_in(function)
    unchanging = _unchanging_variables(function) if loops else set()
    for loop in loops:
        is_opaque = bool(unchanging) and any(map(_may_write_any_variable, loop.op.walk()))
        hoist_invariants(loop, partial(_can_hoist, set() if is_opaque else unchanging))


def _can_hoist(unchanging: set[Variable | None], op: Operation) -> bool:
    if op.name == "tf.ReadVariableOp":
        return _variable(op.operands[0]) in unchanging
    return op.spec.registered and is_effect_free(op)


def _variable(handle: Value) -> Variable | None:
    op = handle.defined_by("tf.VarHandleOp")
    return (op.get_str("container") or "", op.get_str("shared_name") or "") if op else None


def _unchanging_variables(function: Func) -> set[Variable | None]:
    handles = [op.result for op in function.walk("tf.VarHandleOp")]
    # A user that is free of effects, such as an Identity, may pass the handle on to one that writes.
    changing = [h for h in handles if any(is_effect_free(user) or not only_reads(user) for user in h.users)]
    return set(map(_variable, handles)) - set(map(_variable, changing))


def _may_write_any_variable(op: Operation) -> bool:
    if references_of(op):
        return may_have_side_effects(op) or hidden_change(op) is not None
    unknown = [value for value in op.operands if is_resource(value.type) and _variable(value) is None]
    return bool(unknown) and not op.regions and not only_reads(op)
