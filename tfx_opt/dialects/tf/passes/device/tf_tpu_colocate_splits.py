from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.ir import ArrayAttr
from tfx_opt.pipeline import function_pass

_COLOCATION = "_class"


@function_pass("tf-tpu-colocate-splits")
def colocate_splits(function: Func) -> None:
    """Give each `tf.Split` that has no place of its own the `_class` of the node that feeds it.

    A sharded input is then split where it is made, rather than sent whole to another host first.
    """
    for split in function.walk("tf.Split"):
        if split.get_str(DEVICE) or split.get_attr(_COLOCATION, ArrayAttr):
            continue
        for value in split.operands:
            producer = value.op.yielded[value.index].op if isinstance(value.op, Island) else None
            if producer is not None and (classes := producer.get_attr(_COLOCATION, ArrayAttr)):
                split.set_attr(_COLOCATION, classes)
                break
