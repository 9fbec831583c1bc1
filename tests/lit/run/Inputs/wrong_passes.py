"""Passes that are wrong on purpose, for the semantics check to catch."""

from tfx_opt.dialects.tf_executor import Island
from tfx_opt.ir import erase_all
from tfx_opt.pipeline import function_pass


@function_pass("wrong-swap-operands")
def swap_operands(function):
    """Turn a - b into b - a."""
    for op in function.walk("tf.Sub"):
        op.set_operands(op.operands[::-1])


@function_pass("wrong-drop-write")
def drop_write(function):
    """Erase every assignment."""
    erase_all(function.walk("tf.AssignVariableOp"))


@function_pass("wrong-drop-control-edges")
def drop_control_edges(function):
    """Let islands run in any order. The fetch waits for them all, so the order of the text still gives the result."""
    for island in function.walk(Island):
        island.parent.fetch.add_operands(island.operands)
        island.set_operands([])
