from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.clusters import outline_as_call
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH
from tfx_opt.ir import SymbolTables
from tfx_opt.pipeline import module_pass


@module_pass("tf-device-launch-outlining")
def outline_launches(module: Module, *, globally_unique_func_names: bool = True) -> None:
    """Move the body of each `tf_device.launch` into a function, which a `tf_device.launch_func` calls.

    The functions are `_func`, `_func_0`, and so on. As in TensorFlow, `globally-unique-func-names` is
    accepted and changes nothing.
    """
    tables = SymbolTables()
    for launch in module.walk(LAUNCH, post_order=True):
        outline_as_call(launch, "tf_device.launch_func", "_func", tables.of(launch.enclosing(Module) or module))
