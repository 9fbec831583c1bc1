from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph, referenced_functions
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.rules.decomposition import decompositions
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.ir import Operation, Region
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.driver import Driver, Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.worklist import Rewriter, Worklist

_MOST_SWEEPS = 20


@module_pass("tf-device-decompose-resource-ops-in-cluster")
def decompose_in_clusters(module: Module) -> None:
    """Like `tf-device-decompose-resource-ops`, but only in clusters and the functions that they reach."""
    clusters = list(module.walk(CLUSTER, post_order=True))
    if not clusters:
        return
    calls = analysis_of(module, CallGraph)
    ops = [op for cluster in clusters for op in cluster.walk()]
    reached = calls.reachable_from([function for op in ops for function in referenced_functions(op, calls.symbols)])
    for function in reached:
        apply_rules(function, decompositions)
    driver, done = _LocalDriver(decompositions.of, fold_op, Strategy()), set(reached)
    for cluster in clusters:
        if cluster.block is not None and done.isdisjoint(cluster.ancestors()):
            for _ in range(_MOST_SWEEPS):
                if not driver.sweep(cluster):
                    break


class _OnePass(Worklist):
    """The ops that a region has now, inner ones first. Nothing can be added."""

    def __init__(self, scope: Region) -> None:
        super().__init__(scope)
        self.ops = list(scope.walk(post_order=True))

    def __len__(self) -> int:
        return len(self.ops)

    def add(self, op: Operation) -> None:
        pass

    def drain(self, *, oldest_first: bool) -> Iterator[Operation]:
        return (op for op in self.ops if op.block is not None)


class _LocalDriver(Driver):
    """Visits each op once, in order, and so neither moves constants nor changes anything outside the cluster."""

    def sweep(self, cluster: Operation) -> bool:
        """Return whether an op was replaced or erased."""
        worklist = _OnePass(cluster.regions[0])
        self._drain(Rewriter(worklist, cluster.body))
        return any(op.block is None for op in worklist.ops)
