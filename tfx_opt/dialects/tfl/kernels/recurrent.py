"""The fused recurrent ops. Each keeps the state that its stateful operands start."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import activate, is_quantized
from tfx_opt.dialects.tfl.kernels.weights import Hybrid, Weights, add_bias, float_product
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue, Variable, meaning_of
from tfx_opt.numerics.arrays import Array, check_rank, check_size
from tfx_opt.numerics.elementary import sigmoid
from tfx_opt.numerics.errors import KernelError, UnsupportedError, require
from tfx_opt.numerics.quantization import dequantize, quantize

# Where an LSTM's operands are. Most come in runs, for the input, forget, cell and output gates.
_FROM_INPUT, _FROM_OUTPUT, _BIASES, _NORMS = 1, 5, 12, 20
_PEEPHOLES = (9, 10, None, 11)
_PROJECTION, _PROJECTION_BIAS, _OUTPUT_STATE, _CELL_STATE = 16, 17, 18, 19
# Where a bidirectional one has those of each direction.
_FORWARD, _BACKWARD, _AUXILIARY_INPUT = (0, *range(1, 18), 35, 36), (0, *range(18, 35), 37, 38), 39
_LEAST_VARIANCE = 1e-8


class _Layer:
    """An op's operands, by their places. `places` picks and renumbers them, for one direction of an op that has two."""

    def __init__(
        self, operands: Sequence[RunValue], places: Sequence[int] = (), *, fused_activation_function: str,
        asymmetric_quantize_inputs: bool = False, node: Operation, state: RunState,
    ) -> None:  # fmt: skip
        self._places = places or range(len(operands))
        picked = [operands[place] for place in self._places]
        self._operands = {at: each for at, each in enumerate(picked) if isinstance(each, np.ndarray)}
        self._activation, self._hybrid = fused_activation_function, Hybrid(asymmetric_quantize_inputs)
        self._node, self._state = node, state
        self._weights: dict[int, Weights] = {}
        self.is_quantized = is_quantized(node)

    def has(self, at: int | None) -> bool:
        return at in self._operands

    def stored(self, at: int) -> Array:
        if at not in self._operands:
            raise KernelError(f"lacks an operand that the others call for, #{at}")
        check_size(self._operands[at].shape)
        return self._operands[at]

    def real(self, at: int) -> Array:
        return np.asarray(meaning_of(self.stored(at), self._value(at).type))

    def times(self, x: Array, at: int) -> Array:
        if at not in self._weights:
            is_real = self.is_quantized
            weights = Weights(self.real(at), None) if is_real else Weights.of(self.stored(at), self._value(at), 0)
            self._weights[at] = weights
        return float_product(
            lambda rows, matrix: rows @ matrix.T.astype(rows.dtype, copy=False), x, self._weights[at], self._hybrid
        )

    def biased(self, x: Array, at: int) -> Array:
        return add_bias(x, self.real(at) if self.has(at) else None)

    def activated(self, x: Array) -> Array:
        return np.tanh(x) if self._activation == "TANH" else activate(x, self._activation)

    def recall(self, at: int, batch: int) -> Array:
        return self._memory(at).read_tensor().reshape(batch, -1)

    def keep(self, at: int, value: Array) -> Array:
        """Returns the value as it was kept, which is rounded to the type of the operand."""
        meaning = quantization_of(self._value(at).type)
        kept = dequantize(quantize(value, meaning), meaning) if meaning else value.astype(self.stored(at).dtype)
        self._memory(at).value = kept
        return kept

    def _memory(self, at: int) -> Variable:
        """It belongs to the op, and not to the operand, which may be one constant for all the states of its shape."""
        return self._state.variables.setdefault((self._node, self._places[at]), Variable(self.real(at)))

    def _value(self, at: int) -> Value:
        return self._node.operands[self._places[at]]


def _unquantized(layer: _Layer) -> _Layer:
    if layer.is_quantized:
        raise UnsupportedError("has no kernel for a quantized input")
    return layer


def _over_time(step: Callable[[Array], Array], x: Array, time_major: bool) -> Array:
    check_rank(x, 3, "an input")
    require(x.size, "needs an input that is not empty")
    axis = 0 if time_major else 1
    return np.stack([step(each) for each in np.moveaxis(x, axis, 0)], axis)


def _clipped(x: Array, limit: float) -> Array:
    return np.clip(x, -limit, limit) if limit > 0 else x


def _gate(layer: _Layer, gate: int, x: Array, output: Array, cell: Array) -> Array:
    is_diagonal = layer.stored(_FROM_OUTPUT + gate).ndim == 1
    fed_back = output * layer.real(_FROM_OUTPUT + gate) if is_diagonal else layer.times(output, _FROM_OUTPUT + gate)
    total = layer.times(x, _FROM_INPUT + gate) + fed_back
    if (peephole := _PEEPHOLES[gate]) is not None and layer.has(peephole):
        total += cell * layer.real(peephole)
    if layer.has(_NORMS + gate):
        deviation = np.sqrt(total.var(axis=-1, keepdims=True) + _LEAST_VARIANCE)
        total = (total - total.mean(axis=-1, keepdims=True)) / deviation * layer.real(_NORMS + gate)
    return layer.biased(total, _BIASES + gate)


def _lstm_step(layer: _Layer, cell_clip: float, proj_clip: float, x: Array) -> Array:
    output, cell = layer.recall(_OUTPUT_STATE, len(x)), layer.recall(_CELL_STATE, len(x))
    kept = sigmoid(_gate(layer, 1, x, output, cell))
    admitted = sigmoid(_gate(layer, 0, x, output, cell)) if layer.has(_FROM_INPUT) else 1 - kept
    candidate = layer.activated(_gate(layer, 2, x, output, cell))
    cell = layer.keep(_CELL_STATE, _clipped(kept * cell + admitted * candidate, cell_clip))
    output = (sigmoid(_gate(layer, 3, x, output, cell)) * layer.activated(cell)).astype(x.dtype)
    if layer.has(_PROJECTION):
        output = _clipped(layer.biased(layer.times(output, _PROJECTION), _PROJECTION_BIAS), proj_clip)
    return layer.keep(_OUTPUT_STATE, output)


@kernel("tfl.lstm", "tfl.unidirectional_sequence_lstm", passes_to=_Layer, folds=Folds.NEVER)
def lstm(
    *operands: RunValue, cell_clip: float = 0.0, proj_clip: float = 0.0, time_major: bool = True, **options: Any
) -> Array:
    """On integers only the states are rounded. TFLite's gates have 16 bits, so a result may be a step away."""
    layer = _Layer(operands, **options)
    if layer.is_quantized and (layer.has(_PROJECTION) or layer.has(_NORMS + 1)):
        raise UnsupportedError("has no kernel for a quantized input with a projection or with normalization")
    x, step = layer.real(0), partial(_lstm_step, layer, cell_clip, proj_clip)
    return step(x) if x.ndim == 2 else _over_time(step, x, time_major)


@kernel("tfl.bidirectional_sequence_lstm", passes_to=_Layer, folds=Folds.NEVER)
def bidirectional_lstm(
    *operands: RunValue, cell_clip: float = 0.0, proj_clip: float = 0.0, merge_outputs: bool, time_major: bool,
    **options: Any,
) -> list[Array]:  # fmt: skip
    if merge_outputs or isinstance(operands[_AUXILIARY_INPUT], np.ndarray):
        raise UnsupportedError("has no kernel for merged outputs, or for an auxiliary input")
    results = []
    for places, axes in ((_FORWARD, ()), (_BACKWARD, 0 if time_major else 1)):
        layer = _unquantized(_Layer(operands, places, **options))
        step = partial(_lstm_step, layer, cell_clip, proj_clip)
        results.append(np.flip(_over_time(step, np.flip(layer.real(0), axes), time_major), axes))
    return results


@kernel("tfl.unidirectional_sequence_rnn", passes_to=_Layer, folds=Folds.NEVER)
def rnn(*operands: RunValue, time_major: bool, **options: Any) -> Array:
    """The operands are the input, its weights, the state's weights, the bias and the state."""
    layer = _unquantized(_Layer(operands, **options))

    def step(x: Array) -> Array:
        total = layer.times(x, 1) + layer.times(layer.recall(4, len(x)), 2)
        return layer.keep(4, layer.activated(layer.biased(total, 3)))

    return _over_time(step, layer.real(0), time_major)


@kernel("tfl.svdf", passes_to=_Layer, folds=Folds.NEVER)
def svdf(*operands: RunValue, rank: int, **options: Any) -> Array:
    """The operands are the input, the weights of features and of time, the bias, and each filter's last values."""
    layer = _unquantized(_Layer(operands, **options))
    x, over_time = layer.real(0), layer.real(2)
    older = layer.recall(4, len(x)).reshape(len(x), *over_time.shape)[..., 1:]
    history = layer.keep(4, np.concatenate([older, layer.times(x, 1)[..., None]], axis=-1))
    filtered = (history * over_time).sum(axis=-1)
    return layer.activated(layer.biased(filtered.reshape(len(x), -1, rank).sum(axis=-1), 3))
