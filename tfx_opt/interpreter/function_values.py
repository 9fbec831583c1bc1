"""Functions as values. At run time a function is its name."""

from __future__ import annotations

import numpy as np

from tfx_opt.interpreter.extension import HANDLERS, Values
from tfx_opt.interpreter.machine import Machine
from tfx_opt.interpreter.missing import present
from tfx_opt.interpreter.operands import Environment
from tfx_opt.ir import Operation, SymbolRefAttr


@HANDLERS("func.constant")
def _function_value(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    return [np.array(op.get_symbol("value"), object)]


@HANDLERS("func.call_indirect")
def _call_indirect(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    name, arguments = present(operands[0]), operands[1:]
    assert isinstance(name, np.ndarray)
    machine.count_step(op)
    return machine.call(op, machine.callee(op, SymbolRefAttr(name.item())), arguments)
