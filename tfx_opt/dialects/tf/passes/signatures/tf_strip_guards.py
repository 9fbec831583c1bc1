from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph, invoked_functions
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Builder, Operation
from tfx_opt.ir.interfaces import Branch, Call
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import module_pass

_CHECKS = ("tf.CheckNumerics", "tf.CheckNumericsV2")
_HARMLESS = ("tf.NoOp", "tf.Identity", "tf.IdentityN")


@module_pass("tf-strip-guards")
def strip_guards(module: Module) -> None:
    """Remove `Assert` and `CheckNumerics`, so that the model no longer refuses the inputs that they would.

    A branch or a call that did nothing but hold an assertion goes too, as does what only they used.
    """
    calls = CallGraph(module)
    guarded: set[Func] = set()
    idle: set[Func] = set()
    for function in calls.bottom_up():
        for op in reversed(list(function.regions[0].walk())):
            callees = invoked_functions(op, calls.symbols)
            if op.name == "tf.Assert" or op.name in _CHECKS or guarded.intersection(callees):
                guarded.add(function)
            if op.name == "tf.Assert":
                op.erase()
            elif op.name in _CHECKS:
                op.replace_with([Builder.before(op)("tf.Identity", op.operands[0], type=op.result.type)])
            elif function in guarded and not op.is_used and op.results and _is_idle(op, callees, idle):
                op.erase()
        ops = function.regions[0].walk()
        if not function.is_declaration and all(_is_idle(op, invoked_functions(op, calls.symbols), idle) for op in ops):
            idle.add(function)


def _is_idle(op: Operation, callees: list[Func], idle: set[Func]) -> bool:
    """Whether only its results matter. An `If` around an assertion says otherwise of itself."""
    if callees and (op.interface(Branch) or op.interface(Call)):
        return idle.issuperset(callees)
    return op.name in _HARMLESS or TERMINATOR in op.spec.traits or is_effect_free(op)
