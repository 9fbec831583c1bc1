"""Gives the diagnostics of a conversion a place that the user knows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir import Diagnostic, DiagnosticError
from tfx_opt.ir.locations import FileLoc, NameLoc, fuse, node_name


@contextmanager
def placing_errors(file: InputFile, *, in_python: bool = False) -> Iterator[None]:
    """With `in_python`, an error about a node that has a stack trace stands at the line that made the node."""
    try:
        yield
    except DiagnosticError as error:
        for diagnostic in error.diagnostics:
            if in_python:
                _move_to_python(diagnostic, file)
            placed(diagnostic, file)
        raise


def placed(diagnostic: Diagnostic, file: InputFile) -> Diagnostic:
    """An imported op has no place in a file, so the model is named."""
    for each in (diagnostic, *diagnostic.notes):
        if each.position is None:
            each.location = fuse([FileLoc(file.name, 0, 0), each.location])
    return diagnostic


def _move_to_python(diagnostic: Diagnostic, file: InputFile) -> None:
    name = node_name(diagnostic.location)
    frames = [part for part in diagnostic.location.walk() if isinstance(part, FileLoc) and part.file != file.name]
    if name and frames:
        diagnostic.op, diagnostic.location = None, NameLoc(name, frames[0])
        diagnostic.notes[:0] = [Diagnostic("note", frame, "called from") for frame in frames[1:]]
