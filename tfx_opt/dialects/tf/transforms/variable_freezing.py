"""Replaces with constants the variables that a module opens by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible, subtypes_of
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ
from tfx_opt.dialects.tf.transforms.freezing import erase_handles, freeze_handles
from tfx_opt.dialects.tf.transforms.initializers import restore_initializer
from tfx_opt.dialects.tf.transforms.variable_values import VariableValues, handles_by_name
from tfx_opt.ir import Builder, ElementsAttr, Operation, Value, erase_all


def freeze_variables(module: Operation, values: VariableValues) -> None:
    """Replace with constants the variables that have a value, and that only the `restore_op` initializer assigns."""
    flow, restoring = HandleFlow(module), restore_initializer(module)
    early = set(flow.calls.reachable_from([restoring] if restoring else []))
    held: dict[Value, ElementsAttr] = {}
    assignments: list[Operation] = []
    handles = handles_by_name(module)
    for group, names in _groups(flow, handles):
        opened = {handle.result: values.get(name) for name in names for handle in handles[name]}
        writers = flow.writers(group)
        reads = [op for value in group for op in flow.consumers(value) if op.name != ASSIGN]
        is_only_restored = all(op.name == ASSIGN and op.parent is restoring for op in writers)
        if (
            None in opened.values()
            or not is_only_restored
            or (writers and any(read.enclosing(Func) in early for read in reads))
            or any(flow.has_outside_source(value) for value in group if value not in opened)
            or any(len(subtypes_of(value.type)) > 1 for value in group)
            or len({value.type.element for value in opened.values() if value}) != 1
        ):
            continue
        assignments += writers
        held.update({handle: value for handle, value in opened.items() if value})
    sources = {assignment.operands[1].defined_by("tf.Const"): None for assignment in assignments}
    erase_all(assignments)
    erase_all(source for source in sources if source is not None and not source.is_used)
    _freeze(module, held)


def _groups(flow: HandleFlow, handles: Mapping[str, Sequence[Operation]]) -> list[tuple[list[Value], list[str]]]:
    """The values that are frozen together or not at all, with the names of their variables."""
    names = {handle.result: name for name, ops in handles.items() for handle in ops}
    groups, seen = [], set[Value]()
    for start in names:
        group: list[Value] = []
        found: dict[str, None] = {}
        pending = [start]
        while pending:
            connected = [] if (value := pending.pop()) in seen else flow.connected_to(value)
            seen.update(connected)
            group += connected
            for name in [names[each] for each in connected if each in names]:
                if name not in found:
                    found[name] = None
                    pending += [handle.result for handle in handles[name]]
        if group:
            groups.append((group, list(found)))
    return groups


def _freeze(module: Operation, held: Mapping[Value, ElementsAttr]) -> None:
    """Where a handle may be one of several variables, their values are passed in its place."""
    flow = HandleFlow(module)
    single: dict[Value, ElementsAttr] = {}
    mixed: dict[Value, list[ElementsAttr]] = {}
    for handle in held:
        if handle not in single and handle not in mixed:
            group = flow.connected_to(handle)
            contents = list({held[value]: None for value in group if value in held})
            for read in [op for value in group for op in flow.consumers(value) if op.name == READ]:
                if len(contents) == 1 and not are_cast_compatible(read.result.type, contents[0].type):
                    raise read.error(f"reads a '{read.result.type}', but its variable holds a '{contents[0].type}'")
            if len(contents) == 1:
                single.update(dict.fromkeys(group, contents[0]))
            else:
                mixed.update(dict.fromkeys(group, contents))
    erase_handles(flow, single)
    if mixed:
        freeze_handles(HandleFlow(module), mixed)
    for handle, value in held.items():
        if handle in mixed and (op := handle.op) is not None:
            op.replace_with([Builder.before(op)("tf.Const", like=op, value=value)])
