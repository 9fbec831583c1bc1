"""Ops that make tensors, measure them, or only move their elements."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.tf.ops.tf_type import STRING, is_ref
from tfx_opt.dialects.tf.rules.building import splat_value, tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Term,
    is_complex,
    is_number_or_bool,
    require,
    reshape,
    scalar,
    shape_of,
    static_shape,
    vector,
)
from tfx_opt.dialects.tfl.ops.attributes import MirrorPadAttr
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, PLAIN, as_i32, axis_of, ints_of, permuted, tfl
from tfx_opt.ir import DYNAMIC, I32, Attribute, DenseElementsAttr, Operation, Type, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import Ops
from tfx_opt.shapes.dims import dim

LEGALIZE.rename({
    "tf.BroadcastArgs": "tfl.broadcast_args", "tf.BroadcastTo": "tfl.broadcast_to", "tf.ExpandDims": "tfl.expand_dims",
    "tf.Fill": "tfl.fill", "tf.MatrixDiag": "tfl.matrix_diag", "tf.MatrixSetDiag": "tfl.matrix_set_diag",
    "tf.Pad": "tfl.pad", "tf.PadV2": "tfl.padv2", "tf.Range": "tfl.range", "tf.Rank": "tfl.rank",
    "tf.Shape": "tfl.shape", "tf.Slice": "tfl.slice", "tf.Squeeze": "tfl.squeeze", "tf.Tile": "tfl.tile",
    "tf.XlaDynamicUpdateSlice": "tfl.dynamic_update_slice",
})  # fmt: skip

_WITH_INDICES = {
    "tf.BatchToSpaceND": "batch_to_space_nd", "tf.Reshape": "reshape", "tf.RFFT2D": "rfft2d",
    "tf.SpaceToBatchND": "space_to_batch_nd", "tf.Transpose": "transpose",
}  # fmt: skip


@LEGALIZE.op("tf.Const")
def constant(*, value: Attribute, result_types: Sequence[Type]) -> Term:
    """The weights are shared, not copied."""
    if isinstance(value, DenseElementsAttr) and value.type is result_types[0]:
        return Ops("arith").constant(value=value)
    return tfl.pseudo_const(value=value)


@LEGALIZE.op(
    "tf.CheckNumerics", "tf.DeepCopy", "tf.EnsureShape", "tf.GuaranteeConst", "tf.Identity", "tf.IdentityN",
    "tf.PlaceholderWithDefault", "tf.PreventGradient", "tf.Snapshot", "tf.StopGradient",
)  # fmt: skip
def forward(*operands: Value, node: Operation) -> list[Value]:
    require(not any(is_ref(operand.type) for operand in operands), "it reads a TF1 variable")
    for operand, result in zip(operands, node.results):
        is_castable = operand.type is result.type or operand.type.element is STRING or is_number_or_bool(operand)
        is_strict = any(user.spec.dialect == "func" for user in result.users)
        require(is_castable or not is_strict, f"TFLite has no cast to '{result.type}'")
    return list(operands)


@LEGALIZE.op("tf.NoOp")
def nothing() -> list[Value]:
    return []


@LEGALIZE.op(*_WITH_INDICES)
def narrow_indices(x: Value, *indices: Value, node: Operation) -> Term:
    return tfl[_WITH_INDICES[node.name]](x, *map(as_i32, indices))


@LEGALIZE.op("tf.Transpose")
def transpose_runs(x: Value, order: Value, *, draft: Draft) -> Term:
    """The rank is less without axes of size 1, and with those merged that stay neighbours."""
    shape, axes = static_shape(x), ints_of(order, "its permutation")
    require(sorted(axes) == list(range(len(shape))), "it has no permutation")
    kept = [axis for axis, size in enumerate(shape) if size != 1]
    runs = _runs([kept.index(axis) for axis in axes if axis in kept])
    merged = draft(reshape(x, [math.prod(shape[kept[index]] for index in run) for run in sorted(runs)]))
    moved = draft(permuted(merged, [sorted(runs).index(run) for run in runs]))
    return reshape(moved, [shape[axis] for axis in axes])


def _runs(axes: list[int]) -> list[list[int]]:
    """Each is of axes that follow one another."""
    runs: list[list[int]] = []
    for axis in axes:
        if runs and runs[-1][-1] == axis - 1:
            runs[-1].append(axis)
        else:
            runs.append([axis])
    return runs


@LEGALIZE.op("tf.ShapeN")
def shapes(*operands: Value) -> list[Term]:
    return [tfl.shape(x) for x in operands]


@LEGALIZE.op("tf.OnesLike", "tf.ZerosLike")
def fill_like(x: Value, *, node: Operation) -> Term:
    require(is_number_or_bool(x), f"TFLite has no such op for {x.type.element}")
    number = scalar(int(node.name == "tf.OnesLike"), x.type.element)
    return tf.BroadcastTo(number, shape_of(x)) if is_complex(x) else tf.Fill(shape_of(x), number)


@LEGALIZE.op("tf.ConcatV2")
def concatenate(parts: list[Value], axis: Value) -> Term:
    return tfl.concatenation(*parts, axis=axis_of(axis), **PLAIN)


@LEGALIZE.op("tf.Concat")
def concatenate_after_axis(axis: Value, parts: list[Value]) -> Term:
    return concatenate(parts, axis)


@LEGALIZE.op("tf.Pack")
def pack(*parts: Value, axis: int = 0) -> Term:
    return tfl.pack(*parts, axis=axis, values_count=len(parts))


@LEGALIZE.op("tf.Unpack")
def unpack(x: Value, *, result_types: Sequence[Type], axis: int = 0) -> Term:
    return tfl.unpack(x, axis=axis, num=len(result_types))


@LEGALIZE.op("tf.Unpack")
def gather_each(x: Value, *, result_types: Sequence[Type], axis: int = 0) -> list[Term]:
    """This kernel has more types."""
    return [tfl.gather(x, scalar(index, I32), axis=axis, batch_dims=0) for index in range(len(result_types))]


@LEGALIZE.op("tf.Split")
def split(axis: Value, x: Value, *, result_types: Sequence[Type]) -> Term:
    return tfl.split(axis, x, num_splits=len(result_types))


@LEGALIZE.op("tf.Split")
def split_equally(axis: Value, x: Value, *, result_types: Sequence[Type]) -> Term:
    """This kernel has more types."""
    size = dim(result_types[0].shape, axis_of(axis))
    require(size != DYNAMIC, "the size of its parts is unknown")
    return tfl.split_v(x, vector([size] * len(result_types), I32), axis, num_splits=len(result_types))


@LEGALIZE.op("tf.SplitV")
def split_by_sizes(x: Value, sizes: Value, axis: Value, *, result_types: Sequence[Type]) -> Term:
    return tfl.split_v(x, as_i32(sizes), axis, num_splits=len(result_types))


@LEGALIZE.op("tf.Slice")
def whole_slice(x: Value, begin: Value, size: Value, *, node: Operation) -> Term:
    """At any rank, where the kernel has a limit."""
    require(x.type.has_static_shape and x.type is node.result.type, "it leaves something out")
    return x


@LEGALIZE.op("tf.StridedSlice")
def strided_slice(x: Value, *bounds: Value, node: Operation) -> Term:
    """TensorFlow ignores some bits of the masks, which TFLite would heed."""
    masks = {name: node.get_int(name) or 0 for name in node.spec.attributes}
    masks["begin_mask"] &= ~masks["shrink_axis_mask"]
    if (count := bounds[0].type.size) is not None:
        meant = {name: mask % (1 << count) for name, mask in masks.items()}
        if meant != masks and not take_hazard(node, "this slice keeps bits of its masks that are past its bounds"):
            masks = meant
        added = (meant["new_axis_mask"] & ~meant["ellipsis_mask"]).bit_count()
        is_idle = meant["ellipsis_mask"] and x.type.rank == count - added - 1
        require(not is_idle, "TFLite needs an ellipsis to stand for at least one axis")
    return tfl.strided_slice(x, *map(as_i32, bounds), offset=False, **masks)


@LEGALIZE.op("tf.MirrorPad")
def mirror_pad(x: Value, paddings: Value, *, mode: str) -> Term:
    return tfl.mirror_pad(x, paddings, mode=MirrorPadAttr(mode))


@LEGALIZE.op("tf.ReverseV2")
def reverse(x: Value, axes: Value) -> Term:
    """The kernel reverses only a run of neighbouring axes."""
    numbers, rank = constant_ints(axes), x.type.rank
    if numbers is None or len(numbers) == 1:
        require(axes.type.size == 1, "TFLite needs its axes to be constant, or else only one")
        return tfl.reverse_v2(x, as_i32(axes))
    runs = _runs(sorted(number % rank for number in numbers)) if rank else [[number] for number in numbers]
    turned: Term = x
    for run in runs:
        turned = tfl.reverse_v2(turned, vector(run, I32)).typed(x.type)
    return turned


@LEGALIZE.op("tf.ReverseSequence")
def reverse_sequence(x: Value, lengths: Value, *, seq_dim: int, batch_dim: int = 0) -> Term:
    return tfl.reverse_sequence(x, lengths, seq_dim=seq_dim, batch_dim=batch_dim)


def _require_main_diagonal(k: Value) -> None:
    require(not any(ints_of(k, "the diagonal's offset")), "TFLite has this op only for the main diagonal")


@LEGALIZE.op("tf.MatrixDiagV2", "tf.MatrixDiagV3")
def matrix_diagonal(diagonal: Value, k: Value, rows: Value, columns: Value, padding: Value, *, align: str = "") -> Term:
    _require_main_diagonal(k)
    square = {-1, (diagonal.type.shape or (-1,))[-1]}
    require({*ints_of(rows, "its size"), *ints_of(columns, "its size")} <= square, "TFLite makes only square matrices")
    require(splat_value(constant_tensor(padding)) == 0, "TFLite fills the matrix only with a constant 0")
    return tfl.matrix_diag(diagonal)


@LEGALIZE.op("tf.MatrixSetDiagV2", "tf.MatrixSetDiagV3")
def set_matrix_diagonal(x: Value, diagonal: Value, k: Value, *, align: str = "") -> Term:
    _require_main_diagonal(k)
    return tfl.matrix_set_diag(x, diagonal)
