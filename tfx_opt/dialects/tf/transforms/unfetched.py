"""Nodes that no fetch depends on. They never run, but would in a shared island, or outside the graph."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.tf.analysis.producers import unneeded_nodes
from tfx_opt.dialects.tf.ops.computed_effects import MUST_EXECUTE
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.ir import Operation
from tfx_opt.ir.hazards import is_safe, take_hazard
from tfx_opt.ir.spec import Effect

_CLUSTER_MARKERS = ("tf.TPUReplicateMetadata", "tf.TPUReplicatedOutput")
_MUST_EXECUTE = Effect("Write", MUST_EXECUTE)


def unfetched_nodes(graph: Graph) -> list[Operation]:
    return unneeded_nodes(graph, _is_wanted_by_bridge)


def _is_wanted_by_bridge(node: Operation) -> bool:
    """A TPU computation needs some ops whether or not they are fetched. A check on numbers is not among them."""
    ops = [op for op in node.body.ops if op.name != "tf.CheckNumerics"] if node.regions else []
    return any(op.name in _CLUSTER_MARKERS or _MUST_EXECUTE in op.spec.effects for op in ops)


def may_start(unfetched: Iterable[Operation]) -> bool:
    """Ask before making these nodes run. Those that change state get a warning."""
    for node in unfetched:
        if is_safe():
            return False
        from tfx_opt.analysis.callee_effects import state_change_in  # A pruned graph never gets here.

        if change := state_change_in(node):
            take_hazard(change, f"no fetch depends on this {change.name}, but it will now run")
    return True
