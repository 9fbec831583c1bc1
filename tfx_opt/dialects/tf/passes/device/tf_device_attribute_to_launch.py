from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.transforms.wrapping import wrap_in_launch
from tfx_opt.ir import Builder
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import function_pass


@function_pass("tf-device-attribute-to-launch")
def wrap_placed_ops(function: Func) -> None:
    """Move each `tf` op that has a device into a `tf_device.launch` on that device.

    The ops that a rewrite then makes of it stay on the device.
    """
    for op in function.walk(post_order=True):
        if op.spec.dialect == "tf" and (device := op.get_str(DEVICE)) and TERMINATOR not in op.spec.traits:
            op.remove_attr(DEVICE)
            wrap_in_launch(Builder.before(op), [op], device, op.results)
