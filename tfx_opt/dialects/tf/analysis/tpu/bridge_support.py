"""Warnings about what the TPU bridge cannot compile."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.device_names import REPLICATED_CORE
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.ir import Operation


def warn_of_unsupported_ops(module: Operation) -> None:
    first_core = f"{REPLICATED_CORE}:0"
    for op in module.walk("tf.InfeedDequeueTuple"):
        if (op.get_str(DEVICE) or "").endswith(first_core):
            op.warn(f"{first_core} device is not supported for op = {op.name} in TF2XLA MLIR Bridge")
    for graph in module.walk(Graph):
        for node in graph.nodes:
            if not isinstance(node, Island):
                node.warn(f"{node.name} is v1 control flow op which is not supported in TF2XLA MLIR Bridge.")
