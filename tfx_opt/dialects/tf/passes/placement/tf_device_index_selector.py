from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import I32, Builder, DenseElementsAttr, TensorType
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import function_pass


@function_pass("tf-device-index-selector")
def select_default_implementation(function: Func) -> None:
    """Where a `tf.DeviceIndex` only chooses the branch of a `tf.Case`, choose the default: the one for any device.

    The index becomes a constant, and `canonicalize` then removes the other branches.
    """
    for op in function.walk("tf.DeviceIndex"):
        if not all(user.name == "tf.Case" and index == 0 for user, index in op.result.uses):
            continue
        if op.is_used and not take_hazard(op, "the default branch is taken in place of that for the device"):
            continue
        default = DenseElementsAttr.of(TensorType((), I32), [len(op.get_strs("device_names") or ())])
        op.replace_with(Builder.before(op)("arith.constant", type=default.type, value=default))
