"""The error that each quantized layer adds by itself.

As the float model runs, each layer's twin is run beside it on the float model's own tensors, so that no error comes
from earlier layers. A twin that rounds nothing passes on the error that it is given, and if that grows there, it
counts against the layer that it came from.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tfx_opt.converter.quantization.layers import Twins
from tfx_opt.converter.quantization.output_errors import power, squared_distance
from tfx_opt.interpreter.conversion import meant
from tfx_opt.ir import Operation, Type, Value
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.evaluation import BoundKernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.quantization import quantize


class Tallies:
    """The errors of tensors, each charged to a layer."""

    def __init__(self) -> None:
        self._tallies: dict[tuple[Operation, Value], list[float]] = defaultdict(lambda: [0.0, 0.0])

    def charge(self, culprit: Operation, value: Value, exact: Array, actual: Array) -> float:
        noise, signal = squared_distance(exact, actual), power(exact)
        tally = self._tallies[culprit, value]
        tally[:] = tally[0] + noise, tally[1] + signal
        return _ratio(noise, signal)

    def costs(self) -> dict[Operation, float]:
        """The root mean square of each layer's error over that of the tensor that has it, the worst layer first."""
        costs: dict[Operation, float] = defaultdict(float)
        for (culprit, _), (noise, signal) in self._tallies.items():
            costs[culprit] = max(costs[culprit], _ratio(noise, signal))
        return {layer: costs[layer] for layer in sorted(costs, key=lambda layer: -costs[layer]) if costs[layer]}


class _Held(NamedTuple):
    value: RunValue
    culprit: Operation | None = None
    """The layer that most of its error comes from."""
    error: float = 0


class LayerCosts:
    """An observer of the float model."""

    def __init__(self, layers: Iterable[Operation], twins: Twins) -> None:
        self._twins = twins
        self._rounds = {layer: twins.rounds(layer) for layer in layers if layer in twins.ops}
        self._exact: dict[Value, _Held] = {}
        """For each value of the quantized model, the float model's, as nearly as it can hold that."""
        self._noisy: dict[Value, _Held] = {}
        """What the twin made of it."""
        self._kernels: dict[Operation, BoundKernel] = {}
        self._state = RunState()
        self._results: list[_Held] = []
        """Those of the twin that ran last."""
        self._tallies = Tallies()

    def __call__(self, value: Value, exact: RunValue) -> None:
        twin = self._twins.values.get(value)
        if twin is None:
            return
        if value.type is not twin.type:
            exact = meant(exact, value.type)  # A model that was trained to be quantized has casts of its own.
        self._exact[twin] = self._noisy[twin] = _Held(_as_stored(exact, twin.type))
        layer = value.op
        if layer is None or layer not in self._rounds:
            return
        if value.index == 0:
            self._results = self._run(layer)
        result, culprit, _ = self._results[value.index] if self._results else _Held(exact)
        if culprit is not None and value.is_used and isinstance(result, np.ndarray) and isinstance(exact, np.ndarray):
            error = self._tallies.charge(culprit, value, exact, meant(result, twin.type))
            self._noisy[twin] = _Held(result, culprit, error)

    def costs(self) -> dict[Operation, float]:
        return self._tallies.costs()

    def _run(self, layer: Operation) -> list[_Held]:
        """The results of the layer's twin, or none if they cannot have any error."""
        twin = self._twins.ops[layer]
        known = self._exact if self._rounds[layer] else self._noisy
        try:
            operands = [self._value_of(operand, known) for operand in twin.operands]
            culprit = layer if self._rounds[layer] else max(operands, key=lambda operand: operand.error).culprit
            return [_Held(result, culprit) for result in self._evaluate(twin, operands)] if culprit else []
        except KernelError:  # Then this layer goes unmeasured. The model as a whole has been seen to run.
            return []

    def _value_of(self, value: Value, known: dict[Value, _Held]) -> _Held:
        """What has no twin is a constant or a cast, and is worked out when it is needed."""
        if value in known:
            return known[value]
        if value.op is None or value.op.regions:
            raise KernelError("has an operand that the float model does not have")
        operands = [self._value_of(operand, known) for operand in value.op.operands]
        result = self._evaluate(value.op, operands)[value.index]
        return operands[0]._replace(value=result) if operands else _Held(result)

    def _evaluate(self, op: Operation, operands: list[_Held]) -> list[RunValue]:
        if op not in self._kernels:
            self._kernels[op] = BoundKernel(op)
        return self._kernels[op]([operand.value for operand in operands], self._state)


def _as_stored(exact: RunValue, type: Type) -> RunValue:
    if isinstance(exact, np.ndarray) and exact.dtype.kind == "f" and (meaning := quantization_of(type)):
        return quantize(np.nan_to_num(exact), meaning, np.float32)
    return exact


def _ratio(noise: float, signal: float) -> float:
    return math.sqrt(noise / (signal or 1))
