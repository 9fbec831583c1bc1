"""How a lifted call is to be quantized. Its `_quantization_method` says so, as the text of a protocol buffer."""

from __future__ import annotations

import re
from typing import NamedTuple

from tfx_opt.ir import Operation

METHOD = "_quantization_method"
STATIC_RANGE, WEIGHT_ONLY, NO_QUANTIZATION = "static_range_ptq", "weight_only_ptq", "no_quantization"

_KIND = re.compile(r"\s*(\w*)")
_AXIS_OF_WEIGHTS = re.compile(r"key:\s*1\b[\s,;]*value[\s:]*\{\s*dimension_specs[\s:]*\{\s*(?:dimension:\s*(\d{1,9}))?")


class Method(NamedTuple):
    kind: str = ""
    per_channel: bool = False
    """Whether it asks for a scale for each channel of the weights."""
    axis: int | None = None
    """The axis of those channels, if it names one."""

    def spell(self) -> str:
        if not self.per_channel:
            return f"{self.kind} {{ }}"
        axis = "" if self.axis is None else f"dimension: {self.axis} "
        return f"{self.kind} {{ input_quantized_types {{ key: 1 value {{ dimension_specs {{ {axis}}} }} }} }}"


def method_of(call: Operation) -> Method:
    text = call.get_str(METHOD) or ""
    kind, channels = _KIND.match(text), _AXIS_OF_WEIGHTS.search(text)
    axis = int(channels[1]) if channels and channels[1] else None
    return Method(kind[1] if kind else "", channels is not None, axis)
