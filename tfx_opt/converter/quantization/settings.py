"""What the user asks of quantization."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from tfx_opt.converter.quantizers import Quantizers
from tfx_opt.converter.targets import Target
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.support.suggestions import suggestion

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

FLOAT = "float32"
PORT_TYPES = (FLOAT, "int8", "uint8")
CALIBRATED = "int8"
"""The mode that needs the range of each tensor. The others change only weights."""
MODES = ("dynamic", "weight-only", "float16", CALIBRATED)
EXTREMES, AVERAGE, PERCENTILE = "min-max", "average-min-max", "percentile"
CALIBRATION_METHODS = (EXTREMES, AVERAGE, PERCENTILE, "mse-bruteforce", "mse-max-frequency", "mse-symmetric")
PERCENTILES = (0.001, 99.999)


class Settings(NamedTuple):
    quantize: str | None = None
    calibration: str | Mapping[str, ArrayLike] | None = None
    """The path of an `.npz` file, or what it would hold."""
    per_tensor: bool = False
    input_type: str = FLOAT
    output_type: str = FLOAT
    keep_float: tuple[str, ...] = ()
    max_error: float | None = None
    op_set: str | None = None
    calibration_method: str = EXTREMES
    percentiles: tuple[float, ...] | None = None

    @property
    def method(self) -> str | None:
        """The mode, but "trained" if the ranges must come from the model."""
        return "trained" if self.quantize == CALIBRATED and self.calibration is None else self.quantize

    @property
    def pipeline_options(self) -> dict[str, Any]:
        """For whichever of them the target's pipeline has."""
        own = {name: getattr(self, name) for name in ("per_tensor", "input_type", "output_type")}
        op_set = {"op_set": self.op_set} if self.op_set else {}
        return own | op_set | {"quantize": self.method, "per_channel": not self.per_tensor}

    def settled(self, target: Target) -> Settings:
        """With the op set chosen, and names in their usual spelling.

        Raises `PipelineError` for what cannot go together. A setting goes by its flag.
        """
        if self.quantize is None:
            for name, default in self._field_defaults.items():
                if getattr(self, name) is not default and getattr(self, name) != default:
                    raise PipelineError(f"--{name.replace('_', '-')} does nothing without --quantize")
            return self
        if not target.quantizers:
            endings = "/, .pb, .tflite or .stablehlo.mlir"
            raise PipelineError(f"{target.description} cannot be quantized; end the output's name in {endings}")
        if self.quantize not in MODES:
            raise PipelineError(f"--quantize has no mode '{self.quantize}'{suggestion(self.quantize, MODES)}")
        quantizers = self._quantizers(target)
        method = self.calibration_method.lower().replace("_", "-").removeprefix("histogram-")
        settled = self._replace(op_set=quantizers.op_set, calibration_method=method)
        settled._require_port_types(quantizers, target)
        settled._require_calibration()
        if self.per_tensor and self.quantize == "float16":
            raise PipelineError("--per-tensor does nothing with --quantize float16, which has no scales")
        if self.max_error is not None:
            if not 0 < self.max_error < math.inf:
                raise PipelineError(f"--max-error takes a number above 0, such as 0.05, not {self.max_error:g}")
            if self.calibration is None:
                raise PipelineError("--max-error needs --calibration, on whose samples the error is measured")
        return settled

    def _quantizers(self, target: Target) -> Quantizers:
        offered, subject = target.quantizers, target.description
        if self.op_set is not None:
            name, known = self.op_set.upper(), [each.op_set for each in offered if each.op_set]
            if not known:
                raise PipelineError(f"--op-set is for a SavedModel or a frozen graph: {subject} has its own ops")
            if name not in known:
                raise PipelineError(f"--op-set cannot be '{self.op_set}'{suggestion(name, known)}")
            offered, subject = (offered[known.index(name)],), f"the op set {name}"
        for each in offered:
            if self.method in each.pipelines:
                return each
        modes = [mode for mode in MODES if any(mode in each.pipelines for each in offered)]
        raise PipelineError(f"--quantize {self.quantize} is not for {subject}, which takes {' or '.join(modes)}")

    def _require_port_types(self, quantizers: Quantizers, target: Target) -> None:
        for flag, type in (("--input-type", self.input_type), ("--output-type", self.output_type)):
            if type not in PORT_TYPES:
                raise PipelineError(f"{flag} cannot be '{type}'{suggestion(type, PORT_TYPES)}")
            if type != FLOAT and not quantizers.has_integer_ports:
                raise PipelineError(
                    f"{flag} {type} is for a TFLite model: {target.description} has no place for a scale"
                )
            if type != FLOAT and self.quantize != CALIBRATED:
                raise PipelineError(
                    f"{flag} {type} needs --quantize {CALIBRATED}: '{self.quantize}' changes only the weights"
                )

    def _require_calibration(self) -> None:
        method = self.calibration_method
        if method not in CALIBRATION_METHODS:
            raise PipelineError(f"--calibration-method cannot be '{method}'{suggestion(method, CALIBRATION_METHODS)}")
        if method != EXTREMES and self.quantize != CALIBRATED:
            raise PipelineError(f"--calibration-method needs --quantize {CALIBRATED}: '{self.quantize}' uses no ranges")
        if method != EXTREMES and self.calibration is None:
            raise PipelineError("--calibration-method needs --calibration, on whose samples the ranges are measured")
        if self.percentiles is not None:
            if method != PERCENTILE:
                raise PipelineError(f"--percentiles needs --calibration-method {PERCENTILE}")
            if len(self.percentiles) != 2 or not 0 <= self.percentiles[0] < self.percentiles[1] <= 100:
                given = ",".join([f"{each:g}" for each in self.percentiles])
                raise PipelineError(
                    f"--percentiles takes two rising numbers from 0 to 100, such as 0.1,99.9, not {given}"
                )
