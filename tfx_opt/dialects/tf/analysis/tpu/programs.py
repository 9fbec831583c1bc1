"""Finding the ops that compile and execute a TPU program, each of which is alone in a `tf_device.launch`."""

from __future__ import annotations

from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILE
from tfx_opt.ir import Operation, Value


def launch_of(op: Operation) -> Operation | None:
    """The launch that holds only this op, and whose results are the op's."""
    launch = op.parent
    if launch is None or launch.name != "tf_device.launch" or op.previous is not None:
        return None
    end = launch.body.terminator
    is_plain = op.next is end and list(end.operands) == list(op.results) and len(launch.results) == len(op.results)
    return launch if is_plain else None


def compile_of(key: Value) -> Operation | None:
    """The op that gives a program's key."""
    return origin_of(key, into_regions=True).defined_by(COMPILE)


def is_available(value: Value, user: Operation) -> bool:
    """Whether the value is defined earlier in the user's block, or in one around it."""
    holder = value.block.ancestor_of(user) if value.block else None
    return holder is not None and (value.op is None or value.op.is_before(holder))
