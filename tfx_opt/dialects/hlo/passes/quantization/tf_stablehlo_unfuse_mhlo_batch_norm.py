from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.transforms.channels import ChannelOps
from tfx_opt.ir import Builder, DenseElementsAttr, FloatType, Operation, TensorType, Value
from tfx_opt.pipeline import function_pass


@function_pass("tf-stablehlo-unfuse-mhlo-batch-norm")
def unfuse_batch_norms(function: Func) -> None:
    """Write each `mhlo.batch_norm_inference` as `(x - mean) * scale / sqrt(variance + epsilon) + offset`."""
    for op in list(function.walk("mhlo.batch_norm_inference")):
        is_ranked = all(type.shape is not None for type in (*op.operand_types, *op.result_types))
        if is_ranked and isinstance(op.result.type.element, FloatType) and op.operands[-1].type.has_static_shape:
            op.replace_with(_unfused(op))


def _unfused(op: Operation) -> Value:
    x, scale, offset, mean, variance = op.operands
    ops = ChannelOps(op, value_of(op, "feature_index"), Builder.before(op))
    assert isinstance(variance.type, TensorType)
    epsilon = ops.constant(DenseElementsAttr.of(variance.type, [value_of(op, "epsilon")]))
    deviation = ops.build("mhlo.sqrt", ops.build("mhlo.add", variance, epsilon))
    deviation, scale, offset, mean = [ops.spread(vector) for vector in (deviation, scale, offset, mean)]
    for name, term in (("subtract", mean), ("multiply", scale), ("divide", deviation), ("add", offset)):
        x = ops.apply(name, x, term)
    return x
