"""What several passes do to a `tf_device.cluster` or a `tf_device.launch`."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.analysis.calls import callee_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.device_names import REPLICATED_CORE, parse_device
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE, DEVICE, REPLICATION_INFO
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH
from tfx_opt.ir import Builder, Operation, SymbolRefAttr, SymbolTable, SymbolTables
from tfx_opt.rewrite.outline import outline_region
from tfx_opt.support.walks import reachable

CLUSTER_FUNC = "tf_device.cluster_func"
OUTLINED_NAME = "_cluster_outlined_function_name"
"""On a cluster, the name that its function should get."""


def ops_run_by(clusters: Iterable[Operation]) -> list[Operation]:
    """The ops inside the clusters, and inside the functions that those reach by direct calls, each once."""
    symbols = SymbolTables()

    def callees(holder: Operation) -> list[Operation]:
        return [callee for op in holder.regions[0].walk() if (callee := callee_of(op, symbols))]

    return list({op: None for holder in reachable(clusters, callees) for op in holder.regions[0].walk()})


def function_of(call: Operation, symbols: SymbolTables) -> Func:
    """The function of a `tf_device.cluster_func`. It has a body, and an argument for each operand."""
    function = callee_of(call, symbols)
    if function is None or not function.returns:
        raise call.error("must call a function that has a body")
    if len(call.operands) != len(function.arguments):
        raise call.error(f"has {len(call.operands)} operands, but @{function.symbol} takes {len(function.arguments)}")
    return function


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
