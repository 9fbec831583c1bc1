"""Which module holds each op's folds and canonical forms, so that a run loads only those that it needs."""

_OPS_BY_FAMILY = {
    "arith.rules": """
        arith.addf arith.addi arith.andi arith.cmpf arith.cmpi arith.divf arith.extsi arith.extui arith.fptosi
        arith.fptoui arith.index_cast arith.maximumf arith.maxsi arith.minimumf arith.minsi arith.mulf arith.muli
        arith.negf arith.ori arith.remf arith.select arith.sitofp arith.subf arith.subi arith.uitofp arith.xori
    """,
    "cf.rules": "cf.assert cf.br cf.cond_br cf.switch func.call_indirect",
    "tf.rules.executor": """
        tf_device.cluster tf_device.launch tf_executor.ControlTrigger tf_executor.graph tf_executor.island
    """,
    "tensor.rules": "tensor.cast tensor.extract",
    "tf.rules.arithmetic": """
        tf.Add tf.AddN tf.AddV2 tf.Div tf.DivNoNan tf.LeakyRelu tf.Log tf.LogicalAnd tf.Maximum tf.Mul tf.MulNoNan
        tf.Pow tf.RealDiv tf.Relu tf.Square tf.Sub tf.Sum tf.Xdivy
    """,
    "tf.rules.control_flow": "tf.Assert tf.Case tf.CaseRegion tf.If tf.IfRegion tf.WhileRegion",
    "tf.rules.conversions": "tf.Bitcast tf.Cast tf.Equal tf.NotEqual tf.ToBool",
    "tf.rules.hazards": "tf.LogicalNot tf.Reciprocal tf.TruncateDiv",
    "tf.rules.hoisting": "tf.ConcatV2 tf.Unpack",
    "tf.rules.layout": "tf.BroadcastTo tf.Reshape tf.Tile tf.Transpose",
    "tf.rules.shape_values": """
        tf.Empty tf.EnsureShape tf.Fill tf.Pack tf.Range tf.Rank tf.Shape tf.ShapeN tf.Size tf.StridedSlice
        tf.TensorListElementShape tf.VariableShape
    """,
    "tf.rules.upgrades": """
        tf.BatchMatMul tf.BatchMatMulV2 tf.BatchToSpace tf.BiasAddV1 tf.Concat tf.FusedBatchNorm tf.Gather
        tf.InitializeTableFromTextFile tf.LookupTableFind tf.LookupTableSize tf.MatrixDiag tf.MatrixSetDiag
        tf.MatrixSetDiagV2 tf.NonMaxSuppressionV3 tf.QuantizeAndDequantizeV2 tf.TensorListFromTensor tf.Variable
        tf.XlaConv tf.XlaReduce tf.XlaVariadicReduce
    """,
}

FAMILIES = {f"tfx_opt.dialects.{family}": names for family, names in _OPS_BY_FAMILY.items()}
