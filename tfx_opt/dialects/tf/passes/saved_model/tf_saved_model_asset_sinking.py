from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_saved_model import ASSET, bound_inputs, initializers
from tfx_opt.dialects.tf.transforms.assets import new_path_constant
from tfx_opt.dialects.tf.transforms.initializers import replace_arguments
from tfx_opt.ir import erase_all
from tfx_opt.pipeline import module_pass


@module_pass("tf-saved-model-asset-sinking")
def sink_assets(module: Module, *, saved_model_dir: str = "") -> None:
    """Replace the initializers' asset arguments with constant paths, which start with `saved-model-dir`.

    Assets that nothing else is bound to are removed. No file is opened.
    """
    functions = initializers(module)
    if not functions:
        return
    assets = {argument: symbol for argument, symbol in bound_inputs(module).items() if symbol.name == ASSET}
    for function in functions:
        if sunk := [argument for argument in function.arguments if argument in assets]:
            replace_arguments(function, {each: new_path_constant(assets[each], saved_model_dir) for each in sunk})
    calls = CallGraph(module)
    erase_all(op for op in module.body.ops if op.name == ASSET and not calls.use_count(op))
