"""Gathering the ops that a compiler can take into clusters, and finding what it must know of their inputs.

A compiler's `Policy` says which ops it takes, and on what terms: to know the shape of a transpose, for one, it must
know the shape of its input and the value of its permutation. Such needs flow backwards, from results to operands.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.transforms.partitions import prerequisites_in
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, wrap_ops
from tfx_opt.ir import AttributeLike, Block, Builder, Operation, TensorType, Value
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.rewrite.regions import used_values


class Constraint(IntEnum):
    """What must be known of a value when its user is compiled. Each includes those before it."""

    RANK = 1
    SHAPE = 2
    VALUE = 3

    def __str__(self) -> str:
        return self.name.lower()

    def is_met_by(self, value: Value) -> bool:
        """Whether the IR already says this much."""
        if self is Constraint.VALUE:
            return value.op is not None and CONSTANT in value.op.spec.traits
        type = value.type
        if not isinstance(type, TensorType):
            return False
        return type.has_static_shape if self is Constraint.SHAPE else type.shape is not None


Constraints = dict[Value, Constraint]
Policy = Callable[[Operation, Mapping[Value, Constraint]], Mapping[Value, Constraint] | None]
"""From an op and the constraints on its results, those on its operands. None if it cannot be compiled so."""


def tighten(constraints: Constraints, more: Mapping[Value, Constraint]) -> None:
    """Of two constraints on one value, the stronger holds."""
    for value, constraint in more.items():
        constraints[value] = max(constraint, constraints.get(value, constraint))


def constraints_on_results(op: Operation, constraints: Constraints) -> Constraints:
    return {result: constraints[result] for result in op.results if result in constraints}


def propagate_constraints(ops: Sequence[Operation], policy: Policy, constraints: Constraints) -> Operation | None:
    """Add all that `constraints` imply for the operands of `ops`. Stop at an op that cannot meet its own: return it."""
    for op in reversed(ops):
        wanted = constraints_on_results(op, constraints)
        needed = policy(op, wanted)
        if needed is None and wanted:
            return op
        tighten(constraints, needed or {})
    return None


@dataclass(eq=False)
class Cluster:
    """Connected ops of one block and one device, all of which can wait until the last of them runs."""

    end: int
    """The position of that last op."""
    device: str
    ops: list[Operation] = field(default_factory=list)
    constraints: Constraints = field(default_factory=dict)
    """What must be known of the values that come from outside, beyond what the IR says."""


def find_clusters(block: Block, policy: Policy, effects: SideEffects) -> list[Cluster]:
    """The clusters of a block, in order. Each grows backwards from its last op, through operands.

    An op that cannot give a cluster what it needs stays outside, and its result is then a constrained input.
    """
    ops = block.ops
    prerequisites = prerequisites_in(block, effects)
    clusters: dict[int, Cluster] = {}
    deadlines: dict[Operation, int] = defaultdict(lambda: len(ops))  # Where the first that waits for an op runs.
    used_at: dict[Operation | None, set[int]] = defaultdict(set)  # The ends of the clusters that use an op.
    for position, op in reversed(list(enumerate(ops))):
        runs_at = position
        if op is not block.last:
            # The only cluster that the op can sink into is the first thing that waits for it.
            joinable = [clusters[deadlines[op]]] if deadlines[op] in used_at[op] else []
            fresh = Cluster(position, op.get_str(DEVICE) or "")
            for cluster in [*joinable, fresh]:
                if cluster.device == fresh.device and _admit(op, cluster, policy):
                    clusters[cluster.end], runs_at = cluster, cluster.end
                    for value in used_values(op):
                        used_at[value.op].add(cluster.end)
                    break
        for earlier in prerequisites[op]:
            deadlines[earlier] = min(deadlines[earlier], runs_at)
    for cluster in clusters.values():
        cluster.ops.reverse()
    return list(reversed(clusters.values()))


def _admit(op: Operation, cluster: Cluster, policy: Policy) -> bool:
    needed = policy(op, constraints_on_results(op, cluster.constraints))
    if needed is None:
        return False
    for result in op.results:
        cluster.constraints.pop(result, None)
    tighten(cluster.constraints, {value: need for value, need in needed.items() if not need.is_met_by(value)})
    cluster.ops.append(op)
    return True


def form_cluster(cluster: Cluster, policy_name: str) -> Operation:
    """Wrap the ops in a `tf_device.cluster` that names the policy."""
    attributes: dict[str, AttributeLike] = {"policy": policy_name}
    if cluster.device:
        attributes[DEVICE] = cluster.device
    return wrap_ops(Builder.after(cluster.ops[-1]), CLUSTER, cluster.ops, attributes)
