from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.checkpointing import saved_variables
from tfx_opt.ir import erase_all
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass


@module_pass("quant-remove-var-init-by-const")
def remove_constant_initialization(module: Module) -> None:
    """Remove from the `restore_op` initializer the constants that a checkpoint now holds.

    Run `quant-insert-restore-op` first, or the variables are left without values.
    """
    for variable in saved_variables(module):
        assignment = variable.assignment
        if variable.is_restored or take_hazard(assignment, f"the variable '{variable.key}' is left without a value"):
            sources = [operand.op for operand in assignment.operands if operand.op is not None]
            assignment.erase()
            erase_all(source for source in sources if not source.is_used)
