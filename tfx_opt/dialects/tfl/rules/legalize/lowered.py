"""The lowerings of `tf` that serve for an op that TFLite lacks, or lacks for some type or rank."""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.tf.rules.lowering.families import FAMILIES
from tfx_opt.dialects.tf.rules.lowering.quantization import fake_quantize, fake_quantize_to_attributes
from tfx_opt.dialects.tf.rules.lowering.steps import as_conversion_rule
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.expressions import Constant
from tfx_opt.rewrite.patterns import Pattern

_LOWERED = """
    AddN BatchToSpaceND BiasAddGrad DivNoNan DynamicStitch Empty Inv InvertPermutation IsInf IsNan L2Loss Lgamma
    MatrixBandPart MulNoNan Pack ParallelDynamicStitch Reciprocal Roll RsqrtGrad Selu SeluGrad Size
    SoftmaxCrossEntropyWithLogits SpaceToBatchND SparseMatMul SparseSoftmaxCrossEntropyWithLogits SqrtGrad
    SquaredDifference TanhGrad Xdivy Xlog1py Xlogy _UnaryOpsComposition
"""


@LEGALIZE.op("tf.FakeQuantWithMinMaxArgs")
def range_as_operands(x: Value, *, node: Operation, draft: Any) -> Any:
    return fake_quantize_to_attributes(node, draft)


@LEGALIZE.op("tf.FakeQuantWithMinMaxVars")
def round_in_floats(x: Value, low: Constant, high: Constant, *, node: Operation, draft: Any) -> Any:
    return fake_quantize(node, draft)


for _name in [f"tf.{name}" for name in _LOWERED.split()]:
    for _rule in [rule for family in FAMILIES for rule in family.of(_name)]:
        if isinstance(_rule, Pattern):
            LEGALIZE.add(_name, _rule)
        else:
            LEGALIZE.op(_name)(as_conversion_rule(_rule))
