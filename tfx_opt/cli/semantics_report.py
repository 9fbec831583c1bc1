"""The semantics check as `tfx-opt` runs it: it says what it checked, and saves the inputs that show a difference."""

from __future__ import annotations

import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tfx_opt.cli.reporting import report_plain
from tfx_opt.formats.streams import display_name, read_bytes
from tfx_opt.interpreter.archives import Archive, write_archive
from tfx_opt.interpreter.check import SemanticsCheck, SemanticsError
from tfx_opt.ir import Operation
from tfx_opt.pipeline.plan import Step
from tfx_opt.support.files import replacing

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.protos import Proto


class ReportingCheck(SemanticsCheck):
    def __init__(self, save_inputs: str | None = None, inputs: str | None = None, **settings: Any) -> None:
        super().__init__(inputs={} if inputs is None else Archive(read_bytes(inputs), display_name(inputs)), **settings)
        self._inputs_path = save_inputs

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        with self.saving_inputs():
            super().after_sweep(step, module, changed)

    def after_pipeline(self, module: Operation) -> None:
        with self.saving_inputs():
            super().after_pipeline(module)
        for symbol, verdict in self.verdicts.items():
            if verdict.trials and (verdict.passes or not self.passes):
                unreached = f"; {_count(verdict.unreached, 'block')} never ran" if verdict.unreached else ""
                report_plain(
                    f"@{symbol} kept its results through {verdict.passes} of {_count(self.passes, 'pass')}, on "
                    f"{_count(verdict.trials, 'set')} of inputs, within {self.settings.tolerance:g}{unreached}",
                    "note",
                )

    def check_export(self, module: Operation, data: bytes, name: str, op_defs: Sequence[Proto] = ()) -> None:
        from tfx_opt.formats.graphdef.export_check import check_export

        with self.saving_inputs():
            check_export(self, module, data, name, op_defs)
        if checked := [f"@{symbol}" for symbol, verdict in self.verdicts.items() if verdict.is_export_checked]:
            report_plain(
                f"{name}, read again and run as in a session, gives the results of {', '.join(checked)}", "note"
            )

    @contextmanager
    def saving_inputs(self) -> Iterator[None]:
        try:
            yield
        except SemanticsError as error:
            try:
                path = self._save_inputs(error)
            except OSError as trouble:
                raise error.hint(f"the inputs could not be saved: {trouble}") from None
            replay = shlex.join(["--entry", error.function, "--inputs", path])
            raise error.hint(f"the inputs are saved in {path}; run them with tfx-run FILE {replay}") from None

    def _save_inputs(self, error: SemanticsError) -> str:
        if self._inputs_path is None:
            with tempfile.NamedTemporaryFile(prefix="tfx-inputs-", suffix=".npz", delete=False) as draft:
                path = draft.name
        else:
            path = self._inputs_path
        with replacing(path) as file:
            write_archive(file, error.inputs, path)
        return path


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
