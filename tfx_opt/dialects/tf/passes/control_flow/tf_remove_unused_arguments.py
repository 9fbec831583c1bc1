from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tfx_opt.analysis.calls import call_arguments
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import FunctionLike
from tfx_opt.dialects.tf.analysis.gradients import OWN_GRADIENT
from tfx_opt.ir import DictAttr, Operation, SymbolTables, Value
from tfx_opt.ir.interfaces import Call
from tfx_opt.ir.symbols import references_of
from tfx_opt.pipeline import module_pass


@module_pass("tf-remove-unused-arguments")
def remove_unused_arguments(module: Module) -> None:
    """Drop the arguments that a private function ignores, and the results that only hand an argument back.

    A function that anything but a direct call refers to, such as a loop's body, keeps its signature.
    So does one with a `tf.gradient`, which has to match it.
    """
    functions = module.walk(FunctionLike, post_order=True)
    callers: dict[Operation, list[Operation]] = {}
    symbols, pinned = SymbolTables(), set[Operation]()
    for op in module.walk():
        if OWN_GRADIENT in op.attributes:
            pinned.add(op)
        for reference in references_of(op):
            if isinstance(function := symbols.resolve(op, reference), FunctionLike):
                if (direct := op.interface(Call)) and direct.reference is reference and _fits(op, function):
                    callers.setdefault(function, []).append(op)
                else:
                    pinned.add(function)
    # Decide for all functions first, so that the outcome does not depend on their order.
    plans = [
        (function, *_plan(function, callers.get(function, [])))
        for function in functions
        if function.get_str("sym_visibility") == "private" and not function.is_declaration and function not in pinned
    ]
    for function, forwarded, unused in plans:
        if forwarded or unused:
            function.erase_results(forwarded)
            for call in callers.get(function, ()):
                _update_call(call, forwarded, unused)
            function.erase_arguments(unused)


def _fits(call: Operation, function: FunctionLike) -> bool:
    return (len(call_arguments(call)), len(call.results)) == (len(function.type.inputs), len(function.type.results))


def _plan(function: FunctionLike, calls: Sequence[Operation]) -> tuple[dict[int, int], set[int]]:
    """Each result that is always one argument, with that argument; and the arguments that have no other use."""
    arguments, returns = set(function.arguments), function.returns
    forwarded: dict[int, int] = {}
    for index, (first, *others) in enumerate(zip(*[end.operands for end in returns])):
        is_argument = first in arguments and all(other is first for other in others)
        if is_argument and all(_can_replace(call.results[index], call.operands[first.index]) for call in calls):
            forwarded[index] = first.index
    dropped_uses = Counter(forwarded.values())
    unused = {value.index for value in arguments if value.use_count == dropped_uses[value.index] * len(returns)}
    return forwarded, unused


def _can_replace(result: Value, operand: Value) -> bool:
    return result.type is operand.type or not result.is_used


def _update_call(call: Operation, forwarded: dict[int, int], unused: set[int]) -> None:
    for result, argument in forwarded.items():
        call.results[result].replace_uses(call.operands[argument])
    call.set_results([result for result in call.results if result.index not in forwarded])
    call.set_operands([value for index, value in enumerate(call.operands) if index not in unused])
    for name, dropped in (("arg_attrs", unused), ("res_attrs", forwarded)):
        if dicts := call.get_list(name, DictAttr):
            call.set_attr(name, [entry for index, entry in enumerate(dicts) if index not in dropped])
