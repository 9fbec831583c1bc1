"""The page for a whole conversion: the passes that changed something, and tables of what was gained and lost."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.converter.conversion_job import Chronicle
from tfx_opt.converter.quantization.report import Quantized
from tfx_opt.converter.summary import Converted, spell_size
from tfx_opt.ir import Operation
from tfx_opt.ir.spelling import printable
from tfx_opt.pipeline.plan import Step
from tfx_opt.tools.view.data import Json
from tfx_opt.tools.view.page import page_of
from tfx_opt.tools.view.recording import Recorder
from tfx_opt.tools.view.snapshot import Node


class _Totals(NamedTuple):
    ops: int
    tensor_bytes: int


class Report(Recorder, Chronicle):
    def __init__(self) -> None:
        super().__init__(weights=False)
        self._before: _Totals | None = None

    def record(self, name: str, module: Operation) -> None:
        super().record(name, module)
        self._before = self._before or _totals(self.latest)

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        if changed:
            self.record(step.name, module)

    def render(self, conversion: Converted) -> str:
        assert self._before is not None
        self.data.add_step("output", None, None)
        sides, files = (self._before, _totals(self.latest)), (conversion.before, conversion.after)
        sizes = [
            ["Ops", *[f"{side.ops:,}" for side in sides]],
            ["Constants, variables", *[spell_size(side.tensor_bytes) for side in sides]],
            ["On disk", *[spell_size(file.bytes) if file.bytes else "" for file in files]],
        ]
        quantized = conversion.quantized
        tables = [_table("Size", ["", "Before", "After"], sizes), *(_quantization(quantized) if quantized else ())]
        layers = (
            [[printable(layer.name), layer.op, f"{cost:.3g}"] for layer, cost in quantized.costs] if quantized else []
        )
        title = " → ".join([os.path.basename(os.path.normpath(file.path)) for file in files])
        return page_of(title, self.data.as_json() | {"tables": tables, "layers": layers})


def _totals(nodes: list[Node]) -> _Totals:
    tensors = [node.form.tensor for node in nodes]
    return _Totals(sum(node.form.role == "op" for node in nodes), sum(tensor.bytes for tensor in tensors if tensor))


def _quantization(quantized: Quantized) -> list[Json]:
    layers = [["Layers", f"{quantized.layers:,}"], ["Quantized", f"{quantized.quantized_layers:,}"]]
    errors = [
        [f"{signature}/{key}" if len(quantized.errors) > 1 else key, f"{error:.3g}"]
        for signature, outputs in quantized.errors.items()
        for key, error in outputs.items()
    ]
    return [
        _table(f"Quantization: {quantized.mode}", [], layers),
        _table("Kept in float", [], [[str(layer)] for layer in quantized.kept_float]),
        _table("Each output's error", [f"On {quantized.measured_samples:,} samples", "Error"], errors),
    ]


def _table(title: str, heads: list[str], rows: Sequence[Sequence[str]]) -> Json:
    return {"title": title, "heads": heads, "rows": [list(map(printable, row)) for row in rows]}
