from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.variables import build_assign
from tfx_opt.dialects.tf.transforms.checkpointing import RESTORE, build_keys, saved_variables
from tfx_opt.dialects.tf.transforms.initializers import restore_initializer
from tfx_opt.dialects.tf.transforms.main_graph import file_prefix
from tfx_opt.ir import Builder
from tfx_opt.ir.locations import NameLoc
from tfx_opt.pipeline import module_pass


@module_pass("quant-insert-restore-op")
def insert_restore(module: Module) -> None:
    """Make the `restore_op` initializer read from a checkpoint the variables that it sets to constants.

    The checkpoint's path is a new argument, `__tf_file_prefix`, and a variable's key is its shared name. The
    constants stay, for `quant-remove-var-init-by-const`. A variable that the initializer also reads or
    changes is left out.
    """
    initializer = restore_initializer(module)
    variables = [variable for variable in saved_variables(module) if not variable.is_restored]
    if initializer is None or not variables:
        return
    build = Builder.before(initializer.body.terminator)
    operands = [file_prefix(initializer), *build_keys(build, variables)]
    restore = build.op(RESTORE, operands, [variable.type for variable in variables])
    for variable, value in zip(variables, restore.results):
        variable.handle.set_location(NameLoc(variable.key))
        build_assign(build, variable.handle.result, value)
