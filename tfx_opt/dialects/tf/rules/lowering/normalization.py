"""Batch norms, as a product and a sum that later fuse into the op before them."""

from __future__ import annotations

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, Term, lowers, ranked_shape, require, scalar, vector
from tfx_opt.ir import DYNAMIC, F32, I32, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet

NORMALIZATION = RuleSet()


@lowers(NORMALIZATION, "tf.FusedBatchNorm", "tf.FusedBatchNormV2", "tf.FusedBatchNormV3")
def fused_batch_norm(op: Operation, steps: Steps) -> list[Term]:
    x, *vectors = op.operands
    require(x.type.element is F32, "its types are mixed")
    require(not any(result.is_used for result in op.results[1:]), "its statistics are used")
    is_training = op.get_flag("is_training")
    if is_training:
        del vectors[2:]  # The running statistics may be empty.
    is_channels_first = (op.get_str("data_format") or "").startswith("NC")
    channels = x.type.shape[1 if is_channels_first else -1] if x.type.shape else DYNAMIC
    require(all(_fits(each, channels) for each in vectors), "an operand does not have one number for each channel")

    if is_channels_first:
        column = vector([-1] + [1] * (len(ranked_shape(x)) - 2), I32)
        vectors = [steps(tf.Reshape(each, column)) for each in vectors]
    scale, offset, *statistics = vectors
    mean, variance = _moments(steps, x, is_channels_first) if is_training else statistics
    factor = steps(tf.Mul(scale, tf.Rsqrt(tf.Add(variance, scalar(op.get_float("epsilon") or 0, F32)))))
    # The other results are unused, so any value will do for them.
    return [_normalized(x, factor, mean, offset), *op.results[1:]]


def _fits(per_channel: Value, channels: int) -> bool:
    shape = per_channel.type.shape
    return shape is None or (len(shape) == 1 and (shape[0] == channels or DYNAMIC in (shape[0], channels)))


def _moments(steps: Steps, x: Value, is_channels_first: bool) -> list[Value]:
    rank = len(ranked_shape(x))
    axes = vector([0, *range(2, rank)] if is_channels_first else range(rank - 1), I32)
    mean = steps(tf.Mean(x, axes, keep_dims=is_channels_first))
    return [mean, steps(tf.Mean(tf.SquaredDifference(x, mean), axes, keep_dims=is_channels_first))]


@lowers(NORMALIZATION, "tf.BatchNormWithGlobalNormalization")
def global_batch_norm(op: Operation, steps: Steps) -> Term:
    x, mean, variance, offset, scale = op.operands
    require(x.type.element is F32, "it is not of f32")
    factor = tf.Rsqrt(tf.Add(variance, scalar(op.get_float("variance_epsilon") or 0, F32)))
    if op.get_flag("scale_after_normalization"):
        factor = tf.Mul(factor, scale)
    return _normalized(x, steps(factor), mean, offset)


def _normalized(x: Value, factor: Value, mean: Value, offset: Value) -> Term:
    return tf.Add(tf.Mul(x, factor), tf.Sub(offset, tf.Mul(mean, factor)))
