"""Runs a `tf.XlaCallModule`, by calling the entry function of its module."""

from __future__ import annotations

import numpy as np

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import (
    CALL_MODULE,
    ENTRY,
    carried_module,
    convention_of,
    is_serialized,
    main_of,
)
from tfx_opt.interpreter.errors import CannotRunError
from tfx_opt.interpreter.extension import HANDLERS, Values
from tfx_opt.interpreter.machine import Machine
from tfx_opt.interpreter.operands import Environment
from tfx_opt.ir import DiagnosticError, Operation
from tfx_opt.kernels.values import Nothing
from tfx_opt.numerics.dtypes import dtype_of


def _carried_entry(call: Operation) -> Func:
    return main_of(carried_module(call))


@HANDLERS(CALL_MODULE)
def _call_module(machine: Machine, call: Operation, operands: Values, environment: Environment) -> Values:
    try:
        if is_serialized(call):
            entry = machine.program.plan(call, _carried_entry)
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
