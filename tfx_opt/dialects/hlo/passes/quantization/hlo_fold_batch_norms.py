from __future__ import annotations

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.canonical.declaring import producer
from tfx_opt.dialects.hlo.transforms.channels import ChannelOps
from tfx_opt.ir import DenseElementsAttr, FloatType, Operation, Value
from tfx_opt.numerics.arrays import Array, convert
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_RULES = RuleSet()


@function_pass("hlo-fold-batch-norms")
def fold_batch_norms(function: Func) -> None:
    """Write each `stablehlo.batch_norm_inference` with constant statistics as one product and one sum.

    After a convolution with constant weights that has no other user, the factor goes into those weights.
    """
    apply_rules(function, _RULES)


@_RULES("stablehlo.batch_norm_inference")
def fold_batch_norm(op: Operation, build: Rewriter) -> Value | None:
    x, element, axis = op.operands[0], op.result.type.element, value_of(op, "feature_index")
    vectors = [array for value in op.operands[1:] if (array := _floats_of(value)) is not None]
    if len(vectors) != 4 or not isinstance(element, FloatType):
        return None
    scale, offset, mean, variance = vectors
    with np.errstate(all="ignore"):
        factor = scale / np.sqrt(variance + value_of(op, "epsilon"))
        weights = _scaled_weights(x, axis, factor)
        arrays = [factor if weights is None else weights, offset - mean * factor]
        arrays = [convert(array, dtype_of(element)) for array in arrays]
    if not all(np.isfinite(array).all() for array in arrays):
        return None
    ops = ChannelOps(op, axis, build)
    factors, bias = [ops.constant(to_constant(array, element)) for array in arrays]
    if x.op and weights is not None:
        x = build.op(x.op.name, [x.op.operands[0], factors], [x.type], x.op.attributes, location=x.op.location).result
    else:
        x = ops.apply("multiply", x, ops.spread(factors))
    return ops.apply("add", x, ops.spread(bias))


def _floats_of(value: Value) -> Array | None:
    constant = constant_of(value)
    if isinstance(constant, DenseElementsAttr) and isinstance(value.type.element, FloatType):
        return to_array(constant).astype(np.float64)
    return None


def _scaled_weights(x: Value, axis: int, factor: Array) -> Array | None:
    convolution = producer(x, "convolution")
    if convolution is None or x.use_count != 1 or convolution.operands[1].type.element is not x.type.element:
        return None
    layout, weights = value_of(convolution, "dimension_numbers"), _floats_of(convolution.operands[1])
    if weights is None or layout.output_feature_dimension != axis:
        return None
    others = [each for each in range(weights.ndim) if each != layout.kernel_output_feature_dimension]
    return np.asarray(weights * np.expand_dims(factor, others))
