"""The canonical forms of `tfl.while` and `tfl.if`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of, small_ints
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tfl.effects import must_run
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.loops import drop_variables
from tfx_opt.rewrite.regions import drop_results
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter, can_replace


@canonical("tfl.while", "tfl.if")
def erase_unused_control_flow(op: Operation, build: Rewriter) -> bool:
    if op.is_used or must_run(op):
        return False
    build.erase(op)
    return True


@canonical("tfl.while")
def capture_unchanged_variables(op: Operation, build: Rewriter) -> bool:
    """A variable that never changes is its first value. A handle stays a variable, which shows what the loop uses."""
    condition, body = [region.entry for region in op.regions]
    changed = False
    for first, argument, following in zip(op.operands, body.arguments, body.terminator.operands):
        if following in (argument, first) and not is_resource(first.type):
            for copy in (condition.arguments[argument.index], argument, op.results[argument.index]):
                if copy.is_used and can_replace(copy, first.type):
                    build.replace_uses(copy, first)
                    changed = True
    return changed


@canonical("tfl.while")
def drop_unused_variables(op: Operation, build: Rewriter) -> bool:
    condition, body = [region.entry for region in op.regions]
    copies = zip(op.results, condition.arguments, body.arguments)
    unused = [three[0].index for three in copies if not any(copy.is_used for copy in three)]
    if not unused:
        return False
    released = [holder.operands[index] for holder in (op, body.terminator) for index in unused]
    drop_variables(op, set(unused))
    build.released(op, released)
    build.changed(op)
    return True


@canonical("tfl.if")
def inline_known_branch(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    flags = small_ints(constant_of(op.operands[0]), most=1)
    if not flags:
        return None
    branch = op.regions[0 if flags[0] else 1].entry
    if not all(can_replace(result, value.type) for result, value in zip(op.results, branch.terminator.operands)):
        return None
    return build.inline(branch, op)


@canonical("tfl.if")
def drop_unused_results(op: Operation, build: Rewriter) -> bool:
    unused = [result.index for result in op.results if not result.is_used]
    if not unused:
        return False
    released = [region.entry.terminator.operands[index] for region in op.regions for index in unused]
    drop_results(op, set(unused))
    build.released(op, released)
    build.changed(op)
    return True
