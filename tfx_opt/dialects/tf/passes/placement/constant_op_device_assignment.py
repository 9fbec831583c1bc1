from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.ir import Builder, Operation
from tfx_opt.pipeline import module_pass


@module_pass("constant-op-device-assignment")
def place_constants(module: Module) -> None:
    """Give a `tf.Const` that has no device a copy on the device of each of its users, so that it is never sent.

    The constant itself stays only if it has a user with no device.
    """
    for constant in module.walk("tf.Const"):
        if constant.get_str(DEVICE) is None:
            _copy_to_users(constant)


def _copy_to_users(constant: Operation) -> None:
    copies: dict[str, Operation] = {}
    for user, index in constant.result.uses:
        if (device := user.get_str(DEVICE)) is None:
            continue
        if device not in copies:
            copies[device] = Builder.before(constant).insert(constant.clone())
            copies[device].set_attr(DEVICE, device)
        user.set_operand(index, copies[device].result)
    if not constant.is_used:
        constant.erase()
