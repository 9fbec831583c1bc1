from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.ir import Value, erase_all
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import substitute


@function_pass("tf-device-constant-sinking")
def sink_constants(function: Func) -> None:
    """Copy into each `tf_device.cluster` the constants that it uses, so that they do not become its arguments."""
    for cluster in function.walk(CLUSTER, post_order=True):
        constants = [op for value in cluster.regions[0].captures() if (op := value.defined_by("tf.Const"))]
        copies: dict[Value, Value] = {}
        for constant in constants:
            cluster.body.insert(constant.clone(copies), before=cluster.body.first)
        substitute(cluster.walk(), copies)
        erase_all(constant for constant in constants if not constant.is_used)
