"""The public functions on whole modules. The other files here load when one of their names is first used."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.locations import Source
from tfx_opt.ir.memory import collector_paused
from tfx_opt.ir.verifier import verify
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.support.arguments import require
from tfx_opt.text.parser import parse_module
from tfx_opt.text.printer import PrintOptions, print_op
from tfx_opt.text.sources import decode, normalise

if TYPE_CHECKING:
    from tfx_opt.formats.input_file import InputFile

MODULE_ADVICE = "load(path) and parse(text) give one"
_LONGEST_PATH = 4096


def load(source: str | os.PathLike[str] | bytes | InputFile, *, format: str | None = None, **options: Any) -> Module:
    """Read and verify MLIR, a GraphDef, a SavedModel's folder, a `.meta`, `.tflite` or `.bef`, or a plugin's format.

    `source` is a path, or the bytes of a file. Without `format`, the content decides, and then the suffix.
    `options` are the format's, such as `inputs`, `outputs` or `signatures`. Bad input raises `DiagnosticError`.
    """
    from tfx_opt.formats.access import input_format, read_module
    from tfx_opt.formats.input_file import InputFile

    if isinstance(source, bytes | bytearray | memoryview):
        source = InputFile(bytes(source))
    elif not isinstance(source, InputFile):
        source = InputFile(checked_path("source", source, "a path or bytes"))
    with collector_paused(collect_first=True):
        return read_module(source, input_format(source, format), options)


def save(module: Module, path: str | os.PathLike[str], *, format: str | None = None, **options: Any) -> None:
    """Verify and write `module`, which stays as it is. The file appears whole, or not at all.

    Without `format`, the suffix decides: `.pb` and `.pbtxt` are GraphDefs that TensorFlow loads and runs, and
    a name that suggests nothing is MLIR text. `options` are the format's.
    """
    from tfx_opt.formats.access import output_format, write_module

    require("module", module, Module, MODULE_ADVICE)
    path = checked_path("path", path, "a path")
    chosen = output_format(path, format)
    with collector_paused():
        verify(module)
        write_module(module, path, chosen, options)


def parse(text: str | bytes, *, filename: str = "-", allow_unregistered_dialect: bool = False) -> Module:
    """Read and verify MLIR text. Bad input raises `DiagnosticError`, which names `filename`."""
    require("text", text, (str, bytes), "load(path) reads a file")
    filename = os.fspath(filename)
    source = Source(decode(text, filename) if isinstance(text, bytes) else normalise(text), filename)
    try:
        with collector_paused(collect_first=True):
            return parse_module(source, allow_unregistered=allow_unregistered_dialect)
    except DiagnosticError as error:
        if len(text) < _LONGEST_PATH and (os.path.exists(text) or source.text.endswith((".mlir", ".pb", ".pbtxt"))):
            error.hint("parse() takes the text itself; load(path) reads a file")
        raise


def run_pipeline(module: Module, pipeline: str, *, safe: bool = False) -> None:
    """Change `module` in place. `builtin.module(...)` and `func.func(...)` may be left out of the pipeline.

    `safe` leaves out every rewrite of TensorFlow's that can change a result.
    Raises `PipelineError` for a bad pipeline, and `DiagnosticError` for IR that a pass refuses.
    """
    require("module", module, Operation, MODULE_ADVICE)
    require("pipeline", pipeline, str, "put commas between the passes: 'canonicalize,cse'")
    with collector_paused(), avoiding_hazards(safe):
        PassManager(parse_pipeline(pipeline)).run(module)


def to_text(op: Operation, *, generic: bool = False, debug_info: bool = False) -> str:
    """The text of a module, or of any op in it."""
    require("op", op, Operation, "str() spells a type or an attribute, and value.op defines a value")
    with collector_paused():
        return print_op(op, PrintOptions(generic=generic, debug_info=debug_info))


@contextmanager
def catch_warnings() -> Iterator[list[Diagnostic]]:
    """`with catch_warnings() as caught:` lists the warnings and remarks of the block, which else go to stderr."""
    caught: list[Diagnostic] = []
    with handling_diagnostics(caught.append):
        yield caught


def checked_path(parameter: str, given: object, wanted: str) -> str:
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"{parameter} must be {wanted}, not {type(given).__name__}")
    path = os.fsdecode(given)
    if ("\n" in path or len(path) > _LONGEST_PATH) and not os.path.exists(path):
        raise ValueError(f"{parameter} must be {wanted}, but this looks like text; parse(text) reads MLIR")
    return path
