"""Activations, losses and their gradients."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    is_float,
    lowers,
    ranked_shape,
    require,
    scalar,
    shape_of,
    vector,
)
from tfx_opt.ir import DYNAMIC, I32, Operation, TensorType
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

NETWORKS = RuleSet()

_SELU_SCALE = 1.0507009873554805
_SELU_SCALED_ALPHA = 1.7580993408473769
_LAST_AXIS = vector([-1])


def _shifted(logits: Term) -> Term:
    """With a largest logit of 0, no exponential overflows."""
    return tf.Sub(logits, tf.Max(logits, _LAST_AXIS, keep_dims=True))


@pattern(NETWORKS)
def softmax(logits: Variable) -> Sides:
    powers = tf.Exp(_shifted(logits))
    return tf.Softmax(logits), tf.Div(powers, tf.Sum(powers, _LAST_AXIS, keep_dims=True))


@pattern(NETWORKS)
def log_softmax(logits: Variable) -> Sides:
    shifted = _shifted(logits)
    return tf.LogSoftmax(logits), tf.Sub(shifted, tf.Log(tf.Sum(tf.Exp(shifted), _LAST_AXIS, keep_dims=True)))


def _cross_entropy(logits: Term, labels: Term, *, skip_zeros: bool) -> list[Term]:
    """The loss and its gradient. With `skip_zeros`, a class with a label of 0 adds nothing, whatever its logit."""
    terms = (tf.MulNoNan if skip_zeros else tf.Mul)(tf.LogSoftmax(logits), tf.Neg(labels))
    return [tf.Sum(terms, _LAST_AXIS, keep_dims=False), tf.Sub(tf.Softmax(logits), labels)]


@lowers(NETWORKS, "tf.SoftmaxCrossEntropyWithLogits")
def cross_entropy(op: Operation, steps: Steps) -> list[Term]:
    logits, labels = op.operands
    require(is_float(logits) and ranked_shape(logits), "its logits have no classes")
    if ranked_shape(logits)[-1] in (1, DYNAMIC):
        # One logit may stand for every class, and must do so before the softmax.
        logits = steps(tf.AddV2(logits, tf.ZerosLike(labels)))
    change = "this cross entropy skips classes with a label of 0, so a logit of -inf no longer makes it NaN"
    return _cross_entropy(logits, labels, skip_zeros=take_hazard(op, change))


@lowers(NETWORKS, "tf.SparseSoftmaxCrossEntropyWithLogits")
def sparse_cross_entropy(op: Operation, steps: Steps) -> list[Term]:
    """A label that is out of range gives NaN, as on a GPU."""
    logits, labels = op.operands
    require(is_float(logits) and len(ranked_shape(logits)) == 2, "its logits are no matrix")
    zero, one, nan = [scalar(number, logits.type.element) for number in (0, 1, math.nan)]
    classes = ranked_shape(logits)[1]
    depth = steps(tf.Const(value=scalar(classes, I32)))
    if classes == DYNAMIC:
        depth = steps(tf.Unpack(shape_of(logits), axis=0).typed(*[TensorType((), I32)] * 2)[1])
    one_hot = steps(tf.OneHot(labels, depth, one, zero, axis=1).typed(logits.type))
    is_valid = tf.LogicalAnd(tf.LessEqual(0, labels), tf.Less(labels, cast(depth, labels.type.element)))
    poison = tf.SelectV2(is_valid, zero, nan)
    return _cross_entropy(logits, steps(tf.AddV2(one_hot, tf.ExpandDims(poison, _LAST_AXIS))), skip_zeros=True)


@lowers(NETWORKS, "tf.L2Loss")
def half_sum_of_squares(op: Operation, steps: Steps) -> Term:
    x = op.operands[0]
    return tf.Div(tf.Sum(tf.Mul(x, x), vector(range(len(ranked_shape(x)))), keep_dims=False), 2)


@lowers(NETWORKS, "tf.BiasAddGrad")
def bias_gradient(op: Operation, steps: Steps) -> Term:
    dy = op.operands[0]
    rank = len(ranked_shape(dy))
    channels = 1 if op.get_str("data_format") == "NCHW" else rank - 1
    return tf.Sum(dy, vector(axis for axis in range(rank) if axis != channels), keep_dims=False)


@pattern(NETWORKS)
def selu(x: Variable) -> Sides:
    negative = tf.Mul(tf.Sub(tf.Exp(x), 1), _SELU_SCALED_ALPHA)
    return tf.Selu(x), tf.SelectV2(tf.Greater(x, 0), tf.Mul(x, _SELU_SCALE), negative)


@lowers(NETWORKS, "tf.SeluGrad")
def selu_gradient(op: Operation, steps: Steps) -> Term:
    dy, y = op.operands
    positive, negative = tf.Mul(dy, _SELU_SCALE), tf.Mul(dy, tf.AddV2(y, _SELU_SCALED_ALPHA))
    if take_hazard(op, "this SeluGrad takes the slope of the negative side at 0"):
        return tf.SelectV2(tf.Greater(y, 0), positive, negative)
    return tf.SelectV2(tf.Less(y, 0), negative, positive)
