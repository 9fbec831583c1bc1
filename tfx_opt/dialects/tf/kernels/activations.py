"""Biases, activations, softmax and the losses built on it, with their gradients."""

import numpy as np

from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import Folds, elementwise, kernel
from tfx_opt.numerics.arrays import Array, check_indices, check_rank, check_shape, check_size, total
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.normalization import log_softmax, softmax
from tfx_opt.numerics.windows import from_channels_last, to_channels_last

_DEFAULT_ALPHA = float(np.float32(0.2))
_SELU_SCALE = 1.0507009873554805
_SELU_SCALED_ALPHA = 1.7580993408473768


kernel("tf.Softmax", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)(softmax)
kernel("tf.LogSoftmax", takes=Kind.FLOAT)(log_softmax)


def _features(x: Array, data_format: str) -> Array:
    require(x.ndim >= 2, f"needs an operand of rank 2 or more, but got shape {list(x.shape)}")
    return to_channels_last(x, data_format)


@kernel("tf.BiasAdd", "tf.BiasAddV1", takes=Kind.NUMBER)
def add_bias(x: Array, bias: Array, *, data_format: str = "NHWC") -> Array:
    x = _features(x, data_format)
    check_shape(bias, x.shape[-1:], "a bias")
    return from_channels_last(x + bias, data_format)


@kernel("tf.BiasAddGrad", takes=Kind.NUMBER)
def bias_gradient(dy: Array, *, data_format: str = "NHWC") -> Array:
    return total(_features(dy, data_format), range(dy.ndim - 1))


@elementwise("tf.Relu", takes=Kind.REAL)
def relu(x: Array) -> Array:
    return np.maximum(x.dtype.type(0), x)


@elementwise("tf.ReluGrad", takes=Kind.REAL)
def relu_gradient(dy: Array, x: Array) -> Array:
    return dy * (x > 0)


@elementwise("tf.Relu6", takes=Kind.REAL)
def relu6(x: Array) -> Array:
    return np.clip(x, x.dtype.type(0), x.dtype.type(6))


@elementwise("tf.Relu6Grad", takes=Kind.REAL)
def relu6_gradient(dy: Array, x: Array) -> Array:
    return dy * ((x > 0) & (x < 6))


@elementwise("tf.LeakyRelu", takes=Kind.FLOAT)
def leaky_relu(x: Array, *, alpha: float = _DEFAULT_ALPHA) -> Array:
    return leaky_relu_gradient(x, x, alpha=alpha)


@elementwise("tf.LeakyReluGrad", takes=Kind.FLOAT)
def leaky_relu_gradient(dy: Array, x: Array, *, alpha: float = _DEFAULT_ALPHA) -> Array:
    return np.where(x > 0, dy, dy * x.dtype.type(alpha))


@elementwise("tf.Elu", takes=Kind.FLOAT)
def elu(x: Array) -> Array:
    return np.where(x < 0, np.expm1(x), x)


@elementwise("tf.EluGrad", takes=Kind.FLOAT)
def elu_gradient(dy: Array, y: Array) -> Array:
    return np.where(y < 0, (y + 1) * dy, dy)


@elementwise("tf.Selu", takes=Kind.FLOAT)
def selu(x: Array) -> Array:
    return np.where(x < 0, _SELU_SCALED_ALPHA * np.expm1(x), _SELU_SCALE * x)


@elementwise("tf.SeluGrad", takes=Kind.FLOAT)
def selu_gradient(dy: Array, y: Array) -> Array:
    return np.where(y < 0, dy * (y + _SELU_SCALED_ALPHA), dy * _SELU_SCALE)


@elementwise("tf.Softplus", takes=Kind.FLOAT)
def softplus(x: Array) -> Array:
    return np.logaddexp(x, x.dtype.type(0))


@elementwise("tf.SoftplusGrad", takes=Kind.FLOAT)
def softplus_gradient(dy: Array, x: Array) -> Array:
    return dy / (np.exp(-x) + 1)


@elementwise("tf.Softsign", takes=Kind.FLOAT)
def softsign(x: Array) -> Array:
    return x / (np.abs(x) + 1)


@elementwise("tf.SoftsignGrad", takes=Kind.FLOAT)
def softsign_gradient(dy: Array, x: Array) -> Array:
    return dy / np.square(np.abs(x) + 1)


@kernel("tf.SoftmaxCrossEntropyWithLogits", takes=Kind.FLOAT)
def cross_entropy(logits: Array, labels: Array) -> tuple[Array, Array]:
    """The loss, and its gradient."""
    logits, labels = np.broadcast_arrays(logits, labels)
    check_rank(logits, 2, "logits")
    check_size(logits.shape)
    return (labels * -log_softmax(logits)).sum(axis=1), softmax(logits) - labels


@kernel("tf.SparseSoftmaxCrossEntropyWithLogits", takes=Kind.FLOAT)
def sparse_cross_entropy(logits: Array, labels: Indices) -> tuple[Array, Array]:
    """The loss, and its gradient."""
    check_rank(logits, 2, "logits")
    check_shape(labels, logits.shape[:1], "labels")
    check_indices(labels, logits.shape[1])
    chosen = np.arange(len(labels)), labels
    gradient = softmax(logits)
    gradient[chosen] -= 1
    return -log_softmax(logits)[chosen], gradient
