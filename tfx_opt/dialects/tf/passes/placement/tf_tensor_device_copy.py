from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.gradients import overrides_gradient
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.transforms.placement import argument_devices, device_of
from tfx_opt.ir import Operation, Value
from tfx_opt.pipeline import function_pass

_TPU_PROGRAMS = ("tf.TPUExecute", "tf.TPUExecuteAndUpdateVariables")


@function_pass("tf-tensor-device-copy")
def remove_idle_copies(function: Func) -> None:
    """Remove each `tf.Identity` and `tf.IdentityN` that copies nothing from one device to another.

    Those are the ones whose operands are on their own device or on none, and those to or from a TPU, whose runtime
    makes the transfers itself. One that changes a type, as in reading a reference, or that overrides a gradient, stays.
    """
    arguments = argument_devices(function)

    def is_in_place(value: Value, device: str | None) -> bool:
        if "TPU" in (device or "") or value.defined_by(*_TPU_PROGRAMS):
            return True
        if value.op is None and value.block is not function.body:
            return False  # A loop may carry it in from anywhere.
        return device_of(value, arguments) in (None, device)

    for op in function.walk():
        if _only_copies(op) and all(is_in_place(operand, op.get_str(DEVICE)) for operand in op.operands):
            op.replace_with(op.operands)


def _only_copies(op: Operation) -> bool:
    if op.name not in ("tf.Identity", "tf.IdentityN") or op.operand_types != op.result_types or overrides_gradient(op):
        return False
    # An island waits for all that it uses, and is dead if any of that is. It must not lose a use.
    return all(result.is_used for result in op.results) or op.enclosing("tf_executor.island") is None
