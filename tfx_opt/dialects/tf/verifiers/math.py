"""Comparisons, selections, reductions and matrix products."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.verifiers.common import (
    constant_int,
    differ,
    require_rank,
    require_rank_at_least,
    require_rank_at_most,
    require_results,
    size_of,
)
from tfx_opt.dialects.tf.verifiers.registry import checks_constants, checks_types
from tfx_opt.dialects.tf.verifiers.traits import verify_broadcast
from tfx_opt.ir import I1, Operation, TensorType
from tfx_opt.ir.types import broadcast_shapes, shapes_are_compatible


@checks_types("Equal NotEqual")
def _comparison(op: Operation) -> None:
    if op.get_flag("incompatible_shape_error"):
        verify_broadcast(op)


@checks_types("ToBool")
def _to_bool(op: Operation) -> None:
    require_results(op, [TensorType((), I1)])


@checks_types("Select")
def _select(op: Operation) -> None:
    condition, then, otherwise = [type.shape for type in op.operand_types]
    if not shapes_are_compatible(then, otherwise):
        raise op.error("requires t and e have compatible shapes")
    data = otherwise if then is None else then
    if not condition or data is None or len(condition) == len(data):
        return
    if len(condition) != 1:
        raise op.error("requires that pred is a scalar OR has the same rank as t and e OR is a vector")
    if not data:
        raise op.error("requires that t and e are nonscalar when pred is a vector")
    if any(differ(condition[0], size_of(operand, 0)) for operand in op.operands[1:]):
        raise op.error("requires that, when pred is a vector, the shape matches the first dimension of t and e")


@checks_constants("All Any")
def _reduction(op: Operation) -> None:
    tensor, axes = op.operands
    if (axes.type.rank or 0) > 1:
        raise op.plain_error("dimensions can only be 0D or 1D tensor")
    rank = tensor.type.rank
    for index, axis in enumerate(constant_ints(axes) or ()):
        if rank is not None and not -rank <= axis < rank:
            raise op.plain_error(f"{index}-th dimension should be in the range of [{-rank}, {rank})")


@checks_constants("Cumprod Cumsum CumulativeLogsumexp")
def _scan(op: Operation) -> None:
    require_rank(op, op.operands[1], 0, "requires scalar axis operand")
    rank, axis = op.operands[0].type.rank, constant_int(op.operands[1])
    if rank is not None and axis is not None and not -rank <= axis < rank:
        raise op.plain_error(f"axis operand should be within range [{-rank}, {rank}); actual value: {axis}")


@checks_constants("UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum")
def _unsorted_segments(op: Operation) -> None:
    data, ids, count = op.operands
    require_rank(op, count, 0, "number of segments should be a 0-D tensor")
    require_rank_at_least(
        op, data, ids.type.rank or 0, "requires segment ids rank to be less than or equal to data's rank"
    )
    for axis, (ours, theirs) in enumerate(zip(ids.type.shape or (), data.type.shape or ())):
        if differ(ours, theirs):
            raise op.error(
                f"requires segment ids shape to be a prefix of data shape, but dimension #{axis} differs: "
                f"{ours} vs. {theirs}"
            )
    if (constant_int(count) or 0) < 0:
        raise op.error("num of segments cannot be negative")


@checks_types("TopKV2")
def _top_k(op: Operation) -> None:
    require_rank_at_least(op, op.operands[0], 1, "requires input operand to have at least 1 dimension")
    require_rank(op, op.operands[1], 0, "requires k operand to be 0D tensor")


@checks_types("Einsum")
def _einsum(op: Operation) -> None:
    if len(op.operands) not in (1, 2):
        raise op.error("must have 1 or 2 operands")


@checks_types("Qr")
def _qr(op: Operation) -> None:
    require_rank_at_least(op, op.operands[0], 2, "requires ranked input tensor to be of rank 2 or more")


@checks_types("MatrixBandPart")
def _band_part(op: Operation) -> None:
    matrices = op.operands[0]
    require_rank_at_least(op, matrices, 2, f"requires `input` to have rank of at least 2, but found '{matrices.type}'")
    for name in ("num_lower", "num_upper"):
        count = op.operand(name)
        require_rank_at_most(op, count, 0, f"requires `{name}` to have 0 dimensions, but found '{count.type}'")


@checks_types("BatchMatMul BatchMatMulV2")
def _batch_matmul(op: Operation) -> None:
    for side, operand in zip(("lhs", "rhs"), op.operands):
        require_rank_at_least(op, operand, 2, f"requires {side} operand to have rank at least two")
    (x, y), output = op.operand_types, op.result.type.shape
    if x.shape is None or y.shape is None:
        return
    operands = f"batch dimensions for lhs shape '{x}' and rhs shape '{y}'"
    if op.name == "tf.BatchMatMul" and any(map(differ, x.shape[:-2], y.shape[:-2])):
        raise op.error(f"found mismatching {operands}")
    batch = broadcast_shapes(x.shape[:-2], y.shape[:-2])
    if batch is None:
        raise op.error(f"found incompatible broadcast {operands}")
    if output is None:
        return
    if len(output) != len(batch) + 2:
        raise op.error(f"found invalid output rank, expected {len(batch) + 2} but got {len(output)}")
    for expected, found in zip(batch, output):
        if differ(expected, found):
            raise op.error(f"has mismatching input batch dimension {expected} and output batch dimension {found}")
    rows, columns = x.shape[-1 if op.get_flag("adj_x") else -2], y.shape[-2 if op.get_flag("adj_y") else -1]
    for noun, expected, found in (("row", rows, output[-2]), ("col", columns, output[-1])):
        if differ(expected, found):
            raise op.error(f"found invalid output dimension on {noun}, expected {expected} but got {found}")
