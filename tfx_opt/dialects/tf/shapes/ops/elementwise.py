"""Ops whose results have the shapes of their operands, broadcast if need be."""

from __future__ import annotations

from functools import reduce

from tfx_opt.dialects.tf.ops.tf_type import HandleType, common_refinement, subtypes_of
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import Result, shape_of
from tfx_opt.ir import DYNAMIC, ElementsAttr, TensorType, Type
from tfx_opt.ir.elements import element_bytes, is_numeric
from tfx_opt.ir.types import broadcast_shapes
from tfx_opt.shapes.dims import SCALAR, Dims, at_least, broadcast, dim, either, joined, require, same_shape, same_size


def _as_result(type: Type) -> Result:
    return type if isinstance(type, TensorType) else None


@shape_of("Const HostConst")
def constant(op: Query) -> Dims:
    return op.attribute("value", ElementsAttr).type.shape


@shape_of("Abs")
def like_every_operand(op: Query) -> Result:
    """Operands and result all have one type."""
    common = op.operand_type(0)
    for operand in op.op.operands[1:]:
        common = common_refinement(common, operand.type, ignore_left_ref=True) or common
    return _as_result(common)


@shape_of("""
    Cast ClipByValue Cumprod Cumsum CumulativeLogsumexp CheckNumericsV2 DebugGradientIdentity DebugIdentity
    DebugIdentityV2 DebugIdentityV3 Erfinv Ndtri InvGrad GuaranteeConst Print _EagerConst Dequantize
    FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel
    UniformQuantize UniformDequantize UniformRequantize UniformQuantizedClipByValue
    MatrixBandPart InplaceAdd InplaceSub InplaceUpdate TensorStridedSliceUpdate Roll StringToHashBucket
    StringToHashBucketFast StringToHashBucketStrong StringToNumber StringLength StringLower StringUpper
    RegexReplace StaticRegexReplace RegexFullMatch DecodeBase64 EncodeBase64 MakeUnique Exit RefExit
    NextIteration RefNextIteration LoopCond BesselI0 BesselI1 Dawsn Expint Spence
""")
def like_first_operand(op: Query) -> Dims:
    return op.shape(0)


@shape_of("QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4")
def quantize_along_axis(op: Query) -> Dims:
    return at_least(op.shape(0), op.int_attr("axis") + 1)


@shape_of("QuantizeV2")
def quantize(op: Query) -> list[Dims]:
    """The range is one pair of numbers, or a pair for each slice along the axis."""
    axis = op.int_attr("axis", -1)
    if axis == -1:
        op.require_scalars(1, 2)
        return [op.shape(0), SCALAR, SCALAR]
    require(axis >= 0, "the axis must be at least -1")
    same_size(dim(at_least(op.shape(0), axis + 1), axis), *op.ranked(1, 1))
    return [op.shape(0), op.ranked(2, 1), op.ranked(2, 1)]


@shape_of("Identity RefIdentity StopGradient DeepCopy XlaClusterOutput XlaSharding")
def identity(op: Query) -> Result:
    return _as_result(op.operand_type(0))


@shape_of("IdentityN XlaOptimizationBarrier")
def identities(op: Query) -> list[Result]:
    return [_as_result(operand.type) for operand in op.op.operands]


@shape_of("_ArrayToList _ListToArray")
def relisted(op: Query) -> list[Dims] | None:
    return op.shapes if op.is_thorough else None


@shape_of("AddV2 Xlog1py RiscAdd UniformQuantizedAdd")
def broadcast_pair(op: Query) -> Dims:
    return broadcast(op.shape(0), op.shape(1))


@shape_of("Equal NotEqual")
def comparison(op: Query) -> Dims:
    """Without `incompatible_shape_error`, operands that do not broadcast give a scalar."""
    left, right = op.shapes
    if op.flag("incompatible_shape_error"):
        return broadcast(left, right)
    if left is None or right is None:
        return None
    result = broadcast_shapes(left, right)
    if result is None:
        return SCALAR
    may_clash = any(DYNAMIC in pair and 1 not in pair for pair in zip(reversed(left), reversed(right)))
    return None if may_clash else result


@shape_of("SelectV2")
def select_broadcasting(op: Query) -> Result:
    return _with_held_by_any(op, reduce(broadcast, op.shapes, op.shape(0)), 1, 2)


@shape_of("Select")
def select(op: Query) -> Result:
    """The condition is a scalar, a vector that picks rows, or as large as the rest."""
    condition, data = op.shape(0), same_shape(op.shape(1), op.shape(2))
    if condition and data is not None:
        if len(condition) == 1 and data:
            same_size(condition[0], data[0])
        else:
            data = same_shape(data, condition)
    return _with_held_by_any(op, data, 1, 2)


def _with_held_by_any(op: Query, shape: Dims, *indices: int) -> Result:
    """A result that, if it is a handle, holds what any one of these operands does."""
    element, held = op.result_element(), [subtypes_of(op.operand_type(index)) for index in indices]
    if not isinstance(element, HandleType) or len({len(subtypes) for subtypes in held}) != 1:
        return shape
    subtypes = [types[0].with_shape(reduce(either, [type.shape for type in types])) for types in zip(*held)]
    return TensorType(shape, element.with_subtypes(subtypes))


@shape_of("AddN")
def add_n(op: Query) -> Result:
    return _with_held_by_any(op, same_shape(*op.shapes), *range(len(op.shapes)))


@shape_of("ApproximateEqual")
def like_first_of_equals(op: Query) -> Dims:
    same_shape(*op.shapes)
    return op.shape(0)


@shape_of("Betainc StringJoin")
def equal_shapes_or_scalars(op: Query) -> Dims:
    others = [shape for shape in op.shapes if shape != SCALAR]
    return same_shape(*others) if others else SCALAR


@shape_of("EnsureShape")
def ensure_shape(op: Query) -> Dims:
    asserted = op.shape_attr("shape")
    return None if asserted is None else same_shape(op.shape(0), asserted)


@shape_of("Bitcast")
def bitcast(op: Query) -> Dims:
    """A change of width adds or takes away the last dimension."""
    shape, old, new = op.shape(0), _width(op.operand_type(0).element), _width(op.result_element())
    if shape is None or old is None or new is None:
        return None
    if old >= new:
        return shape if old == new else joined(shape, (old // new,))
    at_least(shape, 1)
    same_size(shape[-1], new // old)
    return shape[:-1]


def _width(element: Type) -> int | None:
    if is_numeric(element):
        return element_bytes(element)
    bits = str(element).rpartition("int")[2]  # A quantized integer, such as `qint8`.
    return int(bits) // 8 if bits.isdigit() else None


@shape_of("ToBool Rank Size L2Loss StringFormat")
def scalar(op: Query) -> Dims:
    return SCALAR


@shape_of("CustomAggregator")
def aggregated(op: Query) -> list[Dims]:
    bins = op.int_attr("num_bins", 0)
    return [op.shape(0), (), (), (bins,) if bins >= 0 else None]
