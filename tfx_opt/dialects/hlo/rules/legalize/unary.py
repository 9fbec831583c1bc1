"""Element-wise functions of one tensor, and their gradients."""

from __future__ import annotations

import math

from tfx_opt.dialects.hlo.rules.building import (
    chlo,
    compare,
    conjugate,
    convert,
    full_like,
    hlo,
    imitating,
    is_complex,
    is_float,
    lowers,
    multiply,
    scalar,
    select,
    shape_of,
    subtract,
    tensor,
)
from tfx_opt.dialects.hlo.rules.legalize.forms import broadcasting
from tfx_opt.ir import F64, I1, FloatType, IntegerType, Operation, Type, Value
from tfx_opt.ir.elements import scalar_type

_IN_STABLEHLO = {
    "Abs": "abs", "Ceil": "ceil", "ComplexAbs": "abs", "Cos": "cosine", "Exp": "exponential",
    "Expm1": "exponential_minus_one", "Floor": "floor", "Imag": "imag", "Invert": "not", "IsFinite": "is_finite",
    "Log": "log", "Log1p": "log_plus_one", "LogicalNot": "not", "Neg": "negate", "Real": "real", "Rsqrt": "rsqrt",
    "Sigmoid": "logistic", "Sign": "sign", "Sin": "sine", "Sqrt": "sqrt", "Tan": "tan", "Tanh": "tanh",
}  # fmt: skip
_IN_CHLO = {
    "Acos": "acos", "Acosh": "acosh", "Asin": "asin", "Asinh": "asinh", "Atan": "atan", "Atanh": "atanh",
    "BesselI1e": "bessel_i1e", "Cosh": "cosh", "Digamma": "digamma", "Erf": "erf", "Erfc": "erfc", "Erfinv": "erf_inv",
    "IsInf": "is_inf", "Lgamma": "lgamma", "Sinh": "sinh",
}  # fmt: skip


@lowers(*[f"tf.{name}" for name in _IN_STABLEHLO])
def same_in_stablehlo(x: Value, *, node: Operation) -> Value:
    return hlo[_IN_STABLEHLO[node.name.removeprefix("tf.")]](x)


@lowers(*[f"tf.{name}" for name in _IN_CHLO], any_operand=True)
def same_in_chlo(x: Value, *, node: Operation) -> Value:
    return chlo[_IN_CHLO[node.name.removeprefix("tf.")]](x)


@lowers("tf.Round", "tf.Rint")
def round_to_even(x: Value) -> Value:
    return hlo.round_nearest_even(x) if is_float(x) else x


@lowers("tf.Square")
def square(x: Value) -> Value:
    return hlo.multiply(x, x)


@lowers("tf.Reciprocal", "tf.Inv")
def reciprocal(x: Value) -> Value:
    return hlo.divide(full_like(x, 1), x)


@lowers("tf.IsNan")
def is_nan(x: Value) -> Value:
    return hlo.compare(x, x, comparison_direction="NE")


@lowers("tf.Conj")
def conj(x: Value) -> Value:
    return conjugate(x)


@lowers("tf.Angle")
def angle(x: Value) -> Value:
    return hlo.atan2(hlo.imag(x), hlo.real(x))


@lowers("tf.Ndtri")
def normal_quantile(p: Value) -> Value:
    """In `f64`, since `2p - 1` loses the digits of a small `p`."""
    doubled = subtract(multiply(convert(p, F64), 2), 1)
    return convert(multiply(chlo.erf_inv(doubled), math.sqrt(2)), p.type.element)


@lowers("tf.PopulationCount")
def population_count(x: Value, *, result_types: list[Type]) -> Value:
    return convert(hlo.popcnt(x), result_types[0].element)


@lowers("tf.Cast")
def cast(x: Value, *, result_types: list[Type], Truncate: bool = False) -> Value:
    element = result_types[0].element
    if Truncate and (is_float(x) or is_complex(x)) and isinstance(scalar_type(element), FloatType):
        x = _truncated(x, scalar_type(element))
    if element is I1 and is_complex(x):
        return compare("NE", x, 0)
    return convert(x, element)


def _truncated(x: Value, target: Type) -> Value:
    """Clears the bits that `target` lacks, so that the conversion has nothing to round."""
    if is_complex(x):
        return hlo.complex(_truncated(hlo.real(x), target), _truncated(hlo.imag(x), target))
    source = x.type.element
    assert isinstance(source, FloatType) and isinstance(target, FloatType)
    lost = source.format.fraction_bits - target.format.fraction_bits
    if lost <= 0:
        return x
    bits = hlo.bitcast_convert(x, type=tensor(shape_of(x), IntegerType(source.width)))
    kept = hlo.bitcast_convert(hlo.and_(bits, full_like(bits, -(1 << lost))), type=x.type)
    return select(is_nan(x), x, kept)


# Each gradient takes the function's result, and the gradient of that. The first two expect it conjugated.


@lowers("tf.SigmoidGrad")
def sigmoid_gradient(y: Value, dy: Value) -> Value:
    if imitating() and not y.type.has_static_shape:
        product = broadcasting("multiply", dy, y)
        return broadcasting("multiply", product, broadcasting("subtract", scalar(1, y.type.element), y))
    return hlo.multiply(hlo.multiply(dy, y), hlo.subtract(full_like(y, 1), y))


@lowers("tf.TanhGrad")
def tanh_gradient(y: Value, dy: Value) -> Value:
    return hlo.multiply(dy, subtract(1, square(y)))


@lowers("tf.SqrtGrad")
def sqrt_gradient(y: Value, dy: Value) -> Value:
    return hlo.divide(multiply(dy, 0.5), conjugate(y))


@lowers("tf.RsqrtGrad")
def rsqrt_gradient(y: Value, dy: Value) -> Value:
    y = conjugate(y)
    return hlo.multiply(multiply(square(y), -0.5), hlo.multiply(dy, y))


@lowers("tf.ReciprocalGrad", "tf.InvGrad")
def reciprocal_gradient(y: Value, dy: Value) -> Value:
    return hlo.multiply(hlo.negate(dy), square(conjugate(y)))
