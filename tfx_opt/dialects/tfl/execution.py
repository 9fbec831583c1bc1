"""How a TFLite model is called: after the functions that `tfl.call_once` names, and with the state that it keeps."""

from __future__ import annotations

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.extension import CONVENTIONS, HANDLERS, Convention, Values
from tfx_opt.interpreter.inputs import Input, Inputs
from tfx_opt.interpreter.machine import Machine
from tfx_opt.interpreter.operands import Environment
from tfx_opt.ir import Operation, Type

_INITIALIZER = "session_init_function"


class _Interpreter(Convention):
    def initializers(self, module: Operation) -> list[Func]:
        """As in TFLite, each runs once for the whole model, however many signatures name it."""
        functions = {function.symbol: function for function in functions_in(module)}
        names = dict.fromkeys([op.get_str(_INITIALIZER) for op in module.walk() if op.name == "tfl.call_once"])
        return [functions[name] for name in names if name in functions]

    def describe(self, inputs: Inputs) -> None:
        for op in inputs.ops:
            if op.name == "tfl.var_handle":
                _add_variable(inputs, op)
            elif op.name == "tfl.hashtable" or (op.spec.dialect == "tfl" and stateful_operands(op.name)):
                inputs.has_hidden_state = True


CONVENTIONS("tfl")(_Interpreter())


@HANDLERS("tfl.call_once")
def _call_once(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    """Its function has run by now, if there is one."""
    name = op.get_str(_INITIALIZER)
    if not any(function.symbol == name for function in machine.program.initializers):
        raise RunError(op, f"calls @{name}, which is not a function")
    return []


@HANDLERS("tfl.custom_tf")
def _wrapped_op(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    return machine.run_region(op, op.regions[0], operands, environment)


def _add_variable(inputs: Inputs, handle: Operation) -> None:
    key = handle.get_str("container") or "", handle.get_str("shared_name") or ""
    if key not in inputs.variables or inputs.variables[key].type is None:
        label = "/".join(filter(None, key)) or "variable"
        inputs.variables[key] = Input((label,), _held_type(handle), handle, is_variable=True)


def _held_type(handle: Operation) -> Type | None:
    for user in handle.result.users:
        if user.name == "tfl.read_variable":
            return user.result.type
        if user.name == "tfl.assign_variable":
            return user.operands[1].type
    return next(iter(subtypes_of(handle.result.type)), None)
