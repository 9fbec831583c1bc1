from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_type import VariantType
from tfx_opt.dialects.tf.transforms.containers.flows import Flows, retype, settle
from tfx_opt.dialects.tf.transforms.loop_shapes import infer_with_loops
from tfx_opt.dialects.tfl.passes.lowering.tfl_lower_static_tensor_list.lowering import Lowering
from tfx_opt.dialects.tfl.passes.lowering.tfl_lower_static_tensor_list.planning import (
    EDITS,
    NEW_LISTS,
    Plan,
    Unsupported,
    is_list_op,
    plan_list,
)
from tfx_opt.ir import Builder, Diagnostic, DiagnosticError, Operation, Value
from tfx_opt.pipeline import module_pass


@module_pass("tfl-lower-static-tensor-list")
def lower_tensor_lists(
    module: Module,
    *,
    allow_tensorlist_pass_through: bool = False,
    default_to_single_batch: bool = False,
    enable_dynamic_update_slice: bool = False,
) -> None:
    """Replace each tensor list with one tensor, whose rows are its items.

    The items must be of one shape. Where that is known only in part, as with a dynamic batch size, the tensor
    takes it from the first item that is written; with `default-to-single-batch`, an unknown first dimension is 1.
    A list that cannot be lowered is an error, or stays with `allow-tensorlist-pass-through`.

    A write is two slices and a concatenation. With `enable-dynamic-update-slice` it is one
    `tf.XlaDynamicUpdateSlice`, if the items' shape is static.
    """
    if not any(map(is_list_op, module.walk())):
        return
    _separate_new_lists(module)
    while True:
        plans, errors = _plan_lists(module, default_to_single_batch)
        ready = [plan for plan in plans if plan.is_final] or plans
        _lower(module, ready, enable_dynamic_update_slice)
        if not ready or (len(ready) == len(plans) and not errors):
            break
        # What is read from these lists may be what is written to the others.
        infer_with_loops(module)
    if errors and not allow_tensorlist_pass_through:
        raise DiagnosticError(*errors)


def _lower(module: Operation, plans: list[Plan], updates_in_place: bool) -> None:
    plan_of = {op: plan for plan in plans for op in plan.ops}
    for plan in plans:
        retype(plan.flow, plan.type)
    lowering = Lowering(module, updates_in_place)
    for op in module.walk():
        if op in plan_of:
            lowering.replace(op, plan_of[op])
    for plan in plans:
        settle(plan.flow, plan.type)


def _separate_new_lists(module: Module) -> None:
    """After `cse`, lists with items of different shapes may start from one op."""
    for op in module.walk():
        if op.name in NEW_LISTS:
            for user, index in op.result.uses[:-1]:
                user.set_operand(index, Builder.before(op).insert(op.clone()).result)


def _plan_lists(module: Module, single_batch: bool) -> tuple[list[Plan], list[Diagnostic]]:
    ops, flows = list(filter(is_list_op, module.walk())), Flows(module)
    for op in ops:
        if op.name in EDITS:
            flows.join(op.operands[0], op.results[0])
    plans, errors = [], []
    for flow in flows.through([value for op in ops for value in _variants(op)]):
        try:
            plans.append(plan_list(flow, single_batch))
        except Unsupported as reason:
            error = reason.op.plain_error(f"cannot replace this tensor list with a tensor: {reason}")
            errors += error.hint("with -emit-select-tf-ops, tfx-convert leaves it to TensorFlow's kernels").diagnostics
    return plans, errors


def _variants(op: Operation) -> list[Value]:
    return [value for value in (*op.operands, *op.results) if isinstance(value.type.element, VariantType)]
