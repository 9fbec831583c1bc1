from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import Builder, Operation
from tfx_opt.pipeline import function_pass

_OPS_BY_POSITIONS = {
    (0,): """AvgPool3DGrad AvgPoolGrad CollectiveAssignGroupV2 Concat ConcatOffset Conv2DBackpropInput
        Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput Empty Fill ParameterizedTruncatedNormal
        RandomStandardNormal RandomUniform RandomUniformInt Split StackV2 StatelessParameterizedTruncatedNormal
        StatelessRandomNormal StatelessRandomNormalV2 StatelessRandomUniform StatelessRandomUniformFullInt
        StatelessRandomUniformFullIntV2 StatelessRandomUniformInt StatelessRandomUniformIntV2
        StatelessRandomUniformV2 StatelessTruncatedNormal StatelessTruncatedNormalV2 TensorArrayV3 TruncatedNormal""",
    (1,): """All AllToAll Any ArgMax ArgMin BatchToSpace Bincount BroadcastTo Conv2DBackpropFilter
        Conv3DBackpropFilterV2 CrossReplicaSum Cumprod Cumsum CumulativeLogsumexp DenseBincount
        DepthwiseConv2dNativeBackpropFilter ExpandDims IRFFT IRFFT2D IRFFT3D Max Mean Min MirrorPad MirrorPadGrad
        Multinomial OneHot Pad PadV2 Prod RFFT RFFT2D RFFT3D Reshape ResizeBilinear ResizeNearestNeighbor
        ResizeNearestNeighborGrad ReverseV2 SpaceToBatch SparseToDense StatelessMultinomial Sum TensorListFromTensor
        Tile TopKV2 Transpose XlaRemoveDynamicDimensionSize XlaSetBound XlaSetDynamicDimensionSize""",
    (2,): """GatherV2 InTopKV2 LinSpace MatrixSetDiagV2 MatrixSetDiagV3 NonMaxSuppressionV3 NonMaxSuppressionV4
        ScatterNd SegmentSumV2 TensorArraySplitV3 UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd
        UnsortedSegmentSum XlaBroadcastHelper XlaDynamicSlice XlaGather""",
    (-1,): "ConcatV2 XlaVariadicSort",
    (0, 1): "BroadcastArgs BroadcastGradientArgs EmptyTensorList ListDiff TensorListReserve",
    (0, 2): "XlaRngBitGenerator",
    (1, 2): "BatchToSpaceND MatrixDiagPartV2 MatrixDiagPartV3 MaxPoolV2 Slice SpaceToBatchND SplitV",
    (3, 4): "MaxPoolGradGradV2 MaxPoolGradV2",
    (0, 1, 2): "Range",
    (1, 2, 3): "MatrixDiagV2 MatrixDiagV3 StridedSlice XlaSelectAndScatter",
    (2, 3, 4): "XlaPad",
    (0, 1, 2, 3): "StridedSliceGrad",
    (2, 3, 4, 5, 6): "XlaConv XlaConvV2 XlaReduceWindow",
}
_POSITIONS = {f"tf.{name}": positions for positions, names in _OPS_BY_POSITIONS.items() for name in names.split()}
"""The operands that XLA must know at compile time."""


@function_pass("quant-duplicate-shape-determining-constants")
def duplicate_shape_constants(function: Func) -> None:
    """Give each operand that XLA must know at compile time its own copies of the constants it comes from.

    The other users' constants can then be turned into variables.
    """
    visited: set[Operation] = set()
    for op in function.walk():
        count = len(op.operands)
        pending = [(op, index) for index in _POSITIONS.get(op.name, ()) if -count <= index < count]
        for user, index in pending:
            value = user.operands[index]
            if value.op is None and user is op:
                op.warn(
                    f"Operand idx (zero-based): {index % count} does not have a defining op and cannot be duplicated"
                )
            if value.op is None or value.op in visited:
                continue
            if value.op.name != "tf.Const":
                visited.add(value.op)
                pending += [(value.op, position) for position in range(len(value.op.operands))]
            elif value.use_count > 1:
                user.set_operand(index, Builder.after(value.op).insert(value.op.clone()).result)
