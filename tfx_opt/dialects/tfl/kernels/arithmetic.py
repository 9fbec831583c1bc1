"""Elementwise arithmetic, comparisons and logic."""

from collections.abc import Callable

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import activate, bounds_of, grid_of, grids_of, is_quantized
from tfx_opt.ir import Operation
from tfx_opt.kernels.operands import Real
from tfx_opt.kernels.registry import elementwise, kernel
from tfx_opt.numerics import elementary
from tfx_opt.numerics.arrays import Array, check_shape, widen
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fixed_point import rescale

_COMPARISON_HEADROOM = 8

elementwise("tfl.floor_div", takes=Kind.REAL)(elementary.floor_divide)
elementwise("tfl.floor_mod", takes=Kind.REAL)(elementary.floor_modulo)
elementwise("tfl.pow", takes=Kind.REAL)(elementary.power)
elementwise("tfl.right_shift", takes=Kind.INTEGER)(elementary.shift_right)
elementwise("tfl.select_v2")(elementary.select)
kernel("tfl.select")(elementary.select_rows)


def _on_one_scale(x: Array, y: Array, node: Operation, headroom: int) -> tuple[Array, Array, float]:
    """Both operands in steps of one size, and that size. `headroom` is the number of bits that they gain."""
    left, right, _ = grids_of(node, 2)
    twice_widest = 2 * float(max(left.scale, right.scale))
    x = rescale(left.steps(x) << headroom, float(left.scale) / twice_widest)
    y = rescale(right.steps(y) << headroom, float(right.scale) / twice_widest)
    return x, y, twice_widest / (1 << headroom)


def _define_sum(name: str, combine: np.ufunc) -> None:
    @elementwise(name, takes=Kind.NUMBER)
    def add(x: Array, y: Array, *, fused_activation_function: str, node: Operation) -> Array:
        if not is_quantized(node):
            return activate(combine(x, y), fused_activation_function)
        x, y, step = _on_one_scale(x, y, node, 20 if x.itemsize == 1 else 15)
        result = grid_of(node.result)
        return result.store(rescale(combine(x, y), step / float(result.scale)), bounds_of(fused_activation_function))


_define_sum("tfl.add", np.add)
_define_sum("tfl.sub", np.subtract)


@kernel("tfl.add_n", takes=Kind.REAL)
def add_all(first: Array, *others: Array) -> Array:
    for other in others:
        check_shape(other, first.shape, "an operand")
    return sum(others, first)


@elementwise("tfl.mul", takes=Kind.NUMBER)
def multiply(x: Array, y: Array, *, fused_activation_function: str, node: Operation) -> Array:
    if not is_quantized(node):
        return activate(x * y, fused_activation_function)
    left, right, result = grids_of(node, 2)
    product = rescale(left.steps(x) * right.steps(y), left.scale * right.scale / result.scale)
    return result.store(product, bounds_of(fused_activation_function))


@elementwise("tfl.div")
def divide(x: Real, y: Real, *, fused_activation_function: str) -> Array:
    return activate(elementary.divide(x, y), fused_activation_function)


@elementwise("tfl.squared_difference", takes=Kind.REAL)
def squared_difference(x: Array, y: Array, *, node: Operation) -> Array:
    if not is_quantized(node):
        return np.square(x - y)
    x, y, step = _on_one_scale(x, y, node, 7 if x.itemsize == 1 else 0)
    result = grid_of(node.result)
    return result.store(rescale(np.square(x - y), step * step / float(result.scale)))


@elementwise("tfl.abs", takes=Kind.REAL)
def absolute(x: Array, *, node: Operation) -> Array:
    if not is_quantized(node):
        return np.abs(x)
    operand, result = grids_of(node)
    return result.store(rescale(np.abs(operand.steps(x)), operand.scale / result.scale))


@elementwise("tfl.sqrt")
def square_root(x: Real, *, node: Operation) -> Array:
    """A quantized root is rounded down."""
    root = np.sqrt(widen(x))
    if not is_quantized(node):
        return root
    require((x >= 0).all(), "cannot take the root of a negative quantized number")
    result = grid_of(node.result)
    return result.store((root / result.scale).astype(np.int64))


def _define_comparison(name: str, compare: np.ufunc, takes: Kind = Kind.REAL) -> None:
    @elementwise(f"tfl.{name}", takes=takes)
    def holds(x: Array, y: Array, *, node: Operation) -> Array:
        if is_quantized(node):  # So real numbers that are nearer than 1/256 may count as equal.
            grids = map(grid_of, node.operands)
            x, y = [rescale(grid.steps(each) << _COMPARISON_HEADROOM, grid.scale) for each, grid in zip((x, y), grids)]
        return compare(x, y)


_define_comparison("equal", np.equal, Kind.ANY)
_define_comparison("not_equal", np.not_equal, Kind.ANY)
_define_comparison("less", np.less)
_define_comparison("less_equal", np.less_equal)
_define_comparison("greater", np.greater)
_define_comparison("greater_equal", np.greater_equal)


def _define_on_stored(name: str, function: Callable[..., Array], takes: Kind) -> None:
    @elementwise(f"tfl.{name}", takes=takes)
    def apply(*operands: Array) -> Array:
        return function(*operands)


_define_on_stored("maximum", lambda x, y: elementary.select(x > y, x, y), Kind.REAL)
_define_on_stored("minimum", lambda x, y: elementary.select(x < y, x, y), Kind.REAL)
_define_on_stored("atan2", np.arctan2, Kind.FLOAT)
_define_on_stored("bitwise_xor", np.bitwise_xor, Kind.INTEGER)
_define_on_stored("logical_and", np.logical_and, Kind.BOOL)
_define_on_stored("logical_or", np.logical_or, Kind.BOOL)
_define_on_stored("logical_not", np.logical_not, Kind.BOOL)
_define_on_stored("real", np.real, Kind.COMPLEX)
_define_on_stored("imag", np.imag, Kind.COMPLEX)
_define_on_stored("complex_abs", np.abs, Kind.COMPLEX)


def _define_on_real(name: str, function: Callable[[Array], Array]) -> None:
    """For 8 bits TFLite mostly has a table of the function's rounded values, which comes to the same."""

    @elementwise(f"tfl.{name}")
    def apply(x: Real) -> Array:
        return function(widen(x))


_define_on_real("neg", np.negative)
_define_on_real("sign", np.sign)
_define_on_real("square", np.square)
_define_on_real("floor", np.floor)
_define_on_real("ceil", np.ceil)
_define_on_real("round", np.rint)
_define_on_real("rsqrt", lambda x: 1 / np.sqrt(x))
_define_on_real("exp", elementary.exp)
_define_on_real("log", lambda x: np.log(elementary.as_double(x)))
_define_on_real("sin", lambda x: np.sin(elementary.as_double(x)))
_define_on_real("cos", lambda x: np.cos(elementary.as_double(x)))
_define_on_real("tanh", lambda x: np.tanh(elementary.as_double(x)))
_define_on_real("logistic", elementary.sigmoid)
_define_on_real("elu", lambda x: np.where(x < 0, np.expm1(x), x))
