from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.entry_points import PARTITIONED_CALLS
from tfx_opt.dialects.tf.analysis.tpu.bridge_support import warn_of_unsupported_ops
from tfx_opt.dialects.tf.ops import tpu_ops
from tfx_opt.dialects.tf.ops.markers import (
    COMPILE_DEVICE_TYPE,
    DEVICE,
    LEGACY_REPLICATION_INFO,
    OUTSIDE_COMPILATION,
    REPLICATION_INFO,
)
from tfx_opt.dialects.tf.ops.sharding import SHARDING, parse_sharding
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.ops.tpu_ops import METADATA, REPLICATED_INPUT, REPLICATED_OUTPUT
from tfx_opt.ir import DiagnosticError, Operation, StringAttr
from tfx_opt.pipeline import module_pass

_CHECK = "TF2XLA TPU bridge input check:"
_FAN_IN = (REPLICATED_INPUT, tpu_ops.PARTITIONED_INPUT, tpu_ops.OLD_PARTITIONED_INPUT)
_FAN_OUT = (REPLICATED_OUTPUT, tpu_ops.PARTITIONED_OUTPUT, tpu_ops.OLD_PARTITIONED_OUTPUT)
_BORDER = frozenset({*_FAN_IN, *_FAN_OUT})
_STRUCTURE = _BORDER | {
    "builtin.module", "func.func", "func.return", METADATA, "tf.OutfeedEnqueueTuple",
    "tf_executor.fetch", "tf_executor.graph", "tf_executor.island", "tf_executor.yield",
}  # fmt: skip
"""The ops that need not be in the cluster of their neighbours."""
_MAY_HOLD_STRINGS = _BORDER | {*PARTITIONED_CALLS, "tf.Assert", "tf.Const", "tf.While", "tf.XlaSetDynamicDimensionSize"}

Errors = Iterator[DiagnosticError]


@module_pass("tf-tpu-validate-inputs")
def validate_inputs(module: Module) -> None:
    """Check that a graph's TPU clusters, as `_tpu_replicate` marks them, are well formed.

    Replicated and partitioned inputs and outputs must fit the numbers of replicas and cores. A value
    may not go straight from one cluster to another. Shardings must name cores that exist. An op that
    must be compiled may not use strings. An op for a TPU must belong to a cluster.
    """
    ops = list(module.walk(post_order=True))
    metadata = {_cluster_of(op) or op.get_str(REPLICATION_INFO): op for op in ops if op.name == METADATA}
    metadata.pop(None, None)
    errors: list[DiagnosticError] = []
    borders: dict[tuple[Operation, Operation], None] = {}
    for op in ops:
        cluster = _cluster_of(op)
        if op.name in _BORDER:
            errors += _check_neighbours_are_clustered(op)
            settings = [metadata.get(_cluster_of(other)) for other in _neighbours(op)]
            borders.update({(op, found): None for found in settings if found is not None})
        elif cluster is not None and op.name not in _STRUCTURE:
            errors += _check_successors(op, cluster)
        if cluster in metadata:
            errors += _check_types(op, metadata[cluster])
            errors += _check_sharding(op, metadata[cluster])
        if op.get_str(COMPILE_DEVICE_TYPE) == "TPU" and op.get_str(REPLICATION_INFO) not in metadata:
            errors.append(op.error(f"{_CHECK} found a single-core TPU graph"))
    errors += [error for op, settings in borders for error in _check_fan(op, settings)]
    warn_of_unsupported_ops(module)
    if errors:
        raise DiagnosticError(*[diagnostic for error in errors for diagnostic in error.diagnostics])


def _cluster_of(op: Operation) -> str | None:
    return op.get_str(LEGACY_REPLICATION_INFO)


def _producers(op: Operation) -> list[Operation]:
    """The ops that compute the operands, looking into islands."""
    values = [value.op.yielded[value.index] if isinstance(value.op, Island) else value for value in op.operands]
    return list({value.op: None for value in values if value.op is not None and value.op.name not in _STRUCTURE})


def _consumers(op: Operation) -> list[Operation]:
    """The ops that use the results, looking out of islands."""
    users: list[Operation] = []
    for user, index in [use for result in op.results for use in result.uses]:
        island = user.parent if user.name == "tf_executor.yield" else None
        users += island.results[index].users if island else [user]
    return [user for user in dict.fromkeys(users) if user.name not in _STRUCTURE]


def _neighbours(border: Operation) -> list[Operation]:
    """The ops on the cluster's side of an input or output."""
    return _consumers(border) if border.name in _FAN_IN else _producers(border)


def _check_neighbours_are_clustered(border: Operation) -> Errors:
    if border.name not in (REPLICATED_INPUT, REPLICATED_OUTPUT):
        return
    for other in _neighbours(border):
        if _cluster_of(other) is None and REPLICATION_INFO not in other.attributes:
            role = "predecessor" if border.name == REPLICATED_INPUT else "successor"
            yield border.error(f"{_CHECK} non-cluster op = {other.name} has invalid {role} op = {border.name}")


def _check_successors(op: Operation, cluster: str) -> Errors:
    if not cluster:
        yield op.error(f"{_CHECK} empty {LEGACY_REPLICATION_INFO} attr for op = {op.name}")
        return
    if not isinstance(op.parent, Island):
        return
    for user in _consumers(op):
        if not (other := _cluster_of(user)):
            user.warn(
                f"{_CHECK} cluster op = {op.name} with cluster = {cluster} has successor as non cluster op {user.name}"
            )
        elif other != cluster:
            yield user.error(
                f"{_CHECK} mismatch clusters tpu_replicate attr. Parent op {op.name} with cluster = {cluster} "
                f"has successor cluster op {user.name} with cluster = {other}"
            )


def _check_fan(border: Operation, metadata: Operation) -> Errors:
    setting = "num_replicas" if border.name in (REPLICATED_INPUT, REPLICATED_OUTPUT) else "num_cores_per_replica"
    noun, count = ("inputs", len(border.operands)) if border.name in _FAN_IN else ("outputs", len(border.results))
    figures = f"{setting}={metadata.get_int(setting)} no. of {noun}={count}"
    if border.get_flag("is_packed"):
        if count != 1:
            yield border.error(f"{_CHECK} packed with number of inputs not 1. {figures}")
    elif count != metadata.get_int(setting):
        yield border.error(f"{_CHECK} number of {noun} inconsistent. {figures}")


def _check_types(op: Operation, metadata: Operation) -> Errors:
    if op.name in _MAY_HOLD_STRINGS or all(value.type.element is not STRING for value in (*op.operands, *op.results)):
        return
    may_move_to_host = metadata.get_flag("allow_soft_placement") or OUTSIDE_COMPILATION in op.attributes
    if may_move_to_host and "TPU" not in (op.get_str(DEVICE) or ""):
        return
    problem = "TF/XLA TPU bridge input check: found invalid op."
    if op.name == "tf.Identity":
        op.warn(f"{problem} {op.name} can't be both xla and non-xla")
    else:
        error = op.error(f"{problem} Can't be both xla and non-xla")
        yield error.hint("XLA has no strings: mark the op for outside compilation, or allow soft placement")


def _check_sharding(op: Operation, metadata: Operation) -> Errors:
    attribute = op.get_attr(SHARDING, StringAttr) or op.get_attr("sharding", StringAttr)
    if attribute is None or (sharding := parse_sharding(attribute)) is None:
        return
    cores = metadata.get_int("num_cores_per_replica") or 1
    arity = len(op.operands if op.name == "tf.OutfeedEnqueueTuple" else op.results)
    if sharding.kind == "TUPLE" and len(sharding.parts) != arity:
        yield op.error(f"{_CHECK} invalid no. of tuple shardings {len(sharding.parts)} for arity = {arity}")
    for core in [core for part in (sharding, *sharding.parts) if part.kind == "MAXIMAL" for core in part.cores]:
        if not 0 <= core < cores:
            yield op.error(f"{_CHECK} invalid sharding device {core} for num_cores_per_replica = {cores}")
