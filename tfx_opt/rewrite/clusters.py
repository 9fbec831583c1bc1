"""What several passes do to a `tf_device.cluster` or a `tf_device.launch`."""

from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph, referenced_functions
from tfx_opt.dialects.device_names import REPLICATED_CORE, parse_device
from tfx_opt.dialects.tf.markers import COMPILE_DEVICE_TYPE, DEVICE, REPLICATION_INFO
from tfx_opt.ir import Builder, Operation, SymbolRefAttr, SymbolTable
from tfx_opt.rewrite.outline import outline_region
from tfx_opt.rewrite.regions import LAUNCH

OUTLINED_NAME = "_cluster_outlined_function_name"
"""On a cluster, the name that its function should get."""


def ops_run_by(clusters: list[Operation], module: Operation) -> list[Operation]:
    """The ops inside the clusters, and inside every function that those reach, each once."""
    if not clusters:
        return []
    graph = CallGraph(module)
    inside = [op for cluster in clusters for op in cluster.regions[0].walk()]
    called = graph.reachable_from(function for op in inside for function in referenced_functions(op, graph.symbols))
    return list(dict.fromkeys([*inside, *[op for function in called for op in function.regions[0].walk()]]))


def forget_placement(op: Operation) -> None:
    """Remove what the enclosing cluster now says for the op. A core of the replica stays: it decides sharding."""
    op.remove_attr(REPLICATION_INFO, COMPILE_DEVICE_TYPE)
    if (device := op.get_str(DEVICE)) is not None and op.name != LAUNCH:
        name = parse_device(device)
        if name is None or name.type != REPLICATED_CORE:
            op.remove_attr(DEVICE)


def outline_as_call(op: Operation, call_name: str, symbol: str, table: SymbolTable) -> None:
    """Move the op's region into a new function, and replace the op with a `call_name` that has its attributes."""
    captures = op.regions[0].captures()
    function = outline_region(op.regions[0], symbol, captures, op.location)
    attributes = {name: value for name, value in op.attributes.items() if name != OUTLINED_NAME}
    attributes["func"] = SymbolRefAttr(table.insert(function))
    op.replace_with(Builder.before(op).op(call_name, captures, op.result_types, attributes).results)
