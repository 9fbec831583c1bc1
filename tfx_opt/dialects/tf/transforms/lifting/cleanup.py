"""Prepares for lifting: afterwards no handle passes through an identity or comes out of control flow."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.calls import branches_of, call_arguments, invoked_functions
from tfx_opt.analysis.forwarding import passes_through
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import handles
from tfx_opt.dialects.tf.analysis.gradients import overrides_gradient
from tfx_opt.dialects.tf.ops.variables import ASSIGN
from tfx_opt.dialects.tf.transforms.lifting.local_edits import erase_unread_variables, replace_loosely
from tfx_opt.dialects.tf.transforms.lifting.ownership import Functions
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, drop_results
from tfx_opt.ir import Block, Operation, Value
from tfx_opt.ir.interfaces import Branch, Likeness, Loop

_ADVICE = "a variable can be lifted only if it is known which one each handle refers to, whichever way control flows"


class Cleaner:
    def __init__(self, functions: Functions) -> None:
        self._functions = functions
        self.cleaned: dict[Func, None] = {}

    def clean(self, root: Operation) -> None:
        """Clean up inside `root`, and in the functions that it runs."""
        if isinstance(root, Func):
            if root in self.cleaned:
                return
            self.cleaned[root] = None
        for op in root.walk(post_order=True):
            for region in op.regions:
                if len(region.blocks) != 1:
                    raise op.error("must have a body of one block for its resource ops to be lifted")
                _erase_passthroughs(region.entry)
                erase_unread_variables(region.entry)
            functions = invoked_functions(op, self._functions.symbols)
            if loop := op.interface(Loop):
                condition = (functions[0].regions if functions else loop.regions)[0]
                if any(inner.name == ASSIGN for inner in condition.walk()):
                    raise op.error("found resource write in loop condition.").hint("assign in the loop's body instead")
            for function in functions:
                self.clean(function)
            if handles(op.results):
                self._forward_handles(op)

    def _forward_handles(self, op: Operation) -> None:
        loop, branch = op.interface(Loop), op.interface(Branch)
        if loop and op.regions:
            _capture_loop_handles(op, *[region.entry for region in loop.regions])
        elif loop:
            _forward_arguments(op, branches_of(op, self._functions.symbols)[1:])
            for function in self._own_branches(op):
                function.update_type()
        elif branch and not op.regions:
            _forward_arguments(op, branches_of(op, self._functions.symbols))
            _drop_unused(op, self._own_branches(op))
        elif branch or op.name == CLUSTER:  # Nothing is lifted from a launch.
            _forward_captures(op)

    def _own_branches(self, op: Operation) -> list[Func]:
        owned = self._functions.own_branches(op)
        self.cleaned.update(dict.fromkeys(owned))
        return owned


def _is_passthrough(op: Operation) -> bool:
    return passes_through(op, Likeness.SAME_RESOURCE if handles(op.results) else Likeness.SAME_VALUE)


def _erase_passthroughs(block: Block) -> None:
    for op in block.ops:
        if _is_passthrough(op):
            stays = overrides_gradient(op)
            for result in handles(op.results) if stays else op.results:
                replace_loosely(result, op.operands[result.index])
            if not stays:
                op.erase()


def _origin(value: Value) -> Value:
    while value.op is not None and _is_passthrough(value.op):
        value = value.op.operands[value.index]
    return value


def _forward_arguments(op: Operation, functions: Sequence[Func]) -> None:
    for result in handles(op.results):
        positions = set()
        for function in functions:
            returned = function.body.terminator.operands[result.index]
            if returned.op is not None:
                problem = f"result #{result.index} not tied to function argument for branch @{function.symbol}"
                raise op.error(problem).hint(_ADVICE)
            positions.add(returned.index)
        position = positions.pop()
        if positions:
            problem = f"result #{result.index} is not tied to the same argument across all branches"
            raise op.plain_error(problem).hint(_ADVICE)
        if op.interface(Loop) and position != result.index:
            raise op.error(f"Result #{result.index} is tied to argument #{position}").hint(_ADVICE)
        replace_loosely(result, call_arguments(op)[position])


def _drop_unused(op: Operation, branches: Sequence[Func]) -> None:
    """Drop the unused results of a branch, and then the operands that no branch needs."""
    for branch in branches:
        branch.erase_results([result.index for result in op.results if not result.is_used])
    op.set_results([result for result in op.results if result.is_used])
    unused = {index for index in range(len(op.operands) - 1) if not any(f.arguments[index].is_used for f in branches)}
    for branch in branches:
        branch.erase_arguments(unused)
        branch.update_type()
    op.set_operands([operand for index, operand in enumerate(op.operands, -1) if index not in unused])


def _forward_captures(op: Operation) -> None:
    for result in handles(op.results):
        first, *others = [region.entry.terminator.operands[result.index] for region in op.regions]
        if any(_origin(other) is not _origin(first) for other in others):
            problem = f"Result #{result.index} not tied to the same capture across all regions"
            raise op.plain_error(problem).hint(_ADVICE)
        if not op.regions[0].defines(first):
            replace_loosely(result, first)
    drop_results(op, [result.index for result in op.results if not result.is_used])


def _capture_loop_handles(loop: Operation, condition: Block, body: Block) -> None:
    """Have the loop's regions use its handles directly, rather than as loop variables."""
    dropped = {result.index for result in handles(loop.results)}
    for index in sorted(dropped, reverse=True):
        operand = loop.operands[index]
        if _origin(body.terminator.operands[index]) not in (body.arguments[index], _origin(operand)):
            raise loop.error(f"Result #{index} is not tied to arg #{index} of the body").hint(_ADVICE)
        for value in (body.arguments[index], condition.arguments[index], loop.results[index]):
            replace_loosely(value, operand)
    for op in (loop, body.terminator):
        op.set_operands([operand for index, operand in enumerate(op.operands) if index not in dropped])
    # A condition may yield the loop variables too, after its verdict.
    end = condition.terminator
    end.set_operands([operand for index, operand in enumerate(end.operands, -1) if index not in dropped])
    condition.erase_arguments(dropped)
    body.erase_arguments(dropped)
    loop.set_results([result for result in loop.results if result.index not in dropped])
