from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.placement import FUNCTION_DEVICE, assign_default_device
from tfx_opt.pipeline import function_pass


@function_pass("tf-device-assignment-by-func-attr")
def assign_function_device(function: Func) -> None:
    """Place each `tf` op that has no device, or an empty one, on the `tf.device` of its function, if that has one."""
    if device := function.get_str(FUNCTION_DEVICE):
        assign_default_device(function, device)
