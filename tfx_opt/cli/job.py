"""What `tfx-opt` does with each chunk of input: parse, run the pipeline, print, and report."""

from __future__ import annotations

from tfx_opt.cli.loading import Flags, to_module
from tfx_opt.cli.reporting import report
from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Diagnostic, DiagnosticError
from tfx_opt.ir.diagnostics import Handler, handling_diagnostics
from tfx_opt.ir.locations import Source
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Nest
from tfx_opt.pipeline.registry import find_pass
from tfx_opt.pipeline.timing import Timer
from tfx_opt.text.printer import PrintOptions, print_pieces


class Job:
    def __init__(self, pipeline: Nest, flags: Flags) -> None:
        self.pipeline = pipeline
        self.flags = flags
        self.timer = Timer()
        self.failed = False
        hex_above = flags["mlir_print_elementsattrs_with_hex_if_larger"]
        self.print_options = PrintOptions(
            generic=flags["mlir_print_op_generic"],
            debug_info=flags["mlir_print_debuginfo"],
            local_scope=flags["mlir_print_local_scope"],
            elide_above=flags["mlir_elide_elementsattrs_if_larger"],
            hex_above=None if hex_above < 0 else hex_above,
        )
        self._dumper = self._make_dumper()

    def transform(self, chunk: Source | Module) -> Module | None:
        """The module after the pipeline, or None after an error. That error may have been expected."""
        mode = self.flags["verify_diagnostics"]
        if mode is None or not isinstance(chunk, Source):
            return self._try_transform(chunk, self._report)
        from tfx_opt.text.expectations import find_mismatches

        seen: list[Diagnostic] = []
        module = self._try_transform(chunk, seen.append)
        for mismatch in find_mismatches(chunk, seen, only_expected=mode == "only-expected"):
            self.failed = True
            report(mismatch)
        return module

    def print(self, module: Module) -> list[str]:
        with self.timer.timing("Output"):
            return [*print_pieces(module, self.print_options), "\n"]

    def _try_transform(self, chunk: Source | Module, handler: Handler) -> Module | None:
        try:
            with handling_diagnostics(handler):
                with self.timer.timing("Parser"):
                    module = to_module(chunk, self.flags)
                PassManager(self.pipeline, self._instrumentation(), verify_each=self.flags["verify_each"]).run(module)
        except DiagnosticError as error:
            for diagnostic in error.diagnostics:
                handler(diagnostic)
            return None
        return module

    def _report(self, diagnostic: Diagnostic) -> None:
        self.failed |= diagnostic.severity == "error"
        report(diagnostic, show_op=self.flags["mlir_print_op_on_diagnostic"])

    def _instrumentation(self) -> list[Instrumentation]:
        return [*self._dumper, *[self.timer] * self.flags["mlir_timing"]]

    def _make_dumper(self) -> list[Instrumentation]:
        asked = {
            name.removeprefix("mlir_print_ir_"): value for name, value in self.flags.items() if "_print_ir_" in name
        }
        if not any(asked.values()):
            return []
        from tfx_opt.pipeline.dumps import DumpRequest, IRDumper

        before, after = (
            {find_pass(name).name for names in asked[moment] for name in names.split(",")}
            for moment in ("before", "after")
        )
        request = DumpRequest(
            before,
            after,
            before_all=asked["before_all"],
            after_all=asked["after_all"],
            only_changes=asked["after_change"],
            only_failures=asked["after_failure"],
            module_scope=asked["module_scope"],
            folder=asked["tree_dir"],
        )
        return [IRDumper(request, self.print_options)]
