"""Biases and activations. A gradient takes that of the result, then the input; for `Elu` and `Selu`, the result."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import (
    add,
    compare,
    full_like,
    hlo,
    imitating,
    lowers,
    maximum,
    multiply,
    rank_of,
    require,
    scalar,
    select,
)
from tfx_opt.dialects.hlo.rules.building.conversion import retyped
from tfx_opt.dialects.hlo.rules.legalize.forms import broadcasting, comparing, feature_axis, like, spread
from tfx_opt.ir import Type, Value

_SELU_SCALE = 1.0507009873554805
_SELU_SCALED_ALPHA = 1.7580993408473768


@lowers("tf.BiasAdd", "tf.BiasAddV1")
def add_bias(x: Value, bias: Value, *, result_types: list[Type], data_format: str = "NHWC") -> Value:
    require(rank_of(x) >= 2, "its input has no axis of features")
    total = hlo.add(x, spread(bias, [feature_axis(x, data_format)], x))
    return retyped(total, result_types[0]) if imitating() else total


@lowers("tf.Relu")
def relu(x: Value) -> Value:
    return broadcasting("maximum", scalar(0, x.type.element), x)


@lowers("tf.ReluGrad")
def relu_gradient(dy: Value, x: Value) -> Value:
    return hlo.select(compare("GT", x, 0), dy, full_like(dy, 0))


@lowers("tf.Relu6")
def relu6(x: Value) -> Value:
    return hlo.clamp(scalar(0, x.type.element), x, scalar(6, x.type.element))


@lowers("tf.Relu6Grad")
def relu6_gradient(dy: Value, x: Value) -> Value:
    return hlo.select(hlo.and_(compare("GT", x, 0), compare("LT", x, 6)), dy, full_like(dy, 0))


@lowers("tf.LeakyRelu")
def leaky_relu(x: Value, *, alpha: float) -> Value:
    return leaky_relu_gradient(x, x, alpha=alpha)


@lowers("tf.LeakyReluGrad")
def leaky_relu_gradient(dy: Value, x: Value, *, alpha: float) -> Value:
    slope, zero = like(x, alpha), like(x, 0)
    leaked = hlo.multiply(dy, slope)
    return hlo.select(hlo.compare(x, zero, comparison_direction="GT"), dy, leaked)


@lowers("tf.Elu")
def elu(x: Value) -> Value:
    return hlo.select(compare("GT", x, 0), x, hlo.exponential_minus_one(x))


@lowers("tf.EluGrad")
def elu_gradient(dy: Value, y: Value) -> Value:
    is_positive = comparing("GT", y, scalar(0, y.type.element))
    return hlo.select(is_positive, dy, hlo.multiply(dy, broadcasting("add", y, scalar(1, y.type.element))))


@lowers("tf.Selu")
def selu(x: Value) -> Value:
    return select(
        compare("LT", x, 0), multiply(hlo.exponential_minus_one(x), _SELU_SCALED_ALPHA), multiply(x, _SELU_SCALE)
    )


@lowers("tf.SeluGrad")
def selu_gradient(dy: Value, y: Value) -> Value:
    return hlo.multiply(dy, select(compare("LT", y, 0), add(y, _SELU_SCALED_ALPHA), _SELU_SCALE))


@lowers("tf.Softplus")
def softplus(x: Value) -> Value:
    """In this form nothing overflows, and a small result keeps its digits."""
    return hlo.add(maximum(x, 0), hlo.log_plus_one(hlo.exponential(hlo.negate(hlo.abs(x)))))


@lowers("tf.SoftplusGrad")
def softplus_gradient(dy: Value, x: Value) -> Value:
    return hlo.multiply(dy, hlo.logistic(x))


@lowers("tf.Softsign")
def softsign(x: Value) -> Value:
    return hlo.divide(x, hlo.add(full_like(x, 1), hlo.abs(x)))


@lowers("tf.SoftsignGrad")
def softsign_gradient(dy: Value, x: Value) -> Value:
    divisor = broadcasting("add", scalar(1, x.type.element), hlo.abs(x))
    return broadcasting("divide", dy, hlo.multiply(divisor, divisor))
