from __future__ import annotations

from tfx_opt.analysis.calls import branches_of
from tfx_opt.analysis.effects import is_dead_if_unused, is_effect_free
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.ir import Block, Operation, SymbolTables
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.pipeline import module_pass

_ASSERT = "tf.Assert"


@module_pass("tfrt-reorder-tf-assert")
def reorder_assertions(module: Module) -> None:
    """Move each `tf.Assert` down past the ops that only read state, so that those need not wait for it.

    A `tf.If` that does nothing but assert, and whose results are unused, moves too. None passes an op that may change
    state: if it fails, that change must not happen.
    """
    symbols = SymbolTables()
    functions = [function for function in functions_in(module) if not function.is_declaration]
    with avoiding_hazards():  # So that a call is only as pure as its callee.
        harmless = {function for function in functions if _at_most_asserts(function)}
        for function in functions:
            for block in function.regions[0].blocks:
                _delay_assertions(block, harmless, symbols)


def _at_most_asserts(function: Func) -> bool:
    return all(op.name == _ASSERT or is_effect_free(op) for op in function.regions[0].walk())


def _delay_assertions(block: Block, harmless: set[Func], symbols: SymbolTables) -> None:
    pending: list[Operation] = []
    for op in block.ops:
        is_unused_branch = op.name == "tf.If" and not op.is_used
        if op.name == _ASSERT or (is_unused_branch and harmless.issuperset(branches_of(op, symbols))):
            pending.append(op)
        elif not is_dead_if_unused(op):
            for assertion in pending:
                assertion.move_before(op)
            pending = []
