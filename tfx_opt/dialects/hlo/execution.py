"""Runs a `tf.XlaCallModule`, by calling the entry function of its module."""

from __future__ import annotations

import numpy as np

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import (
    CALL_MODULE,
    ENTRY,
    convention_of,
    is_serialized,
    main_of,
)
from tfx_opt.dialects.hlo.transforms.module_specialising import module_to_run, specialise
from tfx_opt.dialects.hlo.transforms.refinement.custom_calls import needs_sizes
from tfx_opt.interpreter.errors import CannotRunError
from tfx_opt.interpreter.extension import HANDLERS, Values
from tfx_opt.interpreter.machine import Machine
from tfx_opt.interpreter.missing import present
from tfx_opt.interpreter.operands import Environment
from tfx_opt.ir import DiagnosticError, Operation, Type
from tfx_opt.kernels.values import Nothing, type_of
from tfx_opt.numerics.dtypes import dtype_of


class _Carried:
    """A module runs with its sizes open, unless it has a custom call that needs them. Then it is refined for each."""

    def __init__(self, call: Operation) -> None:
        self._call = call
        module = module_to_run(call)
        self._open = None if any(map(needs_sizes, module.walk("stablehlo.custom_call"))) else main_of(module)
        self._refined: dict[tuple[Type, ...], Func] = {}

    def entry_for(self, operands: Values) -> Func:
        if self._open is not None:
            return self._open
        types = tuple([type_of(present(operand)) for operand in operands])
        if types not in self._refined:
            module = module_to_run(self._call)
            specialise(self._call, module, types)
            self._refined[types] = main_of(module)
        return self._refined[types]


@HANDLERS(CALL_MODULE)
def _call_module(machine: Machine, call: Operation, operands: Values, environment: Environment) -> Values:
    try:
        if is_serialized(call):
            entry = machine.program.plan(call, _Carried).entry_for(operands)
        else:
            entry = machine.callee(call, call.attributes.get(ENTRY))
        convention = convention_of(call, entry)
    except DiagnosticError as error:
        raise CannotRunError(call, error.diagnostics[0].message.removeprefix(f"'{CALL_MODULE}' op ")) from None
    hidden: Values = [Nothing(type) for type in entry.type.results[: convention.tokens]]
    if convention.platform is not None:
        hidden.insert(0, np.array(convention.platform, dtype_of(entry.type.inputs[0].element)))
    machine.count_step(call)
    return machine.call(call, entry, [*hidden, *operands])[convention.tokens :]
