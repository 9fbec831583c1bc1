from __future__ import annotations

from tfx_opt.analysis.callee_effects import warn_if_change_is_erased
from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.ir import Block, Builder, Operation, Type, Value
from tfx_opt.pipeline import any_op_pass
from tfx_opt.rewrite.constant_flow import Constant, find_constants
from tfx_opt.rewrite.constant_pool import home_of, materialize


@any_op_pass("sccp")
def propagate_constants(root: Operation) -> None:
    """Replace the values that are constant on every path that can run.

    Constants flow through jumps, branches and loops with regions, and calls of private functions.
    Each ends up once at the top of its function or island. Elided constants are left alone, and so
    is an op in v1 control flow with an operand that varies, such as the `tf.Shape` of a Switch's output.
    """
    constants = find_constants(root)
    made: dict[tuple[Block, Constant, Type], Value | None] = {}

    def replace(value: Value, block: Block) -> bool:
        if (constant := constants.get(value)) is None:
            return False
        home = home_of(block)
        key = (home, constant, value.type)
        if key not in made:
            made[key] = materialize(Builder(home, home.first), constant.dialect, constant.attribute, value.type)
        if (replacement := made[key]) is not None:
            value.replace_uses(replacement)
        return replacement is not None

    pending = _blocks_of(root)
    while pending:
        block = pending.pop()
        for op in block.ops:
            replaced = [replace(result, block) for result in op.results]
            if replaced and all(replaced) and is_dead_if_unused(op):
                warn_if_change_is_erased(op)
                op.erase()
            else:
                pending += _blocks_of(op)
        for argument in block.arguments:
            replace(argument, block)


def _blocks_of(op: Operation) -> list[Block]:
    """In MLIR's order, which decides that of the constants."""
    return [block for region in op.regions for block in reversed(region.blocks)]
