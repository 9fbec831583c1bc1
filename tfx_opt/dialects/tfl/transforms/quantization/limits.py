"""Whether TFLite's kernel for an op takes its quantized types, and computes the right thing with them.

Several kernels abort the process on scales that they cannot turn into a multiplier, and others ignore a zero point.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.parameters import Scheme, quantize_array
from tfx_opt.dialects.quant.target import Bias, Quantization, uniform_type_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.ops.table import facts_of
from tfx_opt.dialects.tfl.transforms.quantization.target import CUSTOM_OPS, QUANTIZE
from tfx_opt.dialects.tfl.verifiers.conditions import RULES
from tfx_opt.ir import Operation, TypeAttr, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.types import I8, I32
from tfx_opt.numerics.arrays import Array, has_nan

_MAY_HAVE_AXIS = ("tfl.reshape", "tfl.transpose")
"""They copy stored values, whatever those mean."""

_RECURRENT = ("tfl.lstm", "tfl.unidirectional_sequence_lstm", "tfl.svdf")
_READ_ZERO_POINT = ("tfl.fully_connected", "tfl.prelu")
"""Other kernels take that of signed weights to be 0."""
_BIAS_TOLERANCE = 1e-5
"""Relative. A file holds each scale in float32."""
_MOST_BIAS_DRIFT = 0.02
"""The same difference, as a share of the result's scale."""
_BELOW_ONE = 0.999
"""For a multiplier, with room for the rounding of its scales."""

_Limit = Callable[..., bool]
_LIMITS: dict[str, _Limit] = {}
"""By op. Each is given the op, and then the types of its quantized operands and results."""


def has_kernel(op: Operation, how: Quantization) -> bool:
    if op.name in CUSTOM_OPS:
        return True
    facts = facts_of(op.name)
    types = list(filter(None, map(uniform_type_of, (*op.operands, *op.results))))
    conditions = [*facts.get("checks", ()), *facts.get("runtime_checks", ())]
    return (
        _are_listed(op.operand_groups(), facts.get("runtime_in", ()))
        and _are_listed(op.result_groups(), facts.get("runtime_out", ()))
        and all(RULES[rule](op, *arguments) for _, rule, *arguments in conditions)
        and _activations_fit(op, how)
        and _weights_fit(op, how)
        and _fused_activation_fits(op)
        and (op.name not in _LIMITS or _LIMITS[op.name](op, *types))
        and (how.bias is None or _bias_fits(op, how.bias))
    )


def _are_listed(groups: Sequence[Sequence[Value]], rows: Sequence[str]) -> bool:
    """Unlike `tfl-runtime-verify`, this minds the sign of a type, except in 4 bits."""
    for group, row in zip(groups, rows):
        for type in filter(None, map(uniform_type_of, group)):
            sign = "u" if type.storage.is_unsigned and type.storage.width > 4 else "i"
            if {"*", "any", f"q{sign}{type.storage.width}"}.isdisjoint(row.split()):
                return False
    return True


def _activations_fit(op: Operation, how: Quantization) -> bool:
    if op.name in _RECURRENT:
        return True
    others = {*how.weights, *([how.bias.operand] if how.bias else [])}
    operands = [operand for index, operand in enumerate(op.operands) if index not in others]
    types = list(filter(None, map(uniform_type_of, (*operands, *op.results))))
    if any(type.storage is not types[0].storage for type in types):
        return False
    if op.name not in _MAY_HAVE_AXIS and any(type.axis is not None for type in types):
        return False
    if how.same_scale:
        return len({(type.scales, type.zero_points) for type in types}) <= 1 or types[0].storage is how.rescales_in
    if any(type.storage.width == 16 and any(type.zero_points) for type in types):
        return False
    if how.fixed_result and types:
        result = types[-1]
        fixed = how.fixed_result(Scheme(result.storage.width, not result.storage.is_unsigned))
        return fixed is not None and (fixed.scales, fixed.zero_points) == (result.scales, result.zero_points)
    return True


def _weights_fit(op: Operation, how: Quantization) -> bool:
    result = uniform_type_of(op.results[0]) if op.results else None
    for index, axis in how.weights.items():
        weights = uniform_type_of(op.operands[index])
        if weights is None or result is None or weights.storage.is_unsigned != result.storage.is_unsigned:
            return False
        if weights.axis is not None and (weights.axis != axis or weights.storage.is_unsigned):
            return False
        reads_zero_point = weights.storage.is_unsigned or (op.name in _READ_ZERO_POINT and weights.axis is None)
        if weights.storage.width > 8 or (any(weights.zero_points) and not reads_zero_point):
            return False
    return op.get_str("weights_format") in (None, "DEFAULT")


def _bias_fits(op: Operation, bias: Bias) -> bool:
    """Kernels add it as it is stored, so its scale must be that of the products."""
    type = uniform_type_of(op.operands[bias.operand]) if bias.operand < len(op.operands) else None
    if type is None:
        return True
    left, right = [uniform_type_of(op.operands[index]) for index in bias.factors]
    if left is None or right is None or type.storage is not I32 or any(type.zero_points):
        return False
    if len({len(each.scales) for each in (type, left, right)} - {1}) > 1:
        return False
    if not np.allclose(type.scales, np.multiply(left.scales, right.scales), rtol=_BIAS_TOLERANCE, atol=0):
        return False
    if len(type.scales) == 1 and (result := uniform_type_of(op.results[0])):
        in_file = [float(np.float32(_scale(each))) for each in (type, left, right)]
        if abs(in_file[0] - in_file[1] * in_file[2]) > _MOST_BIAS_DRIFT * _scale(result):
            return False
    if not op.operands[bias.operand].defined_by(QUANTIZE):
        return True
    if (values := _constant_behind(op.operands[bias.operand])) is None:
        return take_hazard(op, "a bias that is not constant is quantized to 32 bits, for which TFLite has no kernel")
    scales = np.array(type.scales) if values.size == len(type.scales) else min(type.scales)
    return bool((np.abs(values.reshape(-1)) / scales <= type.limits[1]).all())


def _constant_behind(quantized: Value) -> Array | None:
    """Constants are stored only once it is known which ops are quantized."""
    cast = quantized.defined_by(QUANTIZE)
    return real_constant(cast.operands[0]) if cast else None


def _fused_activation_fits(op: Operation) -> bool:
    """It is a clamp of the stored result, whose ends must be 32-bit numbers."""
    activation = op.get_str("fused_activation_function")
    result = uniform_type_of(op.results[0]) if op.results else None
    if activation in (None, "NONE", "RELU") or result is None or op.name in _RECURRENT:
        return True
    return activation in ("RELU6", "RELU_N1_TO_1") and 6 / result.scales[0] < 2**31 - 2**16


def _limit(names: str) -> Callable[[_Limit], _Limit]:
    def register(limit: _Limit) -> _Limit:
        _LIMITS.update({f"tfl.{name}": limit for name in names.split()})
        return limit

    return register


def _scale(type: UniformType) -> float:
    return type.scales[0]


@_limit("add sub")
def _sum_is_scaled_down(op: Operation, *types: UniformType) -> bool:
    """The operands gain some bits, which the result's multiplier must take away."""
    headroom = 20 if types[0].storage.width == 8 else 15
    return 2 * max(map(_scale, types[:-1])) / (2.0**headroom * _scale(types[-1])) < _BELOW_ONE


@_limit("squared_difference")
def _square_is_scaled_down(op: Operation, left: UniformType, right: UniformType, result: UniformType) -> bool:
    return (2 * max(_scale(left), _scale(right)) / 2**7) ** 2 / _scale(result) < _BELOW_ONE


@_limit("mean sum reduce_prod")
def _can_reduce(op: Operation, *types: UniformType) -> bool:
    """With nothing to reduce, the kernel leaves its result unwritten, or aborts."""
    if op.name == "tfl.reduce_prod" and types[0].storage.is_unsigned:
        return False
    return op.operands[0].type.size != 0 and op.operands[0].type.rank != 0 and op.operands[1].type.size != 0


@_limit("equal greater greater_equal less less_equal")
def _steps_are_told_apart(op: Operation, *types: UniformType) -> bool:
    """The kernel compares in 256ths, after multiplying by a scale that must be below 1."""
    return 1 / 512 <= max(map(_scale, types)) < _BELOW_ONE


@_limit("softmax log_softmax")
def _exponent_is_scaled_up(op: Operation, logits: UniformType, result: UniformType) -> bool:
    if logits.storage.width == 16 and (op.operands[0].type.rank or 0) > 4:
        return False
    beta = op.get_float("beta")
    return (1.0 if beta is None else beta) * _scale(logits) * 2**26 > 1 / _BELOW_ONE


@_limit("hard_swish")
def _product_is_scaled_down(op: Operation, operand: UniformType, result: UniformType) -> bool:
    return _scale(operand) / 128 / _scale(result) < _BELOW_ONE


@_limit("div")
def _divisor_is_never_zero(op: Operation, *types: UniformType) -> bool:
    """One that rounds to 0, or is stored as 0, fails the whole run. Only of a constant can we know that it is not."""
    values = _constant_behind(op.operands[1])
    if values is None or has_nan(values):
        return False
    return not np.isin(quantize_array(values, types[1]), (0, *types[1].zero_points)).any()


@_limit("mul")
def _product_does_not_overflow(op: Operation, left: UniformType, right: UniformType, result: UniformType) -> bool:
    largest = 2**16 if left.storage.width == 8 else 2**30
    return largest * _scale(left) * _scale(right) / _scale(result) < 2**30


@_limit("conv_2d depthwise_conv_2d transpose_conv l2_normalization")
def _is_of_bytes(op: Operation, *types: UniformType) -> bool:
    """In 16 bits, the convolutions read a bias of 64, which no quantized type has."""
    return types[-1].storage.width == 8


@_limit("matrix_diag")
def _zero_is_stored_as_zero(op: Operation, *types: UniformType) -> bool:
    return not any(types[0].zero_points)


@_limit("lstm unidirectional_sequence_lstm")
def _suits_integer_cell(op: Operation, *types: UniformType) -> bool:
    """The kernel always applies a tanh, and takes the scales of the gates from attributes."""
    hidden = op.get_attr("effective_hidden_scale_intermediate", TypeAttr)
    cell = uniform_type_of(op.operands[19])
    has_hidden = hidden is not None and isinstance(hidden.value.element, UniformType)
    if not has_hidden or op.get_str("fused_activation_function") != "TANH":
        return False
    return cell is not None and cell.storage.width == 16 and types[0].storage is I8


@_limit("svdf")
def _state_is_wide(op: Operation, *types: UniformType) -> bool:
    state = uniform_type_of(op.operands[4])
    return state is not None and state.storage.width == 16


@_limit("basic_lstm bidirectional_sequence_lstm")
def _has_no_integer_kernel(op: Operation, *types: UniformType) -> bool:
    return False
