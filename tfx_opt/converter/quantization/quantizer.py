"""Quantizes one model: calibrates it, runs the target's pipeline on a copy, and measures the result."""

from __future__ import annotations

import gc
import math
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from tfx_opt.converter.quantization.calibration import Calibrator, Ranges, activations_in, is_activation
from tfx_opt.converter.quantization.layer_costs import LayerCosts
from tfx_opt.converter.quantization.layers import Twins, layer_name, layers_named, layers_of, with_followers
from tfx_opt.converter.quantization.output_errors import Reference
from tfx_opt.converter.quantization.playing import Player, Port
from tfx_opt.converter.quantization.report import Layer, Quantized
from tfx_opt.converter.quantization.samples import Data, missing_data
from tfx_opt.converter.quantization.search import keep_fewest
from tfx_opt.converter.quantization.settings import CALIBRATED, FLOAT, Settings
from tfx_opt.converter.quantization.spots import SpotCosts, has_weights, inner_values, quantized_among, spot_of
from tfx_opt.converter.targets import Target, quantizers_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.quant.marks import KEEP_FLOAT, erase_marks, note_port_ranges, note_range
from tfx_opt.dialects.quant.record import recording_quantized
from tfx_opt.dialects.tf.analysis.carried import CARRIED_PROGRAMS
from tfx_opt.dialects.tf.ops.tf_saved_model import signatures
from tfx_opt.dialects.tf.transforms.ports import input_keys, output_keys, signature_name
from tfx_opt.ir import F32, UNIT, Diagnostic, Operation, Value
from tfx_opt.ir.diagnostics import emit, handling_diagnostics
from tfx_opt.kernels.values import RunValue
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.timing import Timer

_WORK_FOR_REPORT = 60_000_000
"""The errors are measured on the first samples, until the float model has handled so many elements."""
_WORK_OF_AN_OP = 20_000
_FEWEST_FOR_REPORT = 4
_SHARE_FOR_COSTS = 4
"""A layer has many more elements than an output, so its cost is measured on a quarter as many samples."""


@dataclass
class _Trial:
    module: Module
    kept: Sequence[Operation]
    quantized: Collection[Operation]
    twins: Twins | None
    """None for a target whose layers are spots."""
    warnings: list[Diagnostic]
    errors: dict[Port, float] = field(default_factory=dict)

    @property
    def error(self) -> float:
        return max(self.errors.values(), default=0)


class Quantizer:
    """Make it before the model is read, and `read_samples` before it is converted, so that bad data fails early."""

    def __init__(self, settings: Settings, target: Target, passes: PassManager, timer: Timer) -> None:
        self._settings = settings
        self._quantizers = quantizers_of(target, settings.op_set)
        self._is_compiled = target.is_compiled
        self._passes = passes
        self._timer = timer
        self._data = None if settings.calibration is None else Data(settings.calibration)
        self._player: Player | None = None
        self._reference = Reference()
        self._ranges: Ranges = {}
        self._spot_costs: dict[Operation, float] | None = None
        self._unbounded: list[Operation] = []
        self._calls_for_costs = 0
        self._trials = 0

    def read_samples(self, source: Module, target_options: Mapping[str, Any]) -> None:
        if self._data is not None:
            self._player = Player(self._data.calls(source), source, self._timer, is_compiled=self._is_compiled)
            self._data = None
        elif self._settings.quantize == CALIBRATED and not self._has_ranges(source, target_options):
            raise missing_data(source, CALIBRATED)

    def _has_ranges(self, source: Module, target_options: Mapping[str, Any]) -> bool:
        """Whether the user gave some in another way, or the model was trained to be quantized."""
        is_given = any(map(target_options.get, self._quantizers.range_options))
        return is_given or any(op.name.startswith(self._quantizers.range_ops) for op in source.walk())

    def quantize(self, module: Module) -> tuple[Module, Quantized]:
        """`module` is left as it is."""
        layers = layers_of(module)
        named = layers_named(module, layers, self._settings.keep_float)
        if self._quantizers.layer_ops:
            layers = [layer for layer in layers if layer.name in self._quantizers.layer_ops and has_weights(layer)]
        if self._player:
            self._calibrate(self._player, module, layers)
        trial = self._try(module, layers, named)
        if self._settings.max_error is not None and trial.error > self._settings.max_error:
            trial = self._within(self._settings.max_error, module, layers, trial)
        report = self._report(module, layers, trial)
        for warning in trial.warnings:
            emit(warning)
        if not report.quantized_layers:
            module.advise(f"nothing was quantized: {self._why_nothing(module, layers, named)}")
        _require_port_types(trial.module, self._settings)
        return trial.module, report

    def _calibrate(self, player: Player, module: Module, layers: Sequence[Operation]) -> None:
        """One run of the float model gives the ranges, and the outputs to compare with."""
        calibrator = (
            Calibrator(self._to_calibrate(module, layers), self._settings)
            if self._settings.quantize == CALIBRATED
            else None
        )
        work = 0

        def observe(value: Value, tensor: RunValue) -> None:
            nonlocal work
            work += _WORK_OF_AN_OP + (tensor.size if isinstance(tensor, np.ndarray) else 0)
            if calibrator:
                calibrator(value, tensor)

        for_report = 0
        for call, outputs in zip(player.calls, player.play(module, "Calibrating", observe=observe)):
            if calibrator:
                calibrator.end_sample()
            is_for_report = work <= _WORK_FOR_REPORT or call.sample < _FEWEST_FOR_REPORT
            for_report += is_for_report
            self._reference.add(outputs, keep=is_for_report or self._settings.max_error is not None)
        self._calls_for_costs = max(for_report // _SHARE_FOR_COSTS, sum(call.sample == 0 for call in player.calls))
        if calibrator:
            self._ranges = calibrator.ranges()
            self._set_aside(layers, calibrator)

    def _to_calibrate(self, module: Module, layers: Sequence[Operation]) -> list[Value]:
        """A sum is not rounded before its bias and its activation, so in a spot it needs no range."""
        inner = inner_values(layers) if self._quantizers.layer_ops else set()
        return [value for value in activations_in(module) if value not in inner]

    def _set_aside(self, layers: Sequence[Operation], calibrator: Calibrator) -> None:
        """Warn of the layers that the data gives no range for."""
        unreached = []
        for layer in layers:
            if any(value in calibrator.unbounded for value in (*layer.operands, *layer.results)):
                self._unbounded.append(layer)
            elif any(map(calibrator.never_saw, layer.operands if self._quantizers.layer_ops else layer.results)):
                unreached.append(layer)
        for found, reason in ((self._unbounded, "an infinity or a NaN"), (unreached, "no numbers")):
            if found:
                others = f", as do {len(found) - 1} more" * (len(found) > 1)
                found[0].advise(f"'{layer_name(found[0])}' meets {reason} in calibration, so it stays float{others}")

    def _within(self, limit: float, module: Module, layers: Sequence[Operation], first: _Trial) -> _Trial:
        """A trial with few more layers in float than the `first`, whose error is at most `limit`."""
        movers = set(filter(first.twins.only_moves, layers) if first.twins else ())
        least = first.error

        def attempt(more: Sequence[Operation]) -> _Trial:
            nonlocal least
            trial = self._try(module, layers, [*first.kept, *more], movers)
            if trial.quantized:
                least = min(least, trial.error)
            return trial

        def worst_layers(trial: _Trial) -> list[Operation]:
            """Last come those whose cost was not seen, as in a branch that the first samples do not take."""
            costs, twins = self._costs(module, layers, trial), trial.twins
            others = [each for each in layers if each in trial.quantized or (twins and each not in twins.ops)]
            return [*costs, *[each for each in others if each not in costs]]

        trial = keep_fewest(first, attempt, lambda trial: trial.error <= limit, worst_layers)
        if trial.error > limit or not trial.quantized:
            error = module.plain_error(f"cannot quantize within --max-error {limit:g}")
            has_integer_ports = (self._settings.input_type, self._settings.output_type) != (FLOAT, FLOAT)
            if has_integer_ports and trial.error > limit:
                raise error.hint(f"integer inputs and outputs alone make an error of {trial.error:.3g}")
            raise error.hint(f"of {self._trials} trials, the best that quantized anything had an error of {least:.3g}")
        return trial

    def _try(
        self, module: Module, layers: Sequence[Operation], kept: Sequence[Operation], movers: Collection[Operation] = ()
    ) -> _Trial:
        if self._trials:
            gc.collect()  # The collector is paused, and the weights of earlier trials would pile up.
        self._trials += 1
        values: dict[Value, Value] = {}
        copy = module.clone(values)
        for layer in (*with_followers(kept, movers), *self._unbounded):
            if twin := values[layer.results[0]].op:
                twin.set_attr(KEEP_FLOAT, UNIT)
        warnings: list[Diagnostic] = []
        with handling_diagnostics(warnings.append), recording_quantized() as recorded:
            _run_with_ranges(self._passes, copy, {values[value]: range for value, range in self._ranges.items()})
        if self._quantizers.layer_ops:
            trial = _Trial(copy, kept, quantized_among(layers, recorded) - {*kept, *self._unbounded}, None, warnings)
        else:
            twins = Twins(module, copy)
            trial = _Trial(copy, kept, set(filter(twins.is_quantized, layers)), twins, warnings)
        if self._player:
            played = self._player.play(copy, "Measuring the error", len(self._reference.kept))
            trial.errors = self._reference.errors(played, self._settings.max_error or math.inf)
        return trial

    def _costs(self, module: Module, layers: Sequence[Operation], trial: _Trial) -> dict[Operation, float]:
        if trial.twins:
            return self._measured(module, LayerCosts(layers, trial.twins))
        if self._spot_costs is None:  # They are the same in every trial, and the first quantizes the most.
            heads = set(layers)
            spots = [spot_of(layer, heads) for layer in layers if layer in trial.quantized]
            quantize = partial(_run_with_ranges, PassManager(self._passes.pipeline, verify_each=False))
            with handling_diagnostics(lambda warning: None):
                self._spot_costs = self._measured(module, SpotCosts(module, spots, self._ranges, quantize))
        return {layer: cost for layer, cost in self._spot_costs.items() if layer in trial.quantized}

    def _measured(self, module: Module, costs: LayerCosts | SpotCosts) -> dict[Operation, float]:
        if self._player:
            deque(self._player.play(module, "Measuring the layers", self._calls_for_costs, costs), maxlen=0)
        return costs.costs()

    def _report(self, module: Module, layers: Sequence[Operation], trial: _Trial) -> Quantized:
        count = len(trial.quantized)
        report = Quantized(str(self._settings.quantize), len(layers), count, list(map(_described, trial.kept)))
        report.trials = self._trials
        if self._player:
            report.samples, report.measured_samples = len(self._player.calls), len(self._reference.kept)
            report.costs = [(_described(layer), cost) for layer, cost in self._costs(module, layers, trial).items()]
            for (signature, key), error in trial.errors.items():
                report.errors.setdefault(signature, {})[key] = error
        return report

    def _why_nothing(self, module: Module, layers: Sequence[Operation], named: Sequence[Operation]) -> str:
        if not layers and (carrier := next((op for op in module.walk() if op.name in CARRIED_PROGRAMS), None)):
            return f"what a {carrier.name} carries is quantized only in StableHLO or HLO: try -o model.stablehlo.mlir"
        if not layers and self._quantizers.layer_ops:
            return "the model has no float32 convolution, matrix product or gather"
        if not layers:
            return "the model computes nothing in float32, or is quantized already"
        if set(named) & set(layers):
            return "--keep-float names every layer that could be"
        if self._settings.quantize == CALIBRATED and self._player is None:
            return "no op has a range for each operand and result; give --calibration"
        if self._settings.quantize == CALIBRATED and self._quantizers.layer_ops:
            return f"no layer has an int8 form, or else constant weights large enough: see {_described(layers[0])}"
        if self._settings.quantize == CALIBRATED:
            return "none of its float32 ops has an integer kernel"
        return "the model has no float32 weights large enough to gain by it"


def _run_with_ranges(passes: PassManager, module: Module, ranges: Ranges) -> None:
    for function in signatures(module) if ranges else ():
        note_port_ranges(function, ranges)
    for value, (low, high) in ranges.items():
        if value.is_used and is_activation(value):
            note_range(value, low, high)
    passes.run(module)
    erase_marks(module)


def _described(layer: Operation) -> Layer:
    return Layer(layer_name(layer), layer.name)


def _require_port_types(module: Module, settings: Settings) -> None:
    for function in signatures(module):
        sides = (
            ("input", settings.input_type, zip(input_keys(function), function.type.inputs)),
            ("output", settings.output_type, zip(output_keys(function), function.type.results)),
        )
        for side, wanted, ports in sides:
            for key, type in ports:
                if wanted != FLOAT and type.element is F32:
                    raise function.plain_error(
                        f"the {side} '{key}' of '{signature_name(function)}' cannot be {wanted}: "
                        "calibration found no finite range for it"
                    )
