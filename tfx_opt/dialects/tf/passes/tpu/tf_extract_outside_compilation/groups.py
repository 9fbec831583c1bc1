"""Questions about a group of host ops: what it takes, what it gives, and where it ends."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import (
    OUTSIDE_COMPILATION,
    is_marked_for_host,
    runs_on_host,
)
from tfx_opt.dialects.tf.ops.xla import is_transferable
from tfx_opt.dialects.tf.shapes.refinement import can_be_refined
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.rewrite.outline import copy_into_function
from tfx_opt.text.printer import PrintOptions, print_op

Group = dict[Operation, None]
"""Host ops of one block, in order, that share one exchange with the device."""


def has_dynamic_results(op: Operation) -> bool:
    return any(map(can_be_refined, op.result_types))


def exports_dynamic_shapes(group: Group) -> bool:
    dynamic = [result for op in group for result in op.results if can_be_refined(result.type)]
    return any(not is_inside(user, group) for result in dynamic for user in result.users)


def needs_device_values(user: Operation) -> bool:
    return not runs_on_host(user) or has_dynamic_results(user)


def is_inside(op: Operation, group: Group) -> bool:
    return any(outer in group for outer in (op, *op.ancestors()))


def operands_from_outside(group: Group) -> list[Value]:
    ops = [nested for op in group for nested in op.walk(post_order=True)]
    inside = {op.block for op in ops if op not in group}
    return [value for op in ops for value in op.operands if value.op not in group and value.block not in inside]


def ends_group(op: Operation, group: Group) -> bool:
    """Whether `op` is a host op with no dynamic input, or a device op that waits for the group."""
    operands = [value for nested in op.walk() for value in nested.operands]
    if is_marked_for_host(op):
        return not any(can_be_refined(value.type) for value in operands)
    return any(value.op in group for value in operands)


def require_no_device_users(op: Operation, cluster: Operation) -> None:
    for value in op.results:
        for user in () if is_transferable(value.type) else value.users:
            if user is not cluster.body.last and not runs_on_host(user):
                message = f"runs on the device, but its operand of type '{value.type}' cannot be sent from the host"
                raise user.error(message).hint(f"mark it with '{OUTSIDE_COMPILATION}' too")


def shape_module(group: Group, inputs: Sequence[Value], outputs: Sequence[Value]) -> str:
    """The text of a function from the group's inputs to its outputs, from which XLA infers their shapes."""
    first = next(iter(group))
    sent = set(inputs)
    if unsent := [value for value in operands_from_outside(group) if value not in sent]:
        message = f"gives the device a dynamic shape that depends on a '{unsent[0].type}', which only the host has"
        raise first.error(message).hint("give its results static shapes, or mark their users for the host too")
    function = copy_into_function(list(group), "host_func", inputs, outputs, first.location)
    set_visibility(function, "public")
    module = Module.empty()
    module.body.append(function)
    return print_op(module, PrintOptions(debug_info=True))
