"""Which module of `ops` holds each op's kernel, so that asking loads neither that module nor numpy."""

_OPS_BY_FAMILY = {
    "activations": """
        BiasAdd BiasAddGrad BiasAddV1 Elu EluGrad LeakyRelu LeakyReluGrad LogSoftmax Relu Relu6 Relu6Grad
        ReluGrad Selu SeluGrad Softmax SoftmaxCrossEntropyWithLogits Softplus SoftplusGrad Softsign
        SoftsignGrad SparseSoftmaxCrossEntropyWithLogits
    """,
    "arithmetic": """
        Abs Add AddV2 Angle Ceil ClipByValue Complex ComplexAbs Conj Div DivNoNan Floor FloorDiv FloorMod
        Imag Inv InvGrad Maximum Minimum Mod Mul MulNoNan Neg NextAfter Real RealDiv Reciprocal
        ReciprocalGrad Rint Round Sign Square SquaredDifference Sub TruncateDiv TruncateMod Xdivy
    """,
    "builtin": """
        arith.addf arith.addi arith.andi arith.cmpf arith.cmpi arith.divf arith.extsi arith.extui arith.fptosi
        arith.fptoui arith.index_cast arith.maximumf arith.maxsi arith.minimumf arith.minsi arith.mulf arith.muli
        arith.negf arith.ori arith.remf arith.select arith.sitofp arith.subf arith.subi arith.uitofp arith.xori
        cf.assert tensor.extract
    """,
    "casts": "Bitcast Cast",
    "containers": """
        OptionalFromValue OptionalGetValue OptionalHasValue OptionalNone StackCloseV2 StackPopV2 StackPushV2
        StackV2 TensorArrayCloseV3 TensorArrayConcatV3 TensorArrayGatherV3 TensorArrayGradV3
        TensorArrayReadV3 TensorArrayScatterV3 TensorArraySizeV3 TensorArraySplitV3 TensorArrayV3
        TensorArrayWriteV3
    """,
    "convolution": """
        Conv2D Conv2DBackpropFilter Conv2DBackpropFilterV2 Conv2DBackpropInput Conv2DBackpropInputV2 Conv3D
        Conv3DBackpropFilter Conv3DBackpropFilterV2 Conv3DBackpropInput Conv3DBackpropInputV2
        DepthwiseConv2dNative DepthwiseConv2dNativeBackpropFilter DepthwiseConv2dNativeBackpropInput
        ExtractImagePatches
    """,
    "counting": "Bincount DenseBincount RaggedBincount SparseBincount",
    "creation": "Empty Fill LinSpace OneHot OnesLike Range ZerosLike",
    "detection": """
        CombinedNonMaxSuppression CropAndResize NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3
        NonMaxSuppressionV4 NonMaxSuppressionV5 NonMaxSuppressionWithOverlaps
    """,
    "examples": "ParseExample ParseExampleV2",
    "fourier": "FFT FFT2D FFT3D IFFT IFFT2D IFFT3D IRFFT IRFFT2D IRFFT3D RFFT RFFT2D RFFT3D",
    "fused": "_FusedConv2D _FusedMatMul",
    "gather_scatter": """
        DynamicPartition DynamicStitch Gather GatherNd GatherV2 InplaceAdd InplaceUpdate ParallelDynamicStitch
        ScatterNd TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate
    """,
    "identity": """
        CheckNumerics CheckNumericsV2 Const DebugGradientIdentity DebugIdentity DebugIdentityV2 DeepCopy
        EnsureShape FakeParam GuaranteeConst HostConst Identity IdentityN NoOp PlaceholderWithDefault
        PreventGradient RefIdentity Snapshot StopGradient XlaClusterOutput XlaOptimizationBarrier
        XlaSharding _ArrayToList _EagerConst _ListToArray arith.constant
    """,
    "images": """
        ResizeBicubic ResizeBicubicGrad ResizeBilinear ResizeBilinearGrad ResizeNearestNeighbor
        ResizeNearestNeighborGrad ScaleAndTranslate ScaleAndTranslateGrad
    """,
    "layout": """
        BatchToSpace BatchToSpaceND Concat ConcatV2 ConjugateTranspose DepthToSpace MirrorPad MirrorPadGrad
        Pack Pad PadV2 Reverse ReverseSequence ReverseV2 Roll SpaceToBatch SpaceToBatchND SpaceToDepth Tile
        Transpose
    """,
    "logic": """
        ApproximateEqual BitwiseAnd BitwiseOr BitwiseXor Equal Greater GreaterEqual Invert IsFinite IsInf
        IsNan LeftShift Less LessEqual LogicalAnd LogicalNot LogicalOr NotEqual PopulationCount RightShift
        Select SelectV2 ToBool
    """,
    "lookup": """
        AnonymousHashTable AnonymousMutableDenseHashTable AnonymousMutableHashTable
        AnonymousMutableHashTableOfTensors HashTable HashTableV2 InitializeTable InitializeTableFromTextFile
        InitializeTableFromTextFileV2 InitializeTableV2 LookupTableExport LookupTableExportV2 LookupTableFind
        LookupTableFindV2 LookupTableImport LookupTableImportV2 LookupTableInsert LookupTableInsertV2
        LookupTableRemoveV2 LookupTableSize LookupTableSizeV2 MutableDenseHashTable MutableDenseHashTableV2
        MutableHashTable MutableHashTableOfTensors MutableHashTableOfTensorsV2 MutableHashTableV2
    """,
    "matrices": """
        BatchMatMul BatchMatMulV2 BatchMatMulV3 Cholesky Cross Diag DiagPart Einsum MatMul MatrixBandPart
        MatrixDeterminant MatrixDiag MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3 MatrixDiagV2
        MatrixDiagV3 MatrixInverse MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3 MatrixSolve XlaEinsum
    """,
    "normalization": """
        FusedBatchNorm FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3 FusedBatchNormV2
        FusedBatchNormV3 LRN
    """,
    "optimizers": """
        ResourceApplyAdaMax ResourceApplyAdadelta ResourceApplyAdagrad ResourceApplyAdagradV2
        ResourceApplyAdam ResourceApplyAdamWithAmsgrad ResourceApplyAddSign ResourceApplyCenteredRMSProp
        ResourceApplyFtrl ResourceApplyFtrlV2 ResourceApplyGradientDescent ResourceApplyKerasMomentum
        ResourceApplyMomentum ResourceApplyPowerSign ResourceApplyProximalAdagrad
        ResourceApplyProximalGradientDescent ResourceApplyRMSProp
    """,
    "pooling": """
        AvgPool AvgPool3D AvgPool3DGrad AvgPoolGrad MaxPool MaxPool3D MaxPool3DGrad MaxPoolGrad
        MaxPoolGradV2 MaxPoolV2
    """,
    "quantization": """
        FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel
        QuantizeAndDequantize QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4
    """,
    "quantized": "Dequantize QuantizeV2",
    "ragged": "RaggedGather RaggedRange RaggedTensorToSparse RaggedTensorToTensor",
    "random": """
        RandomShuffle RandomStandardNormal RandomUniform RandomUniformInt RngReadAndSkip
        StatelessRandomGetAlg StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg
        StatelessRandomNormal StatelessRandomNormalV2 StatelessRandomUniform StatelessRandomUniformFullInt
        StatelessRandomUniformFullIntV2 StatelessRandomUniformInt StatelessRandomUniformIntV2
        StatelessRandomUniformV2 StatelessTruncatedNormal StatelessTruncatedNormalV2 TruncatedNormal
    """,
    "reductions": """
        AccumulateNV2 AddN All Any Cumprod Cumsum CumulativeLogsumexp EuclideanNorm L2Loss Max Mean Min Prod
        SegmentMax SegmentMaxV2 SegmentMean SegmentMin SegmentMinV2 SegmentProd SegmentProdV2 SegmentSum
        SegmentSumV2 Sum UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum
    """,
    "searching": """
        ArgMax ArgMin Bucketize InTopKV2 ListDiff LowerBound TopKV2 Unique UniqueWithCounts UpperBound Where
    """,
    "shapes": """
        BroadcastArgs BroadcastGradientArgs BroadcastTo ConcatOffset DataFormatDimMap DataFormatVecPermute
        ExpandDims InvertPermutation Rank Reshape Shape ShapeN Size Squeeze
    """,
    "slicing": """
        ResourceStridedSliceAssign Slice Split SplitV StridedSlice StridedSliceGrad TensorStridedSliceUpdate
        Unpack XlaDynamicSlice XlaDynamicUpdateSlice
    """,
    "sparse": """
        SparseConcat SparseCross SparseFillEmptyRows SparseReorder SparseReshape SparseSegmentMean
        SparseSegmentMeanWithNumSegments SparseSegmentSqrtN SparseSegmentSqrtNWithNumSegments SparseSegmentSum
        SparseSegmentSumWithNumSegments SparseSlice SparseTensorDenseMatMul SparseToDense
    """,
    "strings": "AsString Assert Print PrintV2 StringFormat StringJoin StringStrip StringToNumber",
    "tensor_lists": """
        EmptyTensorList TensorListConcatV2 TensorListElementShape TensorListFromTensor TensorListGather
        TensorListGetItem TensorListLength TensorListPopBack TensorListPushBack TensorListReserve
        TensorListResize TensorListScatter TensorListScatterIntoExistingList TensorListScatterV2
        TensorListSetItem TensorListSplit TensorListStack
    """,
    "text": """
        ReduceJoin RegexFullMatch RegexReplace StaticRegexFullMatch StaticRegexReplace StringLength
        StringLower StringNGrams StringSplit StringSplitV2 StringToHashBucket StringToHashBucketFast
        StringToHashBucketStrong StringUpper Substr UnicodeDecode UnicodeEncode
    """,
    "transcendental": """
        Acos Acosh Asin Asinh Atan Atan2 Atanh Cos Cosh Erf Erfc Erfinv Exp Expm1 Lgamma Log Log1p Ndtri Pow
        Rsqrt RsqrtGrad Sigmoid SigmoidGrad Sin Sinh Sqrt SqrtGrad Tan Tanh TanhGrad Xlog1py Xlogy
    """,
    "variables": """
        Assign AssignAdd AssignAddVariableOp AssignSub AssignSubVariableOp AssignVariableOp
        DestroyResourceOp DisableCopyOnRead IsVariableInitialized MlirLocalVarOp ReadVariableOp
        ResourceGather ResourceGatherNd ResourceScatterAdd ResourceScatterDiv ResourceScatterMax
        ResourceScatterMin ResourceScatterMul ResourceScatterNdAdd ResourceScatterNdMax ResourceScatterNdMin
        ResourceScatterNdSub ResourceScatterNdUpdate ResourceScatterSub ResourceScatterUpdate VarHandleOp
        VarIsInitializedOp Variable VariableShape VariableV2
    """,
}

FAMILY_OF = {
    name if "." in name else f"tf.{name}": family for family, names in _OPS_BY_FAMILY.items() for name in names.split()
}


def has_kernel(op_name: str) -> bool:
    return op_name in FAMILY_OF
