"""Powers, logarithms, trigonometry and special functions.

They are computed in double precision and rounded once, so their results do not depend on numpy's SIMD code.
"""

import numpy as np

from tfx_opt.kernels.registry import elementwise, kernel
from tfx_opt.numerics.arrays import Array, compact
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.elementary import as_double, erf, erfc, exp, power, sigmoid
from tfx_opt.numerics.special import inverse_erf, log_gamma, normal_quantile

_VECTOR_LENGTH = 8


elementwise("tf.Pow", takes=Kind.NUMBER)(power)
elementwise("tf.Exp", takes=Kind.INEXACT)(exp)
elementwise("tf.Sigmoid", takes=Kind.INEXACT)(sigmoid)
elementwise("tf.Erf", takes=Kind.FLOAT)(erf)
elementwise("tf.Erfc", takes=Kind.FLOAT)(erfc)
elementwise("tf.Ndtri", takes=Kind.FLOAT)(normal_quantile)
elementwise("tf.Erfinv", takes=Kind.FLOAT)(inverse_erf)
elementwise("tf.Lgamma", takes=Kind.FLOAT)(log_gamma)


@elementwise("tf.Sqrt", takes=Kind.INEXACT)
def sqrt(x: Array) -> Array:
    return np.sqrt(x)


@elementwise("tf.SqrtGrad", takes=Kind.INEXACT)
def sqrt_gradient(y: Array, dy: Array) -> Array:
    return dy * y.dtype.type(0.5) / y.conj()


@kernel("tf.Rsqrt", takes=Kind.INEXACT, keeps_splats=True)
def reciprocal_sqrt(x: Array) -> Array:
    """TensorFlow rounds twice on a tensor too short for its vector code, which is nearer to rounding once."""
    stored = compact(x) if x.size < _VECTOR_LENGTH else as_double(compact(x))
    return np.broadcast_to(np.reciprocal(np.sqrt(stored)), x.shape)


@elementwise("tf.RsqrtGrad", takes=Kind.INEXACT)
def reciprocal_sqrt_gradient(y: Array, dy: Array) -> Array:
    y = y.conj()
    return y.dtype.type(-0.5) * (dy * y) * (y * y)


@elementwise("tf.Expm1", takes=Kind.INEXACT)
def expm1(x: Array) -> Array:
    return np.expm1(as_double(x))


@elementwise("tf.Log", takes=Kind.INEXACT)
def log(x: Array) -> Array:
    return np.log(as_double(x))


@elementwise("tf.Log1p", takes=Kind.INEXACT)
def log1p(x: Array) -> Array:
    return np.log1p(as_double(x))


@elementwise("tf.Sin", takes=Kind.INEXACT)
def sin(x: Array) -> Array:
    return np.sin(as_double(x))


@elementwise("tf.Cos", takes=Kind.INEXACT)
def cos(x: Array) -> Array:
    return np.cos(as_double(x))


@elementwise("tf.Tan", takes=Kind.INEXACT)
def tan(x: Array) -> Array:
    return np.tan(as_double(x))


@elementwise("tf.Asin", takes=Kind.INEXACT)
def asin(x: Array) -> Array:
    return np.arcsin(as_double(x))


@elementwise("tf.Acos", takes=Kind.INEXACT)
def acos(x: Array) -> Array:
    return np.arccos(as_double(x))


@elementwise("tf.Atan", takes=Kind.INEXACT)
def atan(x: Array) -> Array:
    return np.arctan(as_double(x))


@elementwise("tf.Sinh", takes=Kind.INEXACT)
def sinh(x: Array) -> Array:
    return np.sinh(as_double(x))


@elementwise("tf.Cosh", takes=Kind.INEXACT)
def cosh(x: Array) -> Array:
    return np.cosh(as_double(x))


@elementwise("tf.Tanh", takes=Kind.INEXACT)
def tanh(x: Array) -> Array:
    return np.tanh(as_double(x))


@elementwise("tf.Asinh", takes=Kind.INEXACT)
def asinh(x: Array) -> Array:
    return np.arcsinh(as_double(x))


@elementwise("tf.Acosh", takes=Kind.INEXACT)
def acosh(x: Array) -> Array:
    return np.arccosh(as_double(x))


@elementwise("tf.Atanh", takes=Kind.INEXACT)
def atanh(x: Array) -> Array:
    return np.arctanh(as_double(x))


@elementwise("tf.TanhGrad", takes=Kind.INEXACT)
def tanh_gradient(y: Array, dy: Array) -> Array:
    return dy * (1 - y * y)


@elementwise("tf.SigmoidGrad", takes=Kind.INEXACT)
def sigmoid_gradient(y: Array, dy: Array) -> Array:
    return dy * y * (1 - y)


@elementwise("tf.Atan2", takes=Kind.FLOAT)
def atan2(y: Array, x: Array) -> Array:
    return np.arctan2(as_double(y), as_double(x))


@elementwise("tf.Xlogy", takes=Kind.INEXACT)
def times_log(x: Array, y: Array) -> Array:
    return np.where(x == 0, x, x * log(y).astype(x.dtype))


@elementwise("tf.Xlog1py", takes=Kind.INEXACT)
def times_log1p(x: Array, y: Array) -> Array:
    return np.where(x == 0, x, x * log1p(y).astype(x.dtype))
