"""Follows a size that is known only at run time back to where it first appears, which is mostly an input's batch.

Two sizes with one origin are equal, so tensors that have them need no broadcasting.
"""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.ir import DYNAMIC, Operation, Value

Axis = tuple[Value, int]

_SAME_SHAPE = frozenset({"SameOperandsAndResultShape", "SameOperandsAndResultTypeResolveRef"})
_BROADCASTING = frozenset({"ResultsBroadcastableShape", "BroadcastingElementwise"})
_LIKE_FIRST_OPERAND = frozenset({
    "tf.Identity", "tf.StopGradient", "tf.BiasAdd", "tf.FusedBatchNorm", "tf.FusedBatchNormV2", "tf.FusedBatchNormV3",
})  # fmt: skip
_KEEPING_BATCH = frozenset({
    "tf.Conv2D", "tf.Conv3D", "tf.DepthwiseConv2dNative", "tf.MaxPool", "tf.MaxPool3D", "tf.AvgPool", "tf.AvgPool3D",
    "tf.ResizeBilinear", "tf.ResizeNearestNeighbor",
})  # fmt: skip


class Origins:
    def __init__(self) -> None:
        self._found: dict[Axis, Axis] = {}

    def note(self, axis: Axis, origin: Axis) -> None:
        self._found[axis] = origin

    def of(self, axis: Axis) -> Axis:
        pending = [axis]
        while axis not in self._found:
            sources = _sources(*pending[-1])
            if unseen := [source for source in sources if source not in self._found]:
                pending.append(unseen[0])
            else:
                origins, current = {self._found[source] for source in sources}, pending.pop()
                self._found[current] = origins.pop() if len(origins) == 1 else current
        return self._found[axis]


def element_of(vector: Value, index: int) -> int | Axis | None:
    """An element of a `tf` shape or scalar, if it is a constant or the size of an axis."""
    while (op := vector.op) is not None:
        if (numbers := constant_ints(vector)) is not None:
            return numbers[index] if index < len(numbers) else None
        if op.name == "tf.Shape":
            shape = op.operands[0].type.shape
            if shape is None or index >= len(shape):
                return None
            return (op.operands[0], index) if shape[index] == DYNAMIC else shape[index]
        if (source := _element_source(op, index)) is None:
            return None
        vector, index = source
    return None


def _element_source(op: Operation, index: int) -> tuple[Value, int] | None:
    if op.name == "tf.Pack" and op.result.type.rank == 1 and index < len(op.operands):
        return op.operands[index], 0
    if op.name == "tf.ConcatV2" and op.result.type.rank == 1:
        for part in op.operands[:-1]:
            if part.type.size is None:
                return None
            if index < part.type.size:
                return part, index
            index -= part.type.size
    if op.name == "tf.StridedSlice" and op.operands[0].type.rank == 1 and (length := op.operands[0].type.size):
        begin = constant_ints(op.operands[1])
        is_plain = not op.get_int("ellipsis_mask") and not op.get_int("new_axis_mask")
        if is_plain and begin and constant_ints(op.operands[3]) == [1]:
            first = 0 if _has_bit(op, "begin_mask") and not _has_bit(op, "shrink_axis_mask") else begin[0]
            return op.operands[0], index + (max(first + length, 0) if first < 0 else first)
    return None


def _has_bit(op: Operation, mask: str) -> bool:
    return bool((op.get_int(mask) or 0) & 1)


def _sources(value: Value, axis: int) -> list[Axis]:
    """The axes from which this one has its size. With several, it has the size to which they broadcast."""
    op, rank = value.op, value.type.rank
    if op is None or rank is None or value.index:
        return []
    sources = _candidates(op, axis, rank)
    shapes = [source.type.shape for source, _ in sources]
    is_known = all(shape and 0 <= at < len(shape) and shape[at] == DYNAMIC for shape, (_, at) in zip(shapes, sources))
    return sources if is_known else []


def _candidates(op: Operation, axis: int, rank: int) -> list[Axis]:
    if not op.operands:
        return []
    first = op.operands[0]
    if op.name in _LIKE_FIRST_OPERAND or _SAME_SHAPE.intersection(op.spec.traits):
        return [(first, axis)]
    if op.name in ("stablehlo.select", "stablehlo.clamp"):
        return [(op.operands[1], axis)]
    if _BROADCASTING.intersection(op.spec.traits) and "broadcast_dimensions" not in op.attributes:
        return _broadcast_from(op, rank - axis)
    if op.name in _KEEPING_BATCH:
        return [(first, 0)] if axis == 0 else []
    match op.name:
        case "tf.MatMul" if axis == 0:
            return [(first, 1 if op.get_flag("transpose_a") else 0)]
        case "tf.Transpose" if len(order := constant_ints(op.operands[1]) or ()) == rank:
            return [(first, order[axis])]
        case "tf.Pad" | "tf.PadV2" if (constant_ints(op.operands[1]) or [])[2 * axis : 2 * axis + 2] == [0, 0]:
            return [(first, axis)]
        case "tf.ConcatV2" if (along := constant_ints(op.operands[-1])) and along[0] % rank != axis:
            return [(first, axis)]
        case "tf.Mean" | "tf.Sum" | "tf.Max" | "tf.Min" if first.type.rank and (axes := constant_ints(op.operands[1])):
            reduced = [each % first.type.rank for each in axes]
            keeps_its_place = axis < min(reduced) or first.type.rank == rank
            return [(first, axis)] if keeps_its_place and axis not in reduced else []
        case "tf.Reshape" | "tf.BroadcastTo" if isinstance(element := element_of(op.operands[1], axis), tuple):
            return [element]
    return []


def _broadcast_from(op: Operation, from_end: int) -> list[Axis]:
    sources = []
    for operand in op.operands:
        if (shape := operand.type.shape) is None:
            return []
        if len(shape) >= from_end and shape[-from_end] != 1:
            sources.append((operand, len(shape) - from_end))
    return sources
