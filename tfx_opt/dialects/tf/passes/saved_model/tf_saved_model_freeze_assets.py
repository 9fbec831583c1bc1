from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.ops.tf_saved_model import ASSET, bound_inputs
from tfx_opt.dialects.tf.transforms.assets import FROM_TEXT_FILE, new_path_constant
from tfx_opt.dialects.tf.transforms.initializers import replace_arguments
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass

_AS_VECTOR = "a table's file name becomes a vector, which tf-init-text-file-to-import takes but no kernel does"


@module_pass("tf-saved-model-freeze-assets")
def freeze_assets(module: Module, *, saved_model_dir: str = "") -> None:
    """Replace each asset argument that only fills tables with a constant path, which starts with `saved-model-dir`.

    This prepares for `tf-init-text-file-to-import`. No file is opened.
    """
    assets = {argument: symbol for argument, symbol in bound_inputs(module).items() if symbol.name == ASSET}
    for function in functions_in(module):
        paths: dict[Value, Operation] = {}
        for argument in function.arguments:
            if argument in assets and all(user.name == FROM_TEXT_FILE for user in argument.users):
                shape = (1,) if argument.is_used and take_hazard(argument.users[0], _AS_VECTOR) else ()
                paths[argument] = new_path_constant(assets[argument], saved_model_dir, shape)
        if paths:
            replace_arguments(function, paths)
