"""Warnings about what the TPU bridge cannot compile."""

from __future__ import annotations

from tfx_opt.dialects.tf_executor import Graph, Island
from tfx_opt.ir import Operation


def warn_of_v1_control_flow(module: Operation) -> None:
    for graph in module.walk(Graph):
        for node in graph.nodes:
            if not isinstance(node, Island):
                node.warn(f"{node.name} is v1 control flow op which is not supported in TF2XLA MLIR Bridge.")
