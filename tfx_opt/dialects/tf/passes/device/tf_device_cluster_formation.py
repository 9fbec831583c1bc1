from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.dependencies import Dependencies
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.transforms.wrapping import wrap_in_launch
from tfx_opt.ir import UNKNOWN_LOC, Builder, Operation
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.ordering import sort_by_dependence


@module_pass("tf-device-cluster-formation")
def form_launches(module: Module) -> None:
    """Gather the ops that share a `device` into as few `tf_device.launch` ops as their dependencies allow.

    It works on the ops directly in a function or an island. A launch takes the place of its last op.
    """
    holders = [op for op in module.walk() if isinstance(op, Func | Island)]
    blocks = [block for op in holders for block in op.regions[0].blocks if any(map(_device_of, block.ops))]
    if not blocks:
        return
    effects = analysis_of(module, SideEffects)
    for dependencies in [Dependencies(block, effects) for block in blocks]:
        for cluster in _find_clusters(dependencies):
            build = Builder(dependencies.block, cluster.ops[-1], UNKNOWN_LOC)
            dependencies.absorb(wrap_in_launch(build, cluster.ops, cluster.device), cluster.ops)
            for op in cluster.ops:
                op.remove_attr(DEVICE)
        # An op may now precede a launch that it waits for.
        sort_by_dependence(dependencies.block.without_terminator(), dependencies.of)


def _device_of(op: Operation) -> str | None:
    """A launch has a device too, but cannot give it up."""
    return None if TERMINATOR in op.spec.traits or DEVICE in op.spec.attributes else op.get_str(DEVICE)


class _Cluster:
    """Sets of clusters are bit masks."""

    def __init__(self, device: str, number: int) -> None:
        self.device = device
        self.bit = 1 << number
        self.ops: list[Operation] = []
        self.dependents = 0
        """The clusters that wait for this one. Kept up to date only while it can still grow."""


def _find_clusters(dependencies: Dependencies) -> list[_Cluster]:
    """Each op joins the latest cluster of its device, unless that would make a cycle or swap two effects."""
    clusters: list[_Cluster] = []
    latest: dict[str, _Cluster] = {}
    owner: dict[Operation, _Cluster] = {}
    upstream: dict[Operation, int] = {}  # For an op in no cluster, the nearest clusters that it waits for.
    for op in dependencies.block.ops:
        direct = indirect = 0
        for earlier in dependencies.of(op):
            if earlier in owner:
                direct |= owner[earlier].bit
            else:
                indirect |= upstream[earlier]
        awaited = direct | indirect
        if not (device := _device_of(op)):
            upstream[op] = awaited
            continue
        cluster = latest.get(device)
        if (
            cluster is None
            or indirect & cluster.bit
            or awaited & cluster.dependents
            or any(cluster.ops[-1].is_before(earlier) for earlier in dependencies.on_state(op))
        ):
            cluster = latest[device] = _Cluster(device, len(clusters))
            clusters.append(cluster)
        cluster.ops.append(op)
        owner[op] = cluster
        for other in latest.values():
            if other is not cluster and awaited & (other.bit | other.dependents):
                other.dependents |= cluster.bit | cluster.dependents
    return clusters
