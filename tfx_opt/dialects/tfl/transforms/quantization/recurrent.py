"""The types that TFLite's integer LSTM and SVDF kernels expect of their weights, biases and state."""

from __future__ import annotations

import math

from tfx_opt.dialects.quant.constants import extremes, real_constant
from tfx_opt.dialects.quant.marks import STATS
from tfx_opt.dialects.quant.parameters import (
    NARROWEST_RANGE,
    WEIGHTS,
    Scheme,
    type_for_bias,
    type_for_constant,
    type_for_range,
)
from tfx_opt.dialects.quant.statistics import Types, measured_range, statistics_of
from tfx_opt.dialects.quant.target import with_element
from tfx_opt.dialects.quant.types import CalibratedType, UniformType
from tfx_opt.dialects.tfl.ops.constraints import NONE
from tfx_opt.dialects.tfl.transforms.quantization.target import LITE
from tfx_opt.ir import F32, Builder, IntegerType, Operation, TypeAttr

_LSTMS = ("tfl.lstm", "tfl.unidirectional_sequence_lstm")
_GATES = ("input", "forget", "cell", "output")
# Where an LSTM's operands are. Some come in runs, with one for each gate.
_FROM_INPUT, _BIASES, _NORMS = 1, 12, 20
_PROJECTION, _PROJECTION_BIAS, _OUTPUT_STATE, _CELL_STATE = 16, 17, 18, 19
_BITS_OF_WEIGHTS = dict.fromkeys([*range(1, 9), _PROJECTION], 8) | dict.fromkeys([9, 10, 11, 20, 21, 22, 23], 16)
_HIDDEN = "effective_hidden_scale_intermediate"
_NORMALIZED = UniformType(IntegerType(16), F32, (2**-10,), (0,))
"""What a layer normalization multiplies its weights by."""

# And those of an SVDF.
_FEATURE_WEIGHTS, _TIME_WEIGHTS, _MEMORY = 1, 2, 4
_LARGEST_TIME_WEIGHT = 512


def types_of_state(ops: list[Operation], scheme: Scheme) -> Types:
    """For the statistics around recurrent ops whose types their kernels dictate."""
    types: Types = {}
    wide = Scheme(16, narrow=True, symmetric=True, float_scale=scheme.float_scale)
    for op in ops:
        if op.name == "tfl.svdf" and (memory := op.operands[_MEMORY].defined_by(STATS)):
            types[memory] = type_for_range(*measured_range(memory), wide)
        if op.name not in _LSTMS:
            continue
        if scheme.bits == 16 and (sequence := op.operands[0].defined_by(STATS)):
            types[sequence] = type_for_range(*measured_range(sequence), wide)
        if cell := op.operands[_CELL_STATE].defined_by(STATS):
            reach = max(NARROWEST_RANGE, *map(abs, measured_range(cell)))
            types[cell] = UniformType(IntegerType(16), F32, (2.0 ** (math.ceil(math.log2(reach)) - 15),), (0,))
        if (state := op.operands[_OUTPUT_STATE].defined_by(STATS)) and (output := statistics_of(op.results[0])):
            # The kernel copies the one to the other.
            ends = [*measured_range(state), *measured_range(output)]
            types[state] = type_for_range(min(ends), max(ends), scheme._replace(symmetric=scheme.bits == 16))
            if "axisStats" not in output.attributes:
                types[output] = types[state]
    return types


def type_recurrent_weights(op: Operation, scheme: Scheme) -> None:
    """Put casts on the constants of an LSTM or an SVDF whose input has a type."""
    if op.name not in (*_LSTMS, "tfl.svdf") or LITE.stated_type(op.operands[0]) is None:
        return
    weights = WEIGHTS._replace(float_scale=scheme.float_scale)
    if op.name == "tfl.svdf":
        _type_weights(op, _FEATURE_WEIGHTS, weights)
        _type_time_weights(op)
    elif hidden := _type_intermediates(op, weights):
        for index, bits in _BITS_OF_WEIGHTS.items():
            _type_weights(op, index, weights._replace(bits=bits))
        _type_biases(op, hidden, scheme)


def _type_intermediates(op: Operation, weights: Scheme) -> UniformType | None:
    """Return the type of the hidden state, without which there is no integer LSTM."""
    schemes = {f"input_to_{gate}_intermediate": weights._replace(bits=16) for gate in _GATES}
    schemes[_HIDDEN] = Scheme(float_scale=weights.float_scale)
    for name, scheme in schemes.items():
        given = op.get_attr(name, TypeAttr)
        seen = given and given.value.element
        if given and isinstance(seen, CalibratedType) and math.isfinite(seen.maximum - seen.minimum):
            op.set_attr(name, with_element(given.value, type_for_range(seen.minimum, seen.maximum, scheme)))
    hidden = op.get_attr(_HIDDEN, TypeAttr)
    if hidden is None or not isinstance(hidden.value.element, UniformType):
        return None
    state = LITE.stated_type(op.operands[_OUTPUT_STATE])
    if state and state.storage.width == 8 and op.operands[_PROJECTION].type is NONE:  # The kernel copies it.
        op.set_attr(_HIDDEN, with_element(hidden.value, state))
        return state
    return hidden.value.element


def _type_weights(op: Operation, index: int, scheme: Scheme) -> None:
    if index < len(op.operands) and (values := real_constant(op.operands[index])) is not None:
        _cast_operand(op, index, type_for_constant(values, scheme))


def _type_time_weights(op: Operation) -> None:
    """They have few bits, so that their products with the memory can be summed in 32."""
    values = real_constant(op.operands[_TIME_WEIGHTS])
    if values is not None and math.isfinite(reach := max(*map(abs, extremes(values)), NARROWEST_RANGE)):
        limits = -_LARGEST_TIME_WEIGHT, _LARGEST_TIME_WEIGHT
        _cast_operand(op, _TIME_WEIGHTS, UniformType(IntegerType(16), F32, (reach / limits[1],), (0,), None, limits))


def _type_biases(op: Operation, hidden: UniformType, scheme: Scheme) -> None:
    def type_at(index: int) -> UniformType | None:
        return LITE.stated_type(op.operands[index])

    has_norms = any(type is not NONE for type in op.operand_types[_NORMS:])
    factors = {_PROJECTION_BIAS: (hidden, type_at(_PROJECTION))}
    for gate in range(len(_GATES)):
        if has_norms:
            factors[_BIASES + gate] = _NORMALIZED, type_at(_NORMS + gate)
        elif input_type := type_at(0):
            factors[_BIASES + gate] = input_type, type_at(_FROM_INPUT + gate)
    for index, (left, right) in factors.items():
        if right and real_constant(op.operands[index]) is not None:
            _cast_operand(op, index, type_for_bias([left, right], float_scale=scheme.float_scale))


def _cast_operand(op: Operation, index: int, type: UniformType | None) -> None:
    if type is not None:
        op.set_operand(index, LITE.round_trip(Builder.before(op), op.operands[index], type))
