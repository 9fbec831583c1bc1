from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import PATH_TYPE, SAVE_FUNCTION
from tfx_opt.dialects.tf.ops.variables import build_read
from tfx_opt.dialects.tf.transforms.checkpointing import build_keys, saved_variables
from tfx_opt.ir import Builder, SymbolTable
from tfx_opt.ir.locations import NameLoc
from tfx_opt.pipeline import module_pass


@module_pass("quant-insert-save-op")
def insert_save(module: Module) -> None:
    """Add `@tf_quant__save`, which writes the checkpoint that `quant-insert-restore-op` reads.

    Its argument is the checkpoint's path. Run this before `quant-remove-var-init-by-const`, since it finds
    the variables by their constants.
    """
    variables = saved_variables(module)
    if not variables:
        return
    if taken := SymbolTable(module).get(SAVE_FUNCTION):
        raise taken.plain_error(f"the module already has a @{SAVE_FUNCTION}")
    save = Func.build(SAVE_FUNCTION, [PATH_TYPE], (), location=NameLoc(SAVE_FUNCTION))
    build = Builder(save.body, location=NameLoc(f"{SAVE_FUNCTION}_save_v2"))
    handles = [build.insert(variable.handle.clone()) for variable in variables]
    values = [
        build_read(Builder(save.body, location=handle.location), handle.result, variable.type)
        for handle, variable in zip(handles, variables)
    ]
    build.op("tf.SaveV2", [*save.arguments, *build_keys(build, variables), *values])
    build.op("func.return", location=NameLoc(f"{SAVE_FUNCTION}_return"))
    module.body.append(save)
