"""An op that has no kernel for a narrow type is done in a wider one, between casts."""

from __future__ import annotations

from tfx_opt.dialects.tf.rules.lowering.steps import Term, cast, require
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE
from tfx_opt.ir import F32, I1, I32, IntegerType, Operation, TensorType, Type, Value
from tfx_opt.ir.types import BF16, F16
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import OpExpression

_WIDER: dict[Type, Type] = {F16: F32, BF16: F32, I1: I32}
_WIDER |= {IntegerType(width, sign): I32 for width in (8, 16) for sign in ("i", "ui")}

_ON_ANY_TYPE = """
    Abs Add AddN AddV2 ArgMax ArgMin BatchToSpaceND BroadcastTo ConcatV2 Cumsum DepthToSpace Div Equal Fill FloorDiv
    FloorMod GatherNd GatherV2 Greater GreaterEqual Less LessEqual MatrixDiagV3 MatrixSetDiagV3 Maximum Minimum
    MirrorPad Mul Neg NotEqual OneHot Pack Pad PadV2 Prod Range RealDiv ResizeNearestNeighbor ReverseSequence ReverseV2
    ScatterNd SegmentSum Select SelectV2 Sign Slice SpaceToBatchND SpaceToDepth Split SplitV StridedSlice Sub Sum Tile
    TopKV2 Transpose Unique Unpack UnsortedSegmentProd UnsortedSegmentSum Where ZerosLike
"""
"""Cut back to its own width, the wide result is the narrow one."""

_ON_FLOATS = """
    Atan2 AvgPool BatchMatMul BatchMatMulV2 BatchMatMulV3 Ceil Conv2D Conv2DBackpropInput Conv3D Cos
    DepthwiseConv2dNative Elu Exp Expm1 Floor LRN LeakyRelu Log Log1p LogSoftmax MatMul Max MaxPool Mean Min Pow Relu
    Relu6 Rint Round Rsqrt Selu Sigmoid Sin Softmax Softplus Sqrt SquaredDifference Tanh
"""

_DATA_PORTS = {"tf.Fill": 1, "tf.OneHot": 2, "tf.ScatterNd": 1, "tf.Select": 1, "tf.SelectV2": 1, "tf.Split": 1,
               "tf.Conv2DBackpropInput": 1}  # fmt: skip
"""The first operand that is no index, size or condition, where that is not the very first."""


@LEGALIZE.op(*[f"tf.{name}" for name in _ON_ANY_TYPE.split()])
def widen(*operands: Value, node: Operation, draft: Draft, **attributes: object) -> list[Term]:
    first = _DATA_PORTS.get(node.name, 0)
    narrow = operands[first].type.element
    require(narrow in _WIDER, f"TFLite has no such op for {narrow}")
    inputs = [
        *operands[:first],
        *[cast(x, _WIDER[narrow]) if x.type.element is narrow else x for x in operands[first:]],
    ]
    gives_flags = narrow is I1 and node.name in ("tf.Equal", "tf.NotEqual")
    types = [
        TensorType(type.shape, _WIDER[narrow]) if type.element is narrow and not gives_flags else type
        for type in node.result_types
    ]
    results = draft.results(OpExpression(node.name, inputs, attributes).typed(*types))
    return [cast(result, type.element) for result, type in zip(results, node.result_types)]


@LEGALIZE.op(*[f"tf.{name}" for name in _ON_FLOATS.split()])
def widen_floats(*operands: Value, node: Operation, draft: Draft, **attributes: object) -> list[Term]:
    require(node.result.type.element in (F16, BF16), f"TFLite has no such op for {node.result.type.element}")
    return widen(*operands, node=node, draft=draft, **attributes)
