from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tpu_ops import METADATA, PARTITIONED_INPUT, REPLICATED_INPUT
from tfx_opt.ir import AttributeLike, Builder, Operation, erase_all
from tfx_opt.pipeline import function_pass


@function_pass("tf-tpu-reorder-replicate-partitioned-inputs")
def reorder_inputs(function: Func) -> None:
    """Turn a replicated input of partitioned inputs into a partitioned input of replicated inputs.

    Cluster formation can then move the partitioned input inside the `tf_device.replicate`.
    """
    inputs = [op for op in function.walk() if op.name in (METADATA, PARTITIONED_INPUT, REPLICATED_INPUT)]
    cores = next((op.get_int("num_cores_per_replica") for op in inputs if op.name == METADATA), None)
    for op in inputs:
        if op.name == REPLICATED_INPUT and any(operand.defined_by(PARTITIONED_INPUT) for operand in op.operands):
            _reorder(op, _sources_of(op), cores)
    if inputs:
        erase_all(op for op in function.walk(PARTITIONED_INPUT) if not op.is_used)


def _sources_of(replicated: Operation) -> list[Operation]:
    """Each replica's partitioned input. They must be alike."""
    sources = [op for operand in replicated.operands if (op := operand.defined_by(PARTITIONED_INPUT))]
    if len(sources) != len(replicated.operands):
        raise replicated.error(f"expects all inputs from '{PARTITIONED_INPUT}' ops")
    first, *others = sources
    for other in others:
        if other.get_ints("partition_dims") != (dims := first.get_ints("partition_dims")):
            raise other.error(f"expects partition_dims = {dims} but found {other.get_ints('partition_dims')}")
        if other.get_flag("is_packed") != first.get_flag("is_packed"):
            raise other.error("packing should match across ops")
        if len(other.operands) != len(first.operands):
            raise other.error(f"expects {len(first.operands)} operands but found {len(other.operands)}")
        if any(other.get_str(name) != first.get_str(name) for name in ("_XlaSharding", "_XlaShardingV2")):
            raise replicated.error(f"expects all inputs from '{PARTITIONED_INPUT}' ops to have identical XLA sharding")
    return sources


def _reorder(replicated: Operation, sources: list[Operation], cores: int | None) -> None:
    first = sources[0]
    by_core = list(zip(*[source.operands for source in sources]))
    if first.get_flag("is_packed"):
        if cores is None:
            raise first.error("num cores per replica unavailable, metadata missing?")
        by_core = by_core[:1] * cores
    elif cores not in (None, len(by_core)):
        raise first.error(f"expects {cores} operands but found {len(by_core)}")
    build = Builder.before(replicated)
    parts = []
    attributes: dict[str, AttributeLike]
    for values in by_core:
        is_packed = replicated.get_flag("is_packed") or (first.get_flag("is_packed") and len(set(values)) == 1)
        attributes = {**replicated.attributes, "is_packed": is_packed}
        parts.append(
            build.op(REPLICATED_INPUT, values[:1] if is_packed else values, [values[0].type], attributes).result
        )
    attributes = {**first.attributes, "is_packed": False}
    whole = build.op(PARTITIONED_INPUT, parts, replicated.result_types, attributes, location=first.location)
    replicated.replace_with(whole.results)
