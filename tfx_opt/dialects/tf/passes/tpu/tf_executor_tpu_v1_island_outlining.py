from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.markers import (
    COMPILE_DEVICE_TYPE,
    REPLICATION_INFO,
    SKIP_ISLAND_OUTLINING,
    V1_OUTLINED_MODULE,
)
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.ops.tpu_ops import METADATA
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import Block, Builder, Operation, SymbolRefAttr, SymbolTable
from tfx_opt.ir.symbols import set_visibility, symbol_uses
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.outline import outline_region


@module_pass("tf-executor-tpu-v1-island-outlining")
def outline_tpu_islands(module: Module) -> None:
    """Move each island that holds a TPU cluster into a function of a nested module, where the bridge can run.

    The functions that it calls move too. `tf-executor-tpu-v1-island-inlining` undoes this.
    """
    islands = [island for function in functions_in(module) for island in _tpu_islands(function)]
    nested = Module.empty()
    nested.set_location(module.location)
    nested.set_attrs({**module.attributes, "sym_name": V1_OUTLINED_MODULE})
    nested_name = SymbolTable(module).insert(nested)
    for number, island in enumerate(islands):
        captures = island.regions[0].captures()
        function = outline_region(island.regions[0], f"{V1_OUTLINED_MODULE}_func{number}", captures, island.location)
        set_visibility(function, "nested")
        nested.body.append(function)
        build = Builder(Block(), location=island.location)
        callee = SymbolRefAttr(nested_name, (function.symbol,))
        build.op("tf_executor.yield", build_partitioned_call(build, callee, function.type, captures, stateful=False))
        island.regions[0].insert(build.block)
    if islands:
        _bring_callees(module, nested)
    for function in functions_in(module):
        function.remove_attr(SKIP_ISLAND_OUTLINING)


def _tpu_islands(function: Func) -> list[Island]:
    if function.get_flag(SKIP_ISLAND_OUTLINING):
        return []
    return [island for island in function.walk(Island, post_order=True) if any(map(_marks_cluster, island.body))]


def _marks_cluster(op: Operation) -> bool:
    """A replicated cluster has a metadata op. One for a single core has only its ops' device type."""
    is_unreplicated = op.get_str(COMPILE_DEVICE_TYPE) == "TPU" and REPLICATION_INFO not in op.attributes
    return is_unreplicated or op.name == METADATA


def _bring_callees(module: Module, nested: Module) -> None:
    """Move the functions that `nested` refers to into it. Those that the rest still needs are copied."""
    calls, table = CallGraph(module), SymbolTable(module)
    named = [table.get(reference.name) for _, reference in symbol_uses(nested)]
    needed = calls.reachable_from([function for function in named if isinstance(function, Func)])
    shared = set(calls.reachable_from(set(calls.functions).difference(needed)))
    for function in needed:
        nested.body.append(function.clone() if function in shared else function)
