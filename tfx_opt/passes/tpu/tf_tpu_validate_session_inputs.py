from __future__ import annotations

from tfx_opt.analysis.tpu.bridge_support import warn_of_v1_control_flow
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.device_names import REPLICATED_CORE
from tfx_opt.dialects.tf.markers import DEVICE
from tfx_opt.pipeline import module_pass


@module_pass("tf-tpu-validate-session-inputs")
def validate_session_inputs(module: Module) -> None:
    """Warn of what a graph from a session may hold that the bridge cannot compile.

    That is v1 control flow, and a `tf.InfeedDequeueTuple` that is pinned to the first core of its replica.
    """
    first_core = f"{REPLICATED_CORE}:0"
    for op in module.walk("tf.InfeedDequeueTuple"):
        if (op.get_str(DEVICE) or "").endswith(first_core):
            op.warn(f"{first_core} device is not supported for op = {op.name} in TF2XLA MLIR Bridge")
    warn_of_v1_control_flow(module)
