"""Finds the training loop whose embedding ops are marked with `_embedding_pipelining`."""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.analysis.calls import CallGraph, branches_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import REPLICATION_INFO
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILATION_RESULT, COMPILATION_STATUS, METADATA, REPLICATED_INPUT
from tfx_opt.ir import Operation

PHASE = "_embedding_pipelining"
"""It is "forward" or "backward". With `_sequential` after that, steps must not overlap."""
_MOST_REPLICAS = 1 << 16


class EmbeddingLoop(NamedTuple):
    loop: Operation
    cond: Func
    body: Func
    forward: list[Operation]
    """The marked ops that look rows up."""
    backward: list[Operation]
    """The marked ops that apply gradients to the tables."""
    settings: list[Operation]
    """The cluster's metadata and then, if it has one, its compilation result."""

    @property
    def cluster(self) -> str:
        return self.settings[0].get_str(REPLICATION_INFO) or ""

    @property
    def replicas(self) -> int:
        return self.settings[0].get_int("num_replicas") or 0


def marked_ops(module: Operation) -> list[Operation]:
    return [op for op in module.walk() if PHASE in op.attributes]


def find_embedding_loop(module: Operation, marked: list[Operation]) -> EmbeddingLoop:
    """Check that the marked ops are in one cluster, directly in the body of one `tf.While`."""
    phases: dict[str, list[Operation]] = {"forward": [], "backward": []}
    for op in marked:
        phase = op.get_str(PHASE) or ""
        if phase.removesuffix("_sequential") not in phases:
            raise op.error(f"embedding op has unknown {PHASE} attribute value {phase}.")
        phases[phase.removesuffix("_sequential")].append(op)
    if not phases["forward"]:
        raise marked[0].error("embedding backwards pass op with no forwards pass ops.")
    first = phases["forward"][0]
    body, cluster = first.parent, first.get_str(REPLICATION_INFO)
    if not isinstance(body, Func) or len(body.regions[0].blocks) != 1 or not body.returns or cluster is None:
        raise first.error(f"must have '{REPLICATION_INFO}', and be directly in a function with one block")
    for op in marked:
        if op.block is not first.block:
            raise op.error("embedding ops in two different regions")
        if (other := op.get_str(REPLICATION_INFO)) != cluster:
            raise op.error(f'embedding ops with different replication info "{cluster}" vs "{other or ""}"')
    settings = _settings(body, cluster)
    loop, cond = _owning_loop(module, body)
    _check_variables(body)
    return EmbeddingLoop(loop, cond, body, phases["forward"], phases["backward"], settings)


def _settings(body: Func, cluster: str) -> list[Operation]:
    settings: list[Operation] = []
    for name, key in ((METADATA, REPLICATION_INFO), (COMPILATION_RESULT, COMPILATION_STATUS)):
        found = [op for op in body.body.ops if op.name == name]
        if len(found) > 1 or not (found or settings):
            raise body.error(f"number of {name} in loop body is not 1")
        for op in found:
            if (other := op.get_str(key)) != cluster:
                raise op.error(f'is not part of the replication region "{cluster}" vs "{other or ""}"')
            if op.is_used:
                raise op.error("must be unused, because each stage of the loop gets its own")
        settings += found
    if not 0 < (settings[0].get_int("num_replicas") or 0) <= _MOST_REPLICAS:
        raise settings[0].error(f"requires 'num_replicas' to be from 1 to {_MOST_REPLICAS}")
    return settings


def _owning_loop(module: Operation, body: Func) -> tuple[Operation, Func]:
    graph = CallGraph(module)
    users = graph.users(body)
    if not users:
        raise body.error("unable to find while body user.")
    for user in users:
        if user.name != "tf.While" or user.get_symbol("cond") == body.symbol or body.contains(user):
            raise user.error("non while use of function.")
    if len(users) > 1:
        raise users[1].error("multiple users of function.").hint("tf-guarantee-all-funcs-one-use gives each its own")
    return users[0], branches_of(users[0], graph.symbols)[0]


def _check_variables(body: Func) -> None:
    """A variable enters the cluster through one packed input, of which each stage can have a copy."""
    for argument in body.arguments:
        if is_resource(argument.type):
            for count, op in enumerate([user for user in argument.users if user.name == REPLICATED_INPUT]):
                if not op.get_flag("is_packed"):
                    raise op.error("unexpected variable input, not packed")
                if count:
                    raise op.error("unexpected multiple TPUReplicatedInputOp for single argument")
