from __future__ import annotations

from collections.abc import Collection, Iterable

from tfx_opt.analysis.calls import CallGraph, invoked_functions
from tfx_opt.analysis.effects import is_effect_free, memory_effects
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers
from tfx_opt.dialects.tf.ops.tf_type import is_ref, is_resource
from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.pipeline import module_pass

_LOOKUPS = ("tf.LookupTableFindV2", "tf.LookupTableSizeV2")


@module_pass("tfrt-optimize-tf-control-flow-side-effect")
def mark_stateless(module: Module) -> None:
    """Set `is_stateless` on each `tf.If` and `tf.While` whose functions have no effects.

    A look-up in a table counts as none if only initializers change tables, unless an initializer runs the op.
    """
    calls = CallGraph(module)
    first = initializers(module)
    run_first = set(calls.reachable_from(first))
    run_later = calls.reachable_from(
        [each for each in calls.functions if each not in run_first or _is_entry(each, first)]
    )
    pure = _free_of_effects(calls, ())
    pure_later = pure if _may_change_tables(run_later) else _free_of_effects(calls, _LOOKUPS)
    for function in calls.functions:
        allowed = pure if function in run_first else pure_later
        for op in function.walk():
            if op.name in ("tf.If", "tf.While") and allowed.issuperset(invoked_functions(op, calls.symbols)):
                op.set_attr("is_stateless", True)


def _is_entry(function: Func, initializers: Collection[Func]) -> bool:
    return function.is_public and function not in initializers


def _free_of_effects(calls: CallGraph, but_for: Collection[str]) -> set[Func]:
    free: set[Func] = set()

    def is_free(op: Operation) -> bool:
        if callees := invoked_functions(op, calls.symbols):
            return free.issuperset(callees)
        return is_effect_free(op) or op.name in but_for

    for group in calls.components():
        free.update(group)  # Recursion adds no effect.
        if any(each.is_declaration or not all(map(is_free, each.regions[0].walk())) for each in group):
            free.difference_update(group)
    return free


def _may_change_tables(functions: Iterable[Func]) -> bool:
    return any(each.is_declaration or any(map(_may_change_table, each.regions[0].walk())) for each in functions)


def _may_change_table(op: Operation) -> bool:
    if op.interface(ControlFlow):  # What it runs is judged by itself.
        return False
    effects = memory_effects(op)
    if effects is None:
        return any(is_resource(type) or is_ref(type) for type in op.operand_types)
    return any(effect.access in ("Write", "Free") and effect.resource != "Variable" for effect in effects)
