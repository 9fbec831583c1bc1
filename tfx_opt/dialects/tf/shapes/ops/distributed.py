"""Collectives, and the ops that replicate, partition and feed TPU computations."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import Result, shape_of
from tfx_opt.ir import DYNAMIC, TensorType
from tfx_opt.shapes.dims import SCALAR, VECTOR, Dims, divided, joined, part, replaced, same_shape, times


@shape_of("""
    CrossReplicaSum CollectivePermute CollectiveReduceV2 CollectiveReduceV3 CollectiveAllToAllV2 TPUCopyWithLayout
    TPUReplicatedOutput
""")
def like_first_operand(op: Query) -> Dims:
    return op.shape(0)


@shape_of("TPUAnnotateTensorsWithDynamicShape TPUCopyWithDynamicShape")
def like_each_operand(op: Query) -> list[Dims]:
    return op.shapes[: op.result_count]


@shape_of("TPUEmbeddingActivations")
def like_second_operand(op: Query) -> Dims:
    return op.shape(1)


@shape_of("TPUReplicatedInput")
def replicated_input(op: Query) -> Result:
    shape = same_shape(*op.shapes)
    held = next((subtypes for operand in op.op.operands if (subtypes := subtypes_of(operand.type))), ())
    return op.handle(*held).with_shape(shape) if held else shape


def _partition_counts(op: Query, rank: int, count: int) -> list[int]:
    """Into how many pieces each dimension is cut. `count` is the number of pieces in all."""
    if op.name.endswith("V2"):
        return op.ints_attr("partition_dims") or [1] * rank
    axis = op.int_attr("partition_dim")
    return [count if each == axis else 1 for each in range(rank)]


@shape_of("TPUPartitionedInput TPUPartitionedInputV2")
def partitioned_input(op: Query) -> Result:
    def whole(piece: Dims) -> Dims:
        if piece is None:
            return None
        counts = _partition_counts(op, len(piece), len(op.shapes))
        return tuple([times(size, count) for size, count in zip(piece, counts, strict=True)])

    if op.name.endswith("V2"):
        op.flag("is_packed")  # TensorFlow reads it, and so infers nothing without it.
    if held := op.held(0):
        return op.handle(held.with_shape(whole(held.shape))).with_shape(op.shape(0))
    return whole(same_shape(*op.shapes))


@shape_of("TPUPartitionedOutput TPUPartitionedOutputV2")
def partitioned_output(op: Query) -> Dims:
    shape = op.shape(0)
    if shape is None or (op.name.endswith("V2") and not op.ints_attr("partition_dims")):
        return None
    counts = _partition_counts(op, len(shape), op.result_count)
    return tuple([divided(size, count) for size, count in zip(shape, counts, strict=True)])


@shape_of("AllToAll")
def all_to_all(op: Query) -> Dims:
    shape, count = op.shape(0), op.int_attr("split_count")
    if shape is None:
        return None
    joined_axis, split_axis = op.int_attr("concat_dimension"), op.int_attr("split_dimension")
    shape = replaced(shape, joined_axis, times(shape[joined_axis], count))
    return replaced(shape, split_axis, divided(shape[split_axis], count))


@shape_of("CollectiveGatherV2 CollectiveReduceScatterV2")
def other_first_dimension(op: Query) -> Dims:
    return joined(VECTOR, part(op.shape(0), 1))


@shape_of("CollectiveBcastRecv CollectiveBcastSend CollectiveGather InfeedDequeue OutfeedDequeue TPUDummyInput XlaRecv")
def declared_shape(op: Query) -> Dims:
    return op.shape_attr("shape") if op.has("shape") else None


@shape_of("InfeedDequeueTuple OutfeedDequeueTuple")
def declared_shapes(op: Query) -> list[Dims] | None:
    return op.shapes_attr("shapes") if op.has("shapes") else None


@shape_of("TPUCompilationResult CollectiveAssignGroupV2 GlobalIterId TPURoundRobin")
def scalar(op: Query) -> Dims:
    return SCALAR


@shape_of("TPUOrdinalSelector TPUGetLayoutOp")
def ordinals(op: Query) -> Dims:
    return (DYNAMIC,)


@shape_of("_XlaCompileMlirPlaceholderProgramKey")
def program_key(op: Query) -> Dims:
    return (3,)


@shape_of("_TPUCompileMlir")
def compile_(op: Query) -> list[TensorType | Dims]:
    """A status, then a key for each program."""
    return [SCALAR, *[(3,)] * (op.result_count - 1)]
