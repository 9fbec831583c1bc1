"""Clamps, which TFLite has as ReLUs of four ranges, and as the fused activations of other ops."""

from __future__ import annotations

import math
from typing import NamedTuple

from tfx_opt.dialects.tfl.rules.optimize.operands import activation_of, is_float, split_number
from tfx_opt.dialects.tfl.rules.optimize.replacements import rebuild, tfl
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()


class Range(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    def then(self, other: Range) -> Range:
        """What is left of this range after a second clamp."""
        return Range(*[min(max(bound, other.low), other.high) for bound in self])


_RELUS = {
    "tfl.relu": Range(0),
    "tfl.relu6": Range(0, 6),
    "tfl.relu_n1_to_1": Range(-1, 1),
    "tfl.relu_0_to_1": Range(0, 1),
}
_ACTIVATIONS = {"NONE": Range(), "RELU": Range(0), "RELU6": Range(0, 6), "RELU_N1_TO_1": Range(-1, 1)}
_CLAMPS = (*_RELUS, "tfl.maximum", "tfl.minimum")
_TAKE_ACTIVATIONS = (
    *("tfl.conv_2d", "tfl.depthwise_conv_2d", "tfl.transpose_conv", "tfl.conv_3d", "tfl.conv_3d_transpose"),
    *("tfl.fully_connected", "tfl.average_pool_2d", "tfl.max_pool_2d", "tfl.add", "tfl.sub", "tfl.mul", "tfl.div"),
)


def _as_clamp(op: Operation | None) -> tuple[Value, Range] | None:
    """What the op clamps, and to which range."""
    if op is None:
        return None
    if op.name in _RELUS:
        # Between two quantized types it also rounds.
        return (op.operands[0], _RELUS[op.name]) if op.operands[0].type.element is op.result.type.element else None
    if not is_float(op.result) or not (parts := split_number(op)) or math.isnan(parts[1]):
        return None
    value, bound = parts
    return value, Range(low=bound) if op.name == "tfl.maximum" else Range(high=bound)


def _name_of(wanted: Range, names: dict[str, Range]) -> str | None:
    return next((name for name, bounds in names.items() if bounds == wanted), None)


@rules(*_CLAMPS)
def merge_clamps(op: Operation, build: Builder) -> Value | None:
    outer = _as_clamp(op)
    inner = outer and _as_clamp(outer[0].defined_by(*_CLAMPS))
    name = outer and inner and _name_of(inner[1].then(outer[1]), _RELUS)
    return build(name, inner[0], like=op) if inner and name else None


@rules(*_CLAMPS)
def fuse_activation(op: Operation, build: Builder) -> Value | None:
    if not (clamp := _as_clamp(op)):
        return None
    value, bounds = clamp
    source = value.defined_by(*_TAKE_ACTIVATIONS)
    if not source or value.use_count != 1 or len(source.results) != 1:
        return None
    before = _ACTIVATIONS.get(activation_of(source))
    if not before or not (name := _name_of(before.then(bounds), _ACTIVATIONS)):
        return None
    return rebuild(build, source, source.operands, value.type, fused_activation_function=name)


@rules("tfl.maximum")
def maximum_with_zero(op: Operation, build: Builder) -> Value | None:
    clamp = _as_clamp(op)
    return build("tfl.relu", clamp[0], like=op) if clamp and clamp[1] == Range(0) else None


@pattern(rules)
def relu_of_squared_difference(x: Variable, y: Variable) -> Sides:
    squares = tfl.squared_difference(x.where(is_float), y)
    return tfl.relu(squares), squares
