"""Reading and filling in the devices of ops."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.ir import StringAttr, Value

FUNCTION_DEVICE = "tf.device"
"""The device of a function, or of one of its arguments or results."""


def assign_default_device(function: Func, device: str) -> None:
    """Place the `tf` ops that have no device. An op of any dialect whose device is empty gets it too."""
    for op in function.regions[0].walk():
        own = op.get_str(DEVICE)
        if own == "" or (own is None and op.spec.dialect == "tf"):
            op.set_attr(DEVICE, device)


def argument_devices(function: Func) -> dict[Value, str]:
    """The arguments that say where they are."""
    return {
        argument: device.value
        for argument, attributes in zip(function.arguments, function.argument_attrs())
        if isinstance(device := attributes.get(FUNCTION_DEVICE), StringAttr)
    }


def device_of(value: Value, known: dict[Value, str]) -> str | None:
    """Where a value is, if its op says so or it is `known`, as its function's `argument_devices` are."""
    if value.op is None or value in known:
        return known.get(value)
    return value.op.get_str(DEVICE)
