"""The fused recurrent ops, in floats and hybrid. Each keeps the state that its stateful operands start."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import activate, is_quantized
from tfx_opt.dialects.tfl.kernels.weights import Hybrid, Weights, add_bias, float_product
from tfx_opt.ir import Operation
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue, Variable, meaning_of
from tfx_opt.numerics.arrays import Array, check_rank, check_size
from tfx_opt.numerics.elementary import sigmoid
from tfx_opt.numerics.errors import KernelError, UnsupportedError, require

# Where an LSTM's operands are. Most come in runs, for the input, forget, cell and output gates.
_FROM_INPUT, _FROM_OUTPUT, _BIASES, _NORMS = 1, 5, 12, 20
_PEEPHOLES = (9, 10, None, 11)
_PROJECTION, _PROJECTION_BIAS, _OUTPUT_STATE, _CELL_STATE = 16, 17, 18, 19
_LEAST_VARIANCE = 1e-8


class _Layer:
    """An op's operands, by their places."""

    def __init__(
        self, operands: Sequence[RunValue], *, fused_activation_function: str,
        asymmetric_quantize_inputs: bool = False, node: Operation, state: RunState,
    ) -> None:  # fmt: skip
        if is_quantized(node):
            raise UnsupportedError("has no kernel for a quantized input")
        self._operands = {at: each for at, each in enumerate(operands) if isinstance(each, np.ndarray)}
        self._activation, self._hybrid = fused_activation_function, Hybrid(asymmetric_quantize_inputs)
        self._node, self._state = node, state
        self._weights: dict[int, Weights] = {}

    def has(self, at: int | None) -> bool:
        return at in self._operands

    def stored(self, at: int) -> Array:
        if at not in self._operands:
            raise KernelError(f"needs a tensor as operand #{at}")
        check_size(self._operands[at].shape)
        return self._operands[at]

    def real(self, at: int) -> Array:
        return np.asarray(meaning_of(self.stored(at), self._node.operands[at].type))

    def times(self, x: Array, at: int) -> Array:
        if at not in self._weights:
            self._weights[at] = Weights.of(self.stored(at), self._node.operands[at], 0)
        return float_product(lambda rows, matrix: rows @ matrix.T, x, self._weights[at], self._hybrid)

    def biased(self, x: Array, at: int) -> Array:
        return add_bias(x, self._operands.get(at))

    def activated(self, x: Array) -> Array:
        return np.tanh(x) if self._activation == "TANH" else activate(x, self._activation)

    def memory(self, at: int, batch: int) -> Variable:
        """It belongs to the op, and not to the operand, which may be one constant for all the states of its shape."""
        start = Variable(self.stored(at).reshape(batch, -1), f"operand #{at}")
        return self._state.variables.setdefault((self._node, at), start)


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


@kernel("tfl.lstm", "tfl.unidirectional_sequence_lstm", passes_to=_Layer, folds=Folds.NEVER)
def lstm(
    *operands: RunValue, cell_clip: float = 0.0, proj_clip: float = 0.0, time_major: bool = True, **options: Any
) -> Array:
    layer = _Layer(operands, **options)

    def step(x: Array) -> Array:
        last_output, last_cell = layer.memory(_OUTPUT_STATE, len(x)), layer.memory(_CELL_STATE, len(x))
        output, cell = last_output.read_tensor(), last_cell.read_tensor()
        kept = sigmoid(_gate(layer, 1, x, output, cell))
        admitted = sigmoid(_gate(layer, 0, x, output, cell)) if layer.has(_FROM_INPUT) else 1 - kept
        cell = kept * cell + admitted * layer.activated(_gate(layer, 2, x, output, cell))
        cell = _clipped(cell, cell_clip).astype(x.dtype)
        output = (sigmoid(_gate(layer, 3, x, output, cell)) * layer.activated(cell)).astype(x.dtype)
        if layer.has(_PROJECTION):
            output = _clipped(layer.biased(layer.times(output, _PROJECTION), _PROJECTION_BIAS), proj_clip)
        last_output.value, last_cell.value = output, cell
        return output

    x = layer.stored(0)
    return step(x) if x.ndim == 2 else _over_time(step, x, time_major)


@kernel("tfl.unidirectional_sequence_rnn", passes_to=_Layer, folds=Folds.NEVER)
def rnn(*operands: RunValue, time_major: bool, **options: Any) -> Array:
    """The operands are the input, its weights, the state's weights, the bias and the state."""
    layer = _Layer(operands, **options)

    def step(x: Array) -> Array:
        hidden = layer.memory(4, len(x))
        hidden.value = layer.activated(layer.biased(layer.times(x, 1) + layer.times(hidden.read_tensor(), 2), 3))
        return hidden.value

    return _over_time(step, layer.stored(0), time_major)


@kernel("tfl.svdf", passes_to=_Layer, folds=Folds.NEVER)
def svdf(*operands: RunValue, rank: int, **options: Any) -> Array:
    """The operands are the input, the weights of features and of time, the bias, and each filter's last values."""
    layer = _Layer(operands, **options)
    x, over_time = layer.stored(0), layer.real(2)
    memory = layer.memory(4, len(x))
    older = memory.read_tensor().reshape(len(x), *over_time.shape)[..., 1:]
    memory.value = history = np.concatenate([older, layer.times(x, 1)[..., None]], axis=-1)
    filtered = (history * over_time).sum(axis=-1)
    return layer.activated(layer.biased(filtered.reshape(len(x), -1, rank).sum(axis=-1), 3))
