"""Splits one step of an embedding model into four stages, each of which can be a cluster of its own."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import callee_of
from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.tpu.embedding_loop import PHASE, EmbeddingLoop
from tfx_opt.dialects.tf.ops.markers import REPLICATION_INFO
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILATION_STATUS, REPLICATED_INPUT, REPLICATED_OUTPUT
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import Block, Builder, Operation, SymbolRefAttr, SymbolTables, Value
from tfx_opt.rewrite.regions import escaping_results, inputs_of_ops, used_values
from tfx_opt.support.walks import reachable

Ops = dict[Operation, None]


class Stage(NamedTuple):
    ops: list[Operation]
    inputs: list[Value]
    outputs: list[Value]


class Stages(NamedTuple):
    """In the order in which they run."""

    host: Stage
    """What has nothing to do with the TPU, such as counting steps."""
    forward: Stage
    core: Stage
    """The dense part of the model, with the host ops that feed it or use its results."""
    backward: Stage


def split_into_stages(found: EmbeddingLoop) -> Stages:
    """Sort the body's ops into stages. A TPU value that crosses into another leaves its cluster and enters again."""
    block = found.body.body
    for op in (*found.forward, *found.backward):
        op.remove_attr(PHASE)
    _bypass_returned_resources(block)
    taken: Ops = dict.fromkeys([*found.settings, block.terminator])
    forward = _forward_ops(found, taken)
    taken |= forward
    backward = _backward_ops(found, taken)
    taken |= backward
    seeds = [op for op in block.ops if _is_on_tpu(op)] + [user for op in forward for user in _users(op)]
    core = _closure([op for op in seeds if op not in taken], lambda op: [*_producers(op), *_users(op)], taken)
    taken |= core
    host = {op: None for op in block.ops if op not in taken}
    groups = [[op for op in block.ops if op in members] for members in (host, forward, core, backward)]
    _check_order(groups)
    return Stages(*[Stage(ops, inputs_of_ops(ops), escaping_results(ops)) for ops in groups])


def _is_on_tpu(op: Operation) -> bool:
    return REPLICATION_INFO in op.attributes


def _producers(op: Operation) -> list[Operation]:
    return [value.op for value in used_values(op) if value.op is not None]


def _users(op: Operation) -> list[Operation]:
    block = op.block
    assert block is not None
    return [outer for user in op.users if (outer := block.ancestor_of(user))]


def _closure(seeds: Iterable[Operation], neighbours: Callable[[Operation], list[Operation]], avoid: Ops) -> Ops:
    return reachable(seeds, lambda op: [other for other in neighbours(op) if other not in avoid])


def _bypass_returned_resources(block: Block) -> None:
    """A call that only hands a resource back would tie all its users to the call's stage."""
    symbols = SymbolTables()
    for call in block.ops:
        if (callee := callee_of(call, symbols)) is None or len(callee.returns) != 1:
            continue
        for result, value in zip(call.results, map(origin_of, callee.returns[0].operands)):
            is_argument = value.op is None and value.block is callee.body and value.index < len(call.operands)
            if is_argument and is_resource(result.type) and call.operands[value.index].type is result.type:
                result.replace_uses(call.operands[value.index])


def _forward_ops(found: EmbeddingLoop, taken: Ops) -> Ops:
    """The marked ops and all that they need."""
    ops = _closure(found.forward, _producers, taken)
    for op in found.backward:
        if op in ops:
            raise op.error("is in the backwards pass, but the forwards pass needs its result")
    for op in list(ops):
        if op.name == REPLICATED_INPUT and not all(user in ops for user in _users(op)):
            del ops[op]
            ops[_private_copy(op, ops)] = None
    for op in [op for op in ops if _is_on_tpu(op)]:
        for result in op.results:
            others = {user for user in _users(op) if _is_on_tpu(user) and user not in ops}
            if _is_used_by(result, others):
                ops[_leave_and_enter(result, others, found.replicas)[0]] = None
    return ops


def _backward_ops(found: EmbeddingLoop, taken: Ops) -> Ops:
    """The marked ops and all that use their results."""
    ops = _closure(found.backward, _users, taken)
    for value in inputs_of_ops(list(ops)):
        source = value.op
        if source is None:
            continue
        if source.name == REPLICATED_INPUT:
            ops[source if all(user in ops for user in _users(source)) else _private_copy(source, ops)] = None
        elif _is_on_tpu(source):
            users = {user for user in _users(source) if user in ops and _is_on_tpu(user)}
            if _is_used_by(value, users):
                ops |= dict.fromkeys(_leave_and_enter(value, users, found.replicas)[1:])
    return ops


def _is_used_by(value: Value, ops: Collection[Operation]) -> bool:
    return value.block is not None and any(value.block.ancestor_of(user) in ops for user in value.users)


def _redirect(old: Value, new: Value, ops: Collection[Operation]) -> None:
    block = old.block
    assert block is not None
    old.replace_uses(new, lambda user: block.ancestor_of(user) in ops)


def _private_copy(op: Operation, users: Collection[Operation]) -> Operation:
    copy = Builder.after(op).insert(op.clone())
    _redirect(op.result, copy.result, users)
    return copy


def _leave_and_enter(value: Value, users: Collection[Operation], replicas: int) -> list[Operation]:
    """Take `value` to `users` by way of the host. Return the new ops: the first leaves, and the others enter."""
    source = value.op
    assert source is not None
    build = Builder.after(source)
    ops = [build.op(REPLICATED_OUTPUT, [value], [value.type] * replicas, {"device": ""})]
    ops.append(build.op(REPLICATED_INPUT, ops[0].results, [value.type], {"device": ""}))
    if source.name == "tf.TPUAnnotateTensorsWithDynamicShape":
        ops.append(build.op(source.name, ops[1].results, [value.type], source.attributes))
    _redirect(value, ops[-1].result, users)
    return ops


def _check_order(groups: list[list[Operation]]) -> None:
    position = {op: index for index, ops in enumerate(groups) for op in ops}
    for op, index in position.items():
        for producer in _producers(op):
            if position[producer] > index:
                raise op.error(f"needs the result of '{producer.name}', which belongs to a later stage of the step")


def make_cluster(block: Block, found: EmbeddingLoop, name: str) -> None:
    """Make the TPU ops in a block of copied stages a cluster with its own name, metadata and compilation result."""
    build = Builder(block, block.first)
    for op in found.settings:
        build.insert(op.clone())
    for op in block.walk():
        for key in (REPLICATION_INFO, COMPILATION_STATUS):
            if key in op.attributes:
                op.set_attr(key, name)


def build_call(build: Builder, function: Func, arguments: Sequence[Value]) -> Sequence[Value]:
    return build_partitioned_call(build, SymbolRefAttr(function.symbol), function.type, arguments, stateful=True)
