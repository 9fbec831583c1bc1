from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.transforms.lifting.lifter import lift_to_top
from tfx_opt.pipeline import module_pass


@module_pass("tf-resource-op-lifting-for-main-function")
def lift_resource_ops_to_main(module: Module) -> None:
    """Move reads and assignments of variables out of the control flow and calls of `@main`, into its own body."""
    for function in functions_in(module):
        if function.symbol == "main":
            lift_to_top(module, function)
