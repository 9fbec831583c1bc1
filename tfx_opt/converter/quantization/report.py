"""What quantization did, and what it cost."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

_MOST_COSTLY = 5
_MOST_KEPT = 10


class Layer(NamedTuple):
    name: str
    """Of a node, as `keep_float` takes it."""
    op: str

    def __str__(self) -> str:
        return f"{self.name} ({self.op})"


@dataclass
class Quantized:
    """What quantizing did. Without calibration data, nothing is measured."""

    mode: str
    layers: int
    """How many ops computed in floating point before."""
    quantized_layers: int
    kept_float: list[Layer]
    """Those that were named, then those that `max_error` called for."""
    samples: int = 0
    measured_samples: int = 0
    """The errors are those on so many of the first samples."""
    errors: dict[str, dict[str, float]] = field(default_factory=dict)
    """By signature and output: the root mean square difference from the float model, over the output's spread."""
    costs: list[tuple[Layer, float]] = field(default_factory=list)
    """The relative error that each layer adds by itself, the worst first."""
    trials: int = 1
    """How many quantized models were tried."""

    @property
    def error(self) -> float | None:
        """That of the worst output."""
        return max((error for outputs in self.errors.values() for error in outputs.values()), default=None)

    def __str__(self) -> str:
        trials = f", after {self.trials} trials" * (self.trials > 1)
        lines = [f"quantized ({self.mode}): {self.quantized_layers:,} of {self.layers:,} layers{trials}"]
        if self.kept_float:
            lines += ["  kept in float:", *[f"    {layer}" for layer in self.kept_float[:_MOST_KEPT]]]
            if len(self.kept_float) > _MOST_KEPT:
                lines.append(f"    and {len(self.kept_float) - _MOST_KEPT:,} more")
        if self.errors:
            some = f"the first {self.measured_samples:,} of " * (self.measured_samples < self.samples)
            lines.append(f"  error of each output, on {some}{self.samples:,} sample{'s' * (self.samples != 1)}:")
            for signature, outputs in self.errors.items():
                prefix = f"{signature}/" * (len(self.errors) > 1)
                lines += [f"    {error:<8.3g} {prefix}{key}" for key, error in outputs.items()]
        if self.costs:
            lines.append("  layers that cost the most:")
            lines += [f"    {cost:<8.3g} {layer}" for layer, cost in self.costs[:_MOST_COSTLY]]
        return "\n".join(lines)
