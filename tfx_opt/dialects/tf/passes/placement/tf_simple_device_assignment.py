from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.placement import assign_default_device
from tfx_opt.pipeline import function_pass


@function_pass("tf-simple-device-assignment")
def assign_devices(function: Func, *, default_device: str = "cpu") -> None:
    """Place each `tf` op that has no device, or an empty one, on `default-device`."""
    assign_default_device(function, default_device)
