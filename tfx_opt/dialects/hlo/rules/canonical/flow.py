"""Tuples that are taken apart again, branches whose choice is known, and values that a loop carries for nothing."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.canonical.declaring import producer, simplifies
from tfx_opt.ir import Block, Operation, Value
from tfx_opt.rewrite.loops import drop_variables
from tfx_opt.rewrite.regions import drop_results
from tfx_opt.rewrite.worklist import Rewriter

_MOST_FOLLOWED = 16
"""A loop is looked at again after each change inside it, so the search for a variable's users must be short."""


@simplifies("get_tuple_element")
def member_of_new_tuple(op: Operation, build: Rewriter) -> list[Value] | None:
    whole = producer(op.operands[0], "tuple")
    member = whole and whole.operands[value_of(op, "index")]
    return [member] if member and member.type is op.result.type else None


@simplifies("tuple")
def tuple_of_own_members(op: Operation, build: Rewriter) -> Value | None:
    getters = [producer(member, "get_tuple_element") for member in op.operands]
    whole = getters[0].operands[0] if getters and getters[0] else None
    is_same = all(
        getter and getter.operands[0] is whole and value_of(getter, "index") == index
        for index, getter in enumerate(getters)
    )
    return whole if whole and is_same and whole.type is op.result.type else None


@simplifies("if case")
def inline_chosen_branch(op: Operation, build: Rewriter) -> list[Value] | None:
    if not (known := constant_ints(op.operands[0])):
        return None
    index = int(not known[0]) if short_name(op) == "if" else known[0]
    branch = op.regions[index if 0 <= index < len(op.regions) else -1].entry
    return build.inline(branch, op) if branch.terminator.operand_types == op.result_types else None


@simplifies("if case")
def drop_unused_results(op: Operation, build: Rewriter) -> bool:
    unused = {result.index for result in op.results if not result.is_used}
    if not unused or len(unused) == len(op.results):
        return False
    dropped = [region.entry.terminator.operands[index] for region in op.regions for index in sorted(unused)]
    drop_results(op, unused)
    build.released(op, dropped)
    return True


@simplifies("while")
def drop_unchanging_variables(op: Operation, build: Rewriter) -> bool:
    """The regions may use the initial value from outside."""
    condition, body = [region.entry for region in op.regions]
    unchanging = set()
    for index, (initial, last) in enumerate(zip(op.operands, body.terminator.operands)):
        copies = body.arguments[index], condition.arguments[index], op.results[index]
        if last in (copies[0], initial) and all(copy.type is initial.type for copy in copies):
            unchanging.add(index)
            for copy in copies:
                build.replace_uses(copy, initial)
    return _drop(op, unchanging, build)


@simplifies("while")
def drop_dead_variables(op: Operation, build: Rewriter) -> bool:
    """One that only serves to compute its own next value. TensorFlow keeps those in `mhlo`."""
    condition, body = [region.entry for region in op.regions]
    if op.spec.dialect == "mhlo":
        return False
    dead = set()
    for index, argument in enumerate(body.arguments):
        is_seen = op.results[index].is_used or condition.arguments[index].is_used
        if not is_seen and (users := _ops_that_only_update(argument, body)) is not None:
            dead.add(index)
            last = body.terminator.operands[index]
            body.terminator.set_operand(index, op.operands[index])
            build.released(op, [last])
            while unused := [user for user in users if user.block is not None and not user.is_used]:
                for user in unused:
                    build.erase(user)
    return _drop(op, dead, build)


def _ops_that_only_update(variable: Value, body: Block) -> list[Operation] | None:
    found: list[Operation] = []
    pending = [variable]
    while pending:
        for user, position in pending.pop().uses:
            if user in found or (user is body.terminator and position == variable.index):
                continue
            if user.block is not body or user.regions or not is_dead_if_unused(user) or len(found) == _MOST_FOLLOWED:
                return None
            found.append(user)
            pending += user.results
    return found


def _drop(loop: Operation, indices: set[int], build: Rewriter) -> bool:
    if indices:
        dropped = [loop.operands[index] for index in sorted(indices)]
        drop_variables(loop, indices)
        build.released(loop, dropped)
        build.changed(loop)
    return bool(indices)
