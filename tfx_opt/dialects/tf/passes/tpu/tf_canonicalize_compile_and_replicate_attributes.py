from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.markers import (
    COMPILE_DEVICE_TYPE,
    COMPILE_DEVICE_TYPES,
    DEVICE,
    LEGACY_REPLICATION_INFO,
    REPLICATION_INFO,
)
from tfx_opt.ir import Operation
from tfx_opt.pipeline import function_pass

_MUST_COMPILE = "_XlaMustCompile"


@function_pass("tf-canonicalize-compile-and-replicate-attributes")
def use_canonical_markers(function: Func) -> None:
    """Replace `_tpu_replicate` and `_XlaMustCompile` with `_replication_info` and `_xla_compile_device_type`."""
    for op in function.walk(post_order=True):
        if cluster := op.attributes.get(LEGACY_REPLICATION_INFO):
            op.remove_attr(LEGACY_REPLICATION_INFO)
            op.set_attr(REPLICATION_INFO, cluster)
            op.set_attr(COMPILE_DEVICE_TYPE, "TPU")
        if _MUST_COMPILE in op.attributes:
            if op.get_flag(_MUST_COMPILE) and COMPILE_DEVICE_TYPE not in op.attributes:
                op.set_attr(COMPILE_DEVICE_TYPE, _device_type(op))
            op.remove_attr(_MUST_COMPILE)


def _device_type(op: Operation) -> str:
    name = op.get_str(DEVICE) or ""
    device = parse_device(name) or parse_device(f"/device:{name}")  # The name may be local, as in "GPU:0".
    type = device.type or "" if device else ""
    if type not in COMPILE_DEVICE_TYPES:
        raise op.error("'device' has invalid value").hint(f"XLA compiles for CPU, GPU and TPU, not for '{name}'")
    return type
