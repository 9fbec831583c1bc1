"""Moves what is the same in every call of a signature to a function that runs once."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from itertools import count

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.analysis.effects import is_speculatable
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, READ, variable_name
from tfx_opt.dialects.tfrt.fallback.ops import SET_RESOURCES
from tfx_opt.ir import AttributeLike, Builder, Operation, Value, erase_all
from tfx_opt.ir.spec import CONSTANT, NO_CONSTANT_FOLD
from tfx_opt.ir.symbols import references_of


def hoist_invariants(module: Operation, signatures: Sequence[Func], initializers: Collection[Func]) -> None:
    calls = CallGraph(module)
    fixed, indices = _fixed_variables(calls, initializers), count()
    setter = Func.build(SET_RESOURCES, (), (), private=False, location=module.location)
    for function in signatures:
        if function.is_declaration or calls.use_count(function):  # An initializer might run it.
            continue
        invariant = _invariant_ops(function, fixed)
        moved = [op for op in invariant if CONSTANT not in op.spec.traits]
        kept = [value for op in moved for value in op.results if any(user not in invariant for user in value.users)]
        if kept:
            _hoist(invariant, {value: next(indices) for value in kept}, function, Builder(setter.body))
            erase_all(moved)
            erase_all([op for op in invariant if op.block is not None and not op.is_used])
    if setter.body.first is not None:
        Builder(setter.body, location=module.location).op("func.return")
        module.body.insert(setter, module.body.first)


def _name(handle: Operation) -> Hashable:
    """Without its device, of which there are many spellings. None for a variable that is new each time."""
    name = variable_name(handle)
    return name and name[:2]


def _fixed_variables(calls: CallGraph, initializers: Collection[Func]) -> set[Hashable]:
    """Those that are only read, but for assignments in functions that nothing but initializers run."""
    run_later = set(
        calls.reachable_from([each for each in calls.functions if each.is_public and each not in initializers])
    )
    opened: set[Hashable] = set()
    changing: set[Hashable] = {None}
    for function in calls.functions:
        allowed = (READ,) if function in run_later else (READ, ASSIGN)
        for handle in function.walk(HANDLE):
            is_fixed = all(user.name in allowed and index == 0 for user, index in handle.result.uses)
            (opened if is_fixed else changing).add(_name(handle))
    return opened - changing


def _invariant_ops(function: Func, fixed: Collection[Hashable]) -> dict[Operation, None]:
    found: dict[Operation, None] = {}
    for op in function.body.without_terminator():
        if op.spec.dialect != "tf" or not all(value.op in found for value in op.operands):
            continue
        if op.name == READ or (op.name == HANDLE and _name(op) in fixed) or _is_plain_computation(op):
            found[op] = None
    return found


def _is_plain_computation(op: Operation) -> bool:
    if op.regions or references_of(op) or any(map(is_resource, op.result_types)):
        return False
    return (
        is_speculatable(op)
        and (CONSTANT in op.spec.traits or bool(op.operands))
        and NO_CONSTANT_FOLD not in op.spec.traits
    )


def _hoist(invariant: Collection[Operation], kept: dict[Value, int], function: Func, once: Builder) -> None:
    copies: dict[Value, Value] = {}
    for op in invariant:
        if CONSTANT not in op.spec.traits or any(user in invariant for user in op.users):
            once.insert(op.clone(copies))
    by_device: dict[str, list[Value]] = {}
    for value, index in kept.items():
        assert value.op is not None
        device = value.op.get_str(DEVICE) or ""
        once.op(
            "tf._TfrtSetResource", [copies[value]], (), {DEVICE: device, "index": index}, location=value.op.location
        )
        by_device.setdefault(device, []).append(value)
    build = Builder(function.body, function.body.first, function.location)
    for device, values in by_device.items():
        blanks = [""] * len(values)
        attributes: dict[str, AttributeLike] = {DEVICE: device, "shared_name": blanks, "container": blanks}
        attributes["indices"] = [kept[value] for value in values]
        getter = build.op("tf._TfrtGetResource", (), [value.type for value in values], attributes)
        for value, result in zip(values, getter.results):
            value.replace_uses(result)
