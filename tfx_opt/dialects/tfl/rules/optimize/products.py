"""Hard swish and GELU. Frameworks group their factors in many ways, so these rules read a product as a whole."""

from __future__ import annotations

import math
from typing import NamedTuple

from tfx_opt.dialects.tfl.rules.optimize.operands import (
    activation_of,
    is_about,
    is_float,
    number_beside,
    producer,
    sole_producer,
    split_number,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import scalar
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()

_MULTIPLYING = ("tfl.mul", "tfl.div", "tfl.neg", "tfl.square", "tfl.pow")
_DEEPEST = 4
"""No formula here nests its products deeper."""

_CUBIC_TERM = 0.044715


class Product(NamedTuple):
    coefficient: float
    factors: list[Value]

    def is_power(self, x: Value, exponent: int, coefficient: float) -> bool:
        return self.factors == [x] * exponent and is_about(self.coefficient, coefficient)


def _product_of(value: Value, depth: int = _DEEPEST) -> Product:
    """A value that other ops use too is one factor, since it has to be computed anyway."""
    op = sole_producer(value, *_MULTIPLYING) if depth else None
    return (op and _expand(op, depth - 1)) or Product(1, [value])


def _expand(op: Operation, depth: int) -> Product | None:
    x = op.operands[0]
    if op.name == "tfl.neg":
        return _scaled(_product_of(x, depth), -1)
    if op.name == "tfl.square":
        return Product(1, [x, x])
    if op.name == "tfl.mul":
        if parts := split_number(op):
            return _scaled(_product_of(parts[0], depth), parts[1])
        left, right = [_product_of(operand, depth) for operand in op.operands]
        return Product(left.coefficient * right.coefficient, left.factors + right.factors)
    number = number_beside(op.operands[1], x)
    if op.name == "tfl.pow":
        return Product(1, [x] * int(number)) if number in (2, 3) else None
    return _scaled(_product_of(x, depth), 1 / number) if number else None


def _scaled(product: Product, number: float) -> Product:
    return Product(product.coefficient * number, product.factors)


def _is_moderate(coefficient: float) -> bool:
    """Whether it fits any float, as does its reciprocal."""
    return 1e-4 < abs(coefficient) < 1e4


def _gated(op: Operation) -> list[tuple[Value, Value, float]]:
    """Both ways to read the op as `x * gate * coefficient`."""
    product = _expand(op, _DEEPEST) if is_float(op.result) else None
    if not product or len(product.factors) != 2 or not _is_moderate(product.coefficient):
        return []
    first, second = product.factors
    return [(first, second, product.coefficient), (second, first, product.coefficient)]


def _times(value: Value, factor: float, build: Builder, activation: str = "NONE") -> Value:
    """A formula's own factor may have gone into the next layer's weights. What makes up for it will follow."""
    if is_about(factor, 1) and activation == "NONE":
        return value
    return build("tfl.mul", value, scalar(build, factor, value.type.element), fused_activation_function=activation)


@rules("tfl.mul", "tfl.div")
def hard_swish(op: Operation, build: Builder) -> Value | None:
    """x * relu6(x + 3) / 6"""
    for x, gate, coefficient in _gated(op):
        relu = gate.defined_by("tfl.relu6")
        shift = (relu.operands[0] if relu else gate).defined_by("tfl.add")
        if not shift or activation_of(shift) != ("NONE" if relu else "RELU6") or split_number(shift) != (x, 3):
            continue
        if gate.use_count == 1 or is_about(coefficient, 1 / 6):
            return _times(build("tfl.hard_swish", x, like=op), coefficient * 6, build, activation_of(op))
    return None


@rules("tfl.mul", "tfl.div")
def approximate_gelu(op: Operation, build: Builder) -> Value | None:
    """x * (1 + tanh(...)) / 2"""
    for x, gate, coefficient in _gated(op):
        if (curve := _less_one(gate)) and _approximates_erf(curve, x):
            return _times(build("tfl.gelu", x, like=op, approximate=True), coefficient * 2, build, activation_of(op))
    return None


@rules("tfl.mul", "tfl.div")
def gelu(op: Operation, build: Builder) -> Value | None:
    """x * (1 + erf(x / sqrt 2)) / 2. TFLite has no other way to compute `erf`, so any multiples of x will do."""
    for factor, gate, coefficient in _gated(op):
        if not (argument := _normal_argument(gate)) or len(argument.factors) != 1:
            continue
        slope, (x,) = argument
        scaling = producer(factor, *_MULTIPLYING) if factor is not x else None
        multiple = (scaling and _expand(scaling, 0)) or Product(1, [factor])
        if multiple.factors == [x] and _is_moderate(slope) and _is_moderate(multiple.coefficient):
            result = build("tfl.gelu", _times(x, slope, build), like=op, approximate=False)
            return _times(result, 2 * coefficient * multiple.coefficient / slope, build, activation_of(op))
    return None


def _less_one(value: Value) -> Value | None:
    shift = producer(value, "tfl.add")
    parts = shift and split_number(shift)
    return parts[0] if parts and parts[1] == 1 else None


def _normal_argument(gate: Value) -> Product | None:
    """The y for which `gate` is 1 + erf(y / sqrt 2), which is also erfc(-y / sqrt 2)."""
    if erfc := gate.defined_by("tf.Erfc"):
        return _scaled(_product_of(erfc.operands[0]), -math.sqrt(2))
    curve = _less_one(gate)
    erf = curve.defined_by("tf.Erf") if curve else None
    return _scaled(_product_of(erf.operands[0]), math.sqrt(2)) if erf else None


def _approximates_erf(value: Value, x: Value) -> bool:
    """Whether it is tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))."""
    if not (tanh := value.defined_by("tfl.tanh")):
        return False
    coefficient, factors = _product_of(tanh.operands[0])
    if len(factors) != 1 or not (polynomial := sole_producer(factors[0], "tfl.add")):
        return False
    terms = [_scaled(_product_of(term), coefficient) for term in polynomial.operands]
    linear, cubic = sorted(terms, key=lambda term: len(term.factors))
    slope = math.sqrt(2 / math.pi)
    return linear.is_power(x, 1, slope) and cubic.is_power(x, 3, slope * _CUBIC_TERM)
