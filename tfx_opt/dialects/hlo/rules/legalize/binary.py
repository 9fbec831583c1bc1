"""Element-wise ops on two tensors that broadcast."""

from __future__ import annotations

from functools import reduce

from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.hlo.rules.building import (
    aligned,
    binary,
    compare,
    conjugate,
    convert,
    hlo,
    imitating,
    ints,
    is_float,
    is_integer,
    is_unsigned,
    lowers,
    rank_of,
    require,
    scalar,
    select,
    shape_of,
    sizes_of,
    tensor,
)
from tfx_opt.dialects.hlo.rules.legalize.forms import arith, broadcasting, comparing, extents_of
from tfx_opt.ir import DYNAMIC, F32, I1, I32, DenseElementsAttr, Operation, Value
from tfx_opt.ir.elements import is_numeric, scalar_type
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.types import BF16

_ARITHMETIC = {
    "Add": "add", "AddV2": "add", "Atan2": "atan2", "BitwiseAnd": "and", "BitwiseOr": "or", "BitwiseXor": "xor",
    "Complex": "complex", "Div": "divide", "LogicalAnd": "and", "LogicalOr": "or", "Maximum": "maximum",
    "Minimum": "minimum", "Mod": "remainder", "Mul": "multiply", "NextAfter": "next_after", "Polygamma": "polygamma",
    "Pow": "power", "RealDiv": "divide", "Sub": "subtract", "TruncateMod": "remainder", "Zeta": "zeta",
}  # fmt: skip
_ORDERS = {"tf.Greater": "GT", "tf.GreaterEqual": "GE", "tf.Less": "LT", "tf.LessEqual": "LE"}


@lowers("tf.Pow")
def integer_power(x: Value, y: Value) -> Value | None:
    """XLA reads only the low six bits of an integer exponent, so a larger one is taken in digits of five bits."""
    exponents = constant_ints(y)
    if imitating() or not is_integer(x) or (exponents is not None and max(exponents, default=0) < 64):
        return None
    x, y = aligned(x, y)
    power = hlo.power(x, binary("and", y, 31))
    for _ in range(5, scalar_type(y.type.element).width, 5):
        x, y = binary("power", x, 32), binary("shift_right_logical", y, 5)
        power = hlo.multiply(power, hlo.power(x, binary("and", y, 31)))
    return power


@lowers(*[f"tf.{name}" for name in _ARITHMETIC], any_operand=True)
def arithmetic(x: Value, y: Value, *, node: Operation) -> Value:
    _require_numbers(x)
    return broadcasting(_ARITHMETIC[node.name.removeprefix("tf.")], x, y)


@lowers(*_ORDERS, any_operand=True)
def order(x: Value, y: Value, *, node: Operation) -> Value:
    return comparing(_ORDERS[node.name], x, y)


@lowers("tf.Equal", "tf.NotEqual", any_operand=True)
def equality(x: Value, y: Value, *, node: Operation, incompatible_shape_error: bool = True) -> Value:
    """Without `incompatible_shape_error`, tensors that do not broadcast are simply unequal."""
    _require_numbers(x)
    if not incompatible_shape_error and imitating():
        is_unranked = None in (x.type.shape, y.type.shape)
        change = "a comparison now needs shapes that broadcast"
        require(is_unranked and take_hazard(node, change), "it allows shapes that do not broadcast")
    elif not incompatible_shape_error:
        pairs = [pair for pair in zip(shape_of(x)[::-1], shape_of(y)[::-1]) if 1 not in pair]
        if any(DYNAMIC not in (a, b) and a != b for a, b in pairs):
            return scalar(node.name == "tf.NotEqual", I1)
        sizes = [pair for pair in zip(sizes_of(x)[::-1], sizes_of(y)[::-1]) if 1 not in pair]
        require(all(a == b for a, b in sizes), "it needs static shapes, as it allows those that do not broadcast")
    return comparing("EQ" if node.name == "tf.Equal" else "NE", x, y)


def _require_numbers(x: Value) -> None:
    require(is_numeric(x.type.element), f"HLO has no type for '{x.type.element}'")


@lowers("tf.ApproximateEqual")
def approximately_equal(x: Value, y: Value, *, tolerance: float = 1e-5) -> Value:
    return compare("LT", hlo.abs(broadcasting("subtract", x, y)), tolerance)


@lowers("tf.LeftShift", "tf.RightShift")
def shift(x: Value, y: Value, *, node: Operation) -> Value:
    """TensorFlow's kernel keeps the amount between 0 and the width less one. XLA's shifts everything out."""
    right = "shift_right_logical" if is_unsigned(x) else "shift_right_arithmetic"
    most, amounts = scalar_type(y.type.element).width - 1, constant_ints(y)
    is_in_range = amounts is not None and all(0 <= amount <= most for amount in amounts)
    if not is_in_range and not (imitating() and take_hazard(node, "a shift no longer limits its amount")):
        y = hlo.clamp(scalar(0, y.type.element), y, scalar(most, y.type.element))
    return broadcasting("shift_left" if node.name == "tf.LeftShift" else right, x, y)


@lowers("tf.TruncateDiv")
def truncating_division(x: Value, y: Value) -> Value:
    quotient = broadcasting("divide", x, y)
    return select(compare("LT", quotient, 0), hlo.ceil(quotient), hlo.floor(quotient)) if is_float(x) else quotient


@lowers("tf.FloorDiv")
def floor_division(x: Value, y: Value, *, node: Operation) -> Value:
    element = x.type.element
    if element is BF16 and imitating():
        return convert(hlo.floor(broadcasting("divide", convert(x, F32), convert(y, F32))), element)
    quotient = broadcasting("divide", x, y)
    if is_float(x):
        return hlo.floor(quotient)
    if is_unsigned(x):
        return quotient
    is_inexact = comparing("NE", broadcasting("multiply", quotient, y), x)
    signs_differ = comparing("NE", _is_negative(x), _is_negative(y))
    is_too_high = broadcasting("and", is_inexact, signs_differ)
    return hlo.select(is_too_high, broadcasting("subtract", quotient, scalar(1, element), placed=False), quotient)


def _is_negative(x: Value) -> Value:
    return comparing("LT", x, scalar(0, x.type.element), placed=False)


@lowers("tf.FloorMod")
def floor_remainder(x: Value, y: Value) -> Value:
    rest = broadcasting("remainder", x, y)
    if is_unsigned(x):
        return rest
    is_inexact = comparing("NE", rest, scalar(0, x.type.element), placed=False)
    zero = scalar(0, x.type.element)
    signs_differ = comparing("NE", comparing("LT", y, zero, placed=False), comparing("LT", rest, zero))
    return hlo.select(broadcasting("and", is_inexact, signs_differ), broadcasting("add", y, rest), rest)


@lowers("tf.SquaredDifference")
def squared_difference(x: Value, y: Value) -> Value:
    difference = broadcasting("subtract", x, y)
    return hlo.multiply(conjugate(difference), difference)


@lowers("tf.DivNoNan", "tf.MulNoNan")
def zero_if_second_is(x: Value, y: Value, *, node: Operation) -> Value:
    x, y = aligned(x, y)
    return select(compare("EQ", y, 0), 0, hlo.divide(x, y) if node.name == "tf.DivNoNan" else hlo.multiply(x, y))


@lowers("tf.Xdivy", "tf.Xlogy", "tf.Xlog1py")
def zero_if_first_is(x: Value, y: Value, *, node: Operation) -> Value:
    x, y = aligned(x, y)
    if node.name == "tf.Xdivy":
        return select(compare("EQ", x, 0), 0, hlo.divide(x, y))
    return select(
        compare("EQ", x, 0), 0, hlo.multiply(x, hlo.log(y) if node.name == "tf.Xlogy" else hlo.log_plus_one(y))
    )


@lowers("tf.AddN")
def add_all(terms: list[Value]) -> Value:
    return reduce(hlo.add, terms)


@lowers("tf.ClipByValue")
def clip(x: Value, low: Value, high: Value, *, node: Operation) -> Value:
    """Where the limits cross, TensorFlow's kernel gives the lower one, and a clamp the upper one."""
    if _are_ordered(low, high) and not imitating():
        return hlo.clamp(low, x, high)
    if imitating() and (_are_ordered(low, high) or take_hazard(node, "limits that cross now give the upper one")):
        return hlo.clamp(*_spread_limits(x, low, high))
    x = select(compare("LT", high, x), high, x)
    return select(compare("LT", x, low), low, x)


def _are_ordered(low: Value, high: Value) -> bool:
    constants = [constant_of(limit) for limit in (low, high) if limit.type.shape == ()]
    numbers = [constant.stored_values()[0] for constant in constants if isinstance(constant, DenseElementsAttr)]
    return len(numbers) == 2 and numbers[0].real <= numbers[1].real


def _spread_limits(x: Value, low: Value, high: Value) -> list[Value]:
    if low.type is x.type and high.type is x.type:
        return [low, x, high]
    rank = rank_of(x)
    sizes = ints(shape_of(x)) if x.type.has_static_shape else arith.index_cast(extents_of(x), type=tensor([rank], I32))
    low, high = [
        hlo.dynamic_broadcast_in_dim(limit, sizes, broadcast_dimensions=range(rank - rank_of(limit), rank), type=x.type)
        for limit in (low, high)
    ]
    return [low, x, high]
