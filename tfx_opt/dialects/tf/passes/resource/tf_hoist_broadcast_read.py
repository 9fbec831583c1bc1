from __future__ import annotations

from collections.abc import Hashable

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import handles
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.variables import READ, variable_key
from tfx_opt.ir import Attribute, Operation, StringAttr, Value
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import used_values


@function_pass("tf-hoist-broadcast-read")
def hoist_reads(function: Func) -> None:
    """Read a variable that lives on a CPU once, before the `tf_device.replicate`, rather than in each replica.

    The variable must be an argument with a `tf.device`. A read stays if anything but a read uses it earlier.
    """
    given = [attributes.get("tf.device") for attributes in function.argument_attrs()]
    devices: dict[Value, Attribute | None] = dict(zip(function.arguments, given))
    for replicate in function.walk(Replicate, post_order=True):
        touched: set[Hashable] = set()
        for op in replicate.body.ops:
            if op.name != READ:
                touched.update(map(variable_key, handles(used_values(op))))
            elif _is_cpu(devices.get(op.operands[0]), op) and op.operands[0] not in touched:
                op.move_before(replicate)


def _is_cpu(device: Attribute | None, read: Operation) -> bool:
    if not isinstance(device, StringAttr):
        return False
    name = parse_device(device.value)
    if name is None:
        raise read.error(f"invalid device '{device.value}'")
    return name.type == "CPU"
