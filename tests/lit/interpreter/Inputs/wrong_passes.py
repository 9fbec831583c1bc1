"""Passes that are wrong on purpose, for the semantics check to catch."""

from itertools import pairwise

from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.ir import Builder, erase_all
from tfx_opt.ir.locations import NameLoc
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


@function_pass("wrong-fold-default")
def fold_default(function):
    """Take an optional feed for its default."""
    for op in function.walk("tf.PlaceholderWithDefault"):
        op.replace_with(op.operands)


@function_pass("wrong-drop-guards")
def drop_guards(function):
    """Remove the checks, which change no value."""
    for op in function.walk("tf.CheckNumerics"):
        op.replace_with(op.operands)
    erase_all(function.walk("tf.Assert"))


@function_pass("wrong-add-to-assign")
def add_to_assign(function):
    """Take a variable for zero, as it is before the first call."""
    for op in function.walk("tf.AssignAddVariableOp"):
        Builder.before(op).op("tf.AssignVariableOp", op.operands)
        op.erase()


@function_pass("wrong-wait-for-all")
def wait_for_all(function):
    """Make each island of @main wait for the one before it, whichever signature that belongs to."""
    islands = function.walk(Island) if function.symbol == "main" else []
    for earlier, later in pairwise(islands):
        later.add_operands([earlier.control])


@function_pass("wrong-rename-nodes")
def rename_nodes(function):
    """Give optional feeds other names, which only the exported graph shows."""
    for op in function.walk("tf.PlaceholderWithDefault"):
        op.location = NameLoc("renamed")
