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
        """With the op set chosen and spelled in capitals."""
        self._require_sense(target)
        if self.quantize is None:
            return self
        return self._replace(op_set=self._quantizers(target).op_set)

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

    def _require_sense(self, target: Target) -> None:
        """Raises `PipelineError` for what cannot go together. A setting goes by its flag."""
        mode = self.quantize
        if mode is None:
            for name, default in self._field_defaults.items():
                if getattr(self, name) is not default and getattr(self, name) != default:
                    raise PipelineError(f"--{name.replace('_', '-')} does nothing without --quantize")
            return
        if not target.quantizers:
            raise PipelineError(
                f"{target.description} cannot be quantized; end the output's name in /, .pb, .tflite or .stablehlo.mlir"
            )
        if mode not in MODES:
            raise PipelineError(f"--quantize has no mode '{mode}'{suggestion(mode, MODES)}")
        for flag, type in (("--input-type", self.input_type), ("--output-type", self.output_type)):
            if type not in PORT_TYPES:
                raise PipelineError(f"{flag} cannot be '{type}'{suggestion(type, PORT_TYPES)}")
            if type != FLOAT and mode != CALIBRATED:
                raise PipelineError(f"{flag} {type} needs --quantize {CALIBRATED}: '{mode}' changes only the weights")
        if self.per_tensor and mode == "float16":
            raise PipelineError("--per-tensor does nothing with --quantize float16, which has no scales")
        if self.max_error is not None:
            if not 0 < self.max_error < math.inf:
                raise PipelineError(f"--max-error takes a number above 0, such as 0.05, not {self.max_error:g}")
            if self.calibration is None:
                raise PipelineError("--max-error needs --calibration, on whose samples the error is measured")
