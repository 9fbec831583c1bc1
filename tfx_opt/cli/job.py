"""What `tfx-opt` does with each chunk of input: parse, run the pipeline, print, and report."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import click

from tfx_opt.cli import semantics
from tfx_opt.cli.dump_flags import dumpers
from tfx_opt.cli.loading import to_module
from tfx_opt.cli.options import Flags
from tfx_opt.cli.print_flags import print_options_from
from tfx_opt.cli.reporting import report, report_plain
from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Diagnostic, DiagnosticError
from tfx_opt.ir.diagnostics import Handler, handling_diagnostics
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import Piece
from tfx_opt.pipeline.manager import PassCrashError, PassManager
from tfx_opt.pipeline.plan import Nest, parse_pipeline
from tfx_opt.pipeline.plugins import load_plugin_file
from tfx_opt.pipeline.postscript import collecting_postscript
from tfx_opt.pipeline.registry import MODULE
from tfx_opt.pipeline.timing import Timer
from tfx_opt.rewrite.watching import explaining
from tfx_opt.text.printer import print_pieces

if TYPE_CHECKING:
    from tfx_opt.pipeline.reproducer import ReproducerWriter

_MOST_REPEATS = 3


class Job:
    """Made from the flags alone, so that a worker process can make its own."""

    def __init__(self, flags: Flags) -> None:
        for path in flags["load_pass_plugin"]:
            load_plugin_file(path)
        self.pipeline = _pipeline(flags)
        self.flags = flags
        self.timer = Timer()
        self.failed = False
        self._postscript: list[str] = []
        self._is_valid = True
        self._repeats: Counter[tuple[str, str]] = Counter()
        self._left_out: dict[tuple[str, str], Diagnostic] = {}
        self.print_options = print_options_from(flags)
        self.checks = semantics.instrumentation(flags)
        self._watchers = [*dumpers(flags), *self.checks, self.timer]

    def transform(self, chunk: Source | Module) -> Module | None:
        """The module after the pipeline, or None after an error. That error may have been expected."""
        mode = self.flags["verify_diagnostics"]
        if mode is None or not isinstance(chunk, Source):
            module = self._try_transform(chunk, self._report)
            self._summarise_repeats()
            return module
        from tfx_opt.text.expectations import find_mismatches

        seen: list[Diagnostic] = []
        module = self._try_transform(chunk, seen.append)
        for mismatch in find_mismatches(chunk, seen, only_expected=mode == "only-expected"):
            self.failed = True
            report(mismatch)
        return module

    def print(self, module: Module) -> list[Piece]:
        options = self.print_options if self._is_valid else self.print_options._replace(generic=True)
        with self.timer.timing("Output"):
            return [*print_pieces(module, options), "\n", *self._postscript]

    def _try_transform(self, chunk: Source | Module, handler: Handler) -> Module | None:
        try:
            with handling_diagnostics(handler), avoiding_hazards(self.flags["safe"]):
                with self.timer.timing("Parser"):
                    module = to_module(chunk, self.flags)
                self._run_passes(module, chunk if isinstance(chunk, Source) else None)
        except DiagnosticError as error:
            for diagnostic in error.diagnostics:
                handler(diagnostic)
            return None
        return module

    def _run_passes(self, module: Module, source: Source | None) -> None:
        flags = self.flags
        safe, verify_each = False, flags["verify_each"]
        if flags["run_reproducer"]:
            from tfx_opt.pipeline.reproducer import take_replay

            replay = take_replay(module, source)
            self.pipeline, safe, verify_each = replay.pipeline, replay.safe, verify_each and replay.verify_each
        writer = self._make_reproducer_writer(verify_each)
        watchers = [*([writer] if writer else []), *self._watchers]
        try:
            with avoiding_hazards(safe), explaining(flags["explain_pattern"]), collecting_postscript() as postscript:
                manager = PassManager(self.pipeline, watchers, verify_each=verify_each)
                manager.run(module)
            self._postscript, self._is_valid = postscript, manager.is_result_valid
        except (DiagnosticError, PassCrashError):
            if writer:
                _save_reproducer(writer)
            raise

    def _make_reproducer_writer(self, verify_each: bool) -> ReproducerWriter | None:
        if not (path := self.flags["mlir_pass_pipeline_crash_reproducer"]):
            return None
        from tfx_opt.pipeline.reproducer import LocalReproducerWriter, ReproducerWriter

        kind = LocalReproducerWriter if self.flags["mlir_pass_pipeline_local_reproducer"] else ReproducerWriter
        return kind(path, self.pipeline, verify_each)

    def _report(self, diagnostic: Diagnostic) -> None:
        self.failed |= diagnostic.severity == "error"
        kind = diagnostic.severity, re.sub(r"\d+|@[\w$.]+", "", diagnostic.message)
        self._repeats[kind] += 1
        if self._repeats[kind] <= _MOST_REPEATS or diagnostic.severity == "remark":
            report(diagnostic, show_op=self.flags["mlir_print_op_on_diagnostic"])
        else:
            self._left_out.setdefault(kind, diagnostic)

    def _summarise_repeats(self) -> None:
        for kind, first in self._left_out.items():
            count = self._repeats[kind] - _MOST_REPEATS
            report_plain(f"{count} more like this, from {first.place} on: {first.message}", first.severity)
        self._repeats.clear()
        self._left_out.clear()


def _save_reproducer(writer: ReproducerWriter) -> None:
    """Trouble here must not hide the failure of the pass."""
    try:
        if writer.write():
            report_plain(f"reproducer generated at '{writer.path}'; replay it with --run-reproducer", "note")
    except OSError as error:
        report_plain(f"the reproducer could not be saved: {writer.path}: {error.strerror}")


def _pipeline(flags: Flags) -> Nest:
    ways = [flags["pass_pipeline"] is not None, bool(flags["pass_flags"]), flags["run_reproducer"]]
    if sum(ways) > 1:
        raise click.UsageError(
            "name passes in one way only: --pass-pipeline, individual pass options or --run-reproducer"
        )
    if flags["pass_pipeline"] is not None:
        return parse_pipeline(flags["pass_pipeline"], auto_nest=False)
    pipeline = Nest(MODULE, [])
    for name, options in flags["pass_flags"]:
        pipeline.add(name, options)
    return pipeline
