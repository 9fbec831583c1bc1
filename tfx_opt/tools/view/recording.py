"""Watches passes run, and keeps what the page needs of each state of the module."""

from __future__ import annotations

from itertools import count

from tfx_opt.ir import Operation
from tfx_opt.pipeline.manager import Instrumentation
from tfx_opt.pipeline.plan import Step
from tfx_opt.tools.view.changes import NO_CHANGES, follow
from tfx_opt.tools.view.data import PageData
from tfx_opt.tools.view.forms import Forms
from tfx_opt.tools.view.snapshot import Node, take_snapshot


class Recorder(Instrumentation):
    """It may watch several pipelines in a row. Without `weights`, the page has none, however small."""

    needs_sweeps = True

    def __init__(self, *, weights: bool = True) -> None:
        self._ids = count()
        self._forms = Forms(weights=weights)
        self.data = PageData(self._ids)
        self.latest: list[Node] = []

    def record(self, name: str, module: Operation) -> None:
        nodes = take_snapshot(module, self._forms)
        changes = follow(self.latest, nodes, self._ids)
        self.data.add_step(name, nodes, changes if self.latest else None)
        self.latest = nodes

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        if changed:
            self.record(step.name, module)
        else:
            self.data.add_step(step.name, None, NO_CHANGES)
