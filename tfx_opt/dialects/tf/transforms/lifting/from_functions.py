"""Lifts the variables that a call, or control flow with functions, is passed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import handles
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ
from tfx_opt.dialects.tf.quirks import in_hash_order
from tfx_opt.dialects.tf.transforms.lifting.local_edits import replace_loosely, retype
from tfx_opt.dialects.tf.transforms.lifting.ownership import Functions
from tfx_opt.ir import Builder, Operation, SymbolRefAttr, Type, Value


class Usage(NamedTuple):
    """What functions do with a handle argument, besides returning it."""

    type: Type | None
    """The type of the variable's value. None if it is not used at all."""
    is_assigned: bool = False


Usages = Mapping[int, Usage]
"""By index, for the handle arguments that are only read and assigned."""


def usages_in(functions: Sequence[Func]) -> Usages:
    usages: dict[int, Usage] = {}
    for handle in handles(functions[0].arguments):
        found = [_usage_of(function.arguments[handle.index]) for function in functions]
        if None not in found:
            used = [usage for usage in found if usage and usage.type]
            assigning = [usage for usage in used if usage.is_assigned]
            usages[handle.index] = assigning[0] if assigning else used[-1] if used else Usage(None)
    return usages


def _usage_of(argument: Value) -> Usage | None:
    users = [user for user in argument.users if user.name != "func.return"]
    if any(user.name not in (READ, ASSIGN) or user.block is not argument.block for user in users):
        return None
    if not users:
        return Usage(None)
    first = reduce(lambda left, right: left if left.is_before(right) else right, users)
    type = (first.result if first.name == READ else first.operands[1]).type
    return Usage(type, any(user.name == ASSIGN for user in users))


def lift_from_loop(loop: Operation, condition: Func, body: Func, usages: Usages) -> None:
    end = body.body.terminator
    for index, value in _pass_values(body, usages).items():
        end.set_operand(index, value)
    _pass_values(condition, usages)
    changed = [index for index in usages if end.operands[index] is not body.arguments[index]]
    unused = _unused(usages)
    body.erase_results(unused)
    for function in (condition, body):
        function.erase_arguments(unused)
        function.update_type()
    updates = {index: loop.results[index] for index in changed}
    _set_results(loop, [result for result in loop.results if result.index not in unused], body)
    _read_and_assign_around(loop, usages, updates)


def lift_from_branches(op: Operation, branches: Sequence[Func], usages: Usages) -> None:
    assigned = [index for index in in_hash_order(usages) if usages[index].is_assigned]
    for branch in branches:
        final = _pass_values(branch, usages)
        branch.body.terminator.add_operands([final.get(index, branch.arguments[index]) for index in assigned])
        branch.erase_arguments(_unused(usages))
        branch.update_type()
    count = len(op.results)
    _set_results(op, op.results, branches[0])
    _read_and_assign_around(op, usages, dict(zip(assigned, op.results[count:])), first_argument=1)


class LiftedCallee(NamedTuple):
    """A copy of a function that takes the values of variables, and returns those that it assigns."""

    function: Func
    usages: Usages
    forwarded: Mapping[int, int]
    """For each handle that the original returns, the argument that it is."""
    assigned: Sequence[int]


def lift_callee(callee: Func, functions: Functions) -> LiftedCallee | None:
    returned = dict(enumerate(callee.body.terminator.operands))
    if any(handle.op is not None for handle in handles(returned.values())):
        raise callee.error("unsupported function call: resource return value does not alias an input.")
    usages = usages_in([callee])
    if not usages:
        return None
    forwarded = {index: value.index for index, value in returned.items() if is_resource(value.type)}
    copy = functions.copy(callee, "_resource_lifted")
    copy.erase_results(forwarded)
    final = _pass_values(copy, usages)
    copy.body.terminator.add_operands(final.values())
    copy.erase_arguments(_unused(usages))
    copy.update_type()
    return LiftedCallee(copy, usages, forwarded, list(final))


def call_lifted(call: Operation, lifted: LiftedCallee) -> None:
    for result, argument in lifted.forwarded.items():
        replace_loosely(call.results[result], call.operands[argument])
    kept = [result for result in call.results if result.index not in lifted.forwarded]
    call.set_attr("f", SymbolRefAttr(lifted.function.symbol))
    _set_results(call, kept, lifted.function)
    _read_and_assign_around(call, lifted.usages, dict(zip(lifted.assigned, call.results[len(kept) :])))


def _unused(usages: Usages) -> set[int]:
    return {index for index, usage in usages.items() if usage.type is None}


def _pass_values(function: Func, usages: Usages) -> dict[int, Value]:
    """Make handle arguments values. Return what is assigned to each, in the order of the assignments."""
    lifted: dict[Value, Type] = {function.arguments[index]: use.type for index, use in usages.items() if use.type}
    accesses = [op for op in function.body.ops if op.name in (READ, ASSIGN) and op.operands[0] in lifted]
    for argument, type in lifted.items():
        argument.set_type(type)
    final = {}
    for op in accesses:
        if op.name == READ:
            replace_loosely(op.result, op.operands[0])
        else:
            final[op.operands[0].index] = op.operands[1]
        op.erase()
    return final


def _set_results(op: Operation, kept: Sequence[Value], function: Func) -> None:
    """Give `op` the result types of `function`, with new results after the `kept` ones."""
    types = function.type.results
    for result, type in zip(kept, types):
        retype(result, type)
    op.set_results([*kept, *types[len(kept) :]])


def _read_and_assign_around(
    op: Operation, usages: Usages, updates: Mapping[int, Value], first_argument: int = 0
) -> None:
    unused = _unused(usages)
    kept = [index for index in range(-first_argument, len(op.operands) - first_argument) if index not in unused]
    op.set_operands([op.operands[index + first_argument] for index in kept])
    arguments = {position: index for position, index in enumerate(kept) if index in usages}
    for position in in_hash_order(arguments):
        index, handle = arguments[position], op.operands[position]
        op.set_operand(position, Builder.before(op)(READ, handle, type=usages[index].type))
        if index in updates:
            Builder.after(op).op(ASSIGN, [handle, updates[index]])
