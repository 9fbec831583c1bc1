from __future__ import annotations

from functools import cache

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.carried import CARRIED_PROGRAMS
from tfx_opt.ir import Operation, Value
from tfx_opt.pipeline import function_pass


@function_pass("tf-drop-write-backs")
def drop_write_backs(function: Func) -> None:
    """Remove each assignment of the value that was just read from the same variable, so that it can be frozen.

    The value may have passed unchanged through a `tf.XlaCallModule`. Keras on JAX writes back all its state like that.
    """
    unchanged_results = cache(_unchanged_results)
    for block in dict.fromkeys(assign.block for assign in function.walk("tf.AssignVariableOp")):
        current: dict[Value, Value] = {}  # Each value that was read, with the variable that still holds it.
        for op in block.ops if block else ():
            if op.name == "tf.ReadVariableOp":
                current[op.result] = op.operands[0]
            elif op.name == "tf.AssignVariableOp" and current:
                variable, value = op.operands
                source = unchanged_results(value.op).get(value, value) if value.op else value
                if current.get(source) is variable:
                    op.erase()
                else:
                    current.clear()  # Another handle may be of the same variable.
            elif not is_effect_free(op):
                current.clear()


def _unchanged_results(op: Operation) -> dict[Value, Value]:
    program = CARRIED_PROGRAMS.get(op.name)
    return program.unchanged_results(op) if program else {}
