from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.tpu.bridge_support import warn_of_unsupported_ops
from tfx_opt.pipeline import module_pass


@module_pass("tf-tpu-validate-session-inputs")
def validate_session_inputs(module: Module) -> None:
    """Warn of what a graph from a session may hold that the bridge cannot compile.

    That is v1 control flow, and a `tf.InfeedDequeueTuple` that is pinned to the first core of its replica.
    """
    warn_of_unsupported_ops(module)
