"""Lifting takes different handles for different variables. This makes that true, or finds that it cannot."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tfx_opt.analysis.calls import CallGraph, call_arguments, invoked_functions, is_call
from tfx_opt.analysis.effects import only_reads
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, Resource, ResourceAliases, handles
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, READ
from tfx_opt.dialects.tf.transforms.lifting.local_edits import replace_loosely
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import Branch
from tfx_opt.rewrite.regions import captures_of, substitute


def unify_handles(root: Operation, aliases: ResourceAliases, calls: CallGraph) -> Resource | None:
    """Have a cluster or a function use one handle for each variable. Return one for which that is impossible."""
    ops = list(root.regions[0].walk())
    callees = calls.reachable_from([callee for op in ops for callee in invoked_functions(op, calls.symbols)])
    outer = handles(root.arguments if isinstance(root, Func) else captures_of(root.regions))
    opened = [
        op.result for op in [*ops, *[op for f in callees if f is not root for op in f.walk()]] if op.name == HANDLE
    ]
    holders: dict[Resource, list[Value]] = {}
    for handle in [*outer, *opened]:
        for resource in aliases.possible_resources(handle):
            holders.setdefault(resource, []).append(handle)
    replacements: dict[Value, Value] = {}
    for resource, (first, *others) in holders.items():
        if resource is UNKNOWN or not others or not _is_hazard([first, *others]):
            continue
        is_visible = first in outer or first.block is root.body
        for other in others:
            is_same = len(aliases.resources_of(first)) == 1 and aliases.resources_of(other) == aliases.resources_of(
                first
            )
            if not (is_same and is_visible and (other in outer or root.contains(other.op))):
                return resource
            replacements[other] = first
    if replacements:
        substitute(ops, replacements)
    return None


def repeated_arguments(op: Operation, functions: Sequence[Func]) -> dict[int, int]:
    """For each argument that is passed the same handle as an earlier one, that one, unless both are only read."""
    positions: dict[Value, list[int]] = {}
    for index, operand in enumerate(call_arguments(op)):
        positions.setdefault(operand, []).append(index)
    repeats: dict[int, int] = {}
    for first, *others in [positions[handle] for handle in handles(positions)]:
        if others and _is_hazard([function.arguments[index] for function in functions for index in (first, *others)]):
            repeats |= dict.fromkeys(others, first)
    return repeats


def merge_arguments(function: Func, repeats: dict[int, int]) -> None:
    """Use the earlier of each pair of arguments, except to return the later one."""
    end = function.body.terminator
    returned = list(end.operands)
    for later, earlier in repeats.items():
        replace_loosely(function.arguments[later], function.arguments[earlier])
    end.set_operands(returned)


def _is_hazard(group: Iterable[Value]) -> bool:
    """Whether lifting may move an access through one of these handles, and the variable may change."""
    users = [user for handle in group for user in handle.users if user.name != "func.return"]
    if any(handles(user.results) or is_call(user) or user.interface(Branch) for user in users):
        return True
    return any(user.name in (READ, ASSIGN) for user in users) and not all(map(only_reads, users))
