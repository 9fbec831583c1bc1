"""What passes on `tf` ops ask of a `tf.XlaCallModule`.

An op whose module cannot be read or run tells nothing, and is no error: it may be in a branch that is never taken.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.calls import CallGraph, callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, carried_module, carry, convention_of, main_of
from tfx_opt.dialects.hlo.transforms.module_specialising import module_to_run, specialise
from tfx_opt.dialects.hlo.transforms.refinement import has_open_sizes
from tfx_opt.dialects.tf.analysis.carried import CARRIED_PROGRAMS, CarriedProgram
from tfx_opt.ir import DiagnosticError, Operation, Type, Value


def _module(call: Operation) -> Module | None:
    try:
        return carried_module(call)
    except DiagnosticError:
        return None


def _result_types(call: Operation, rewrites: bool) -> Sequence[Type]:
    try:
        module = module_to_run(call)
        main = main_of(module)
        tokens, declared = convention_of(call, main).tokens, main.type.results
        if has_open_sizes(declared):
            specialise(call, module, call.operand_types)
        if rewrites and main.type.results != declared:
            carry(call, module)
    except DiagnosticError:
        return ()
    return main.type.results[tokens:]


def _unchanged_results(call: Operation) -> dict[Value, Value]:
    try:
        module = carried_module(call)
        convention = convention_of(call, main_of(module))
    except DiagnosticError:
        return {}
    graph = CallGraph(module)
    known: dict[Func | None, dict[int, int]] = {}
    for function in graph.bottom_up():
        known[function] = _returned_arguments(function, graph, known)
    return {
        call.results[result - convention.tokens]: call.operands[argument - convention.hidden_arguments]
        for result, argument in known[main_of(module)].items()
        if result >= convention.tokens and argument >= convention.hidden_arguments
    }


def _returned_arguments(function: Func, graph: CallGraph, known: dict[Func | None, dict[int, int]]) -> dict[int, int]:
    """By the index of a result, that of the argument which it is."""
    if len(function.regions[0].blocks) != 1:
        return {}
    origins: dict[Value, int] = {argument: argument.index for argument in function.arguments}
    for call in [op for op in function.body.ops if op.name == "func.call"]:
        for result, argument in known.get(callee_of(call, graph.symbols), {}).items():
            if call.operands[argument] in origins:
                origins[call.results[result]] = origins[call.operands[argument]]
    return {index: origins[value] for index, value in enumerate(function.body.terminator.operands) if value in origins}


CARRIED_PROGRAMS.add(CALL_MODULE, CarriedProgram(_module, _result_types, _unchanged_results))
