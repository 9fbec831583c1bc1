"""The library's three steps: parse, run a pipeline, print."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Operation
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.locations import Source
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.text.parser import parse_module
from tfx_opt.text.printer import PrintOptions, print_op
from tfx_opt.text.sources import decode, normalise


def parse(text: str | bytes, *, filename: str = "-", allow_unregistered_dialect: bool = False) -> Module:
    """Read and verify MLIR text. Bad input raises `DiagnosticError`, which names `filename`."""
    source = Source(decode(text) if isinstance(text, bytes) else normalise(text), filename)
    return parse_module(source, allow_unregistered=allow_unregistered_dialect)


def run_pipeline(module: Module, pipeline: str, *, safe: bool = False) -> None:
    """Change `module` in place. `builtin.module(...)` and `func.func(...)` may be left out of the pipeline.

    `safe` leaves out every rewrite of TensorFlow's that can change a result.
    Raises `PipelineError` for a bad pipeline, and `DiagnosticError` for IR that a pass refuses.
    """
    with avoiding_hazards(safe):
        PassManager(parse_pipeline(pipeline)).run(module)


def to_text(op: Operation, *, generic: bool = False, debug_info: bool = False) -> str:
    """The text of a module, or of any op in it."""
    return print_op(op, PrintOptions(generic=generic, debug_info=debug_info))
