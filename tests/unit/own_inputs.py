"""The inputs of our lit tests and examples."""

from contextlib import suppress
from pathlib import Path

import tfx_opt
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.locations import Source
from tfx_opt.text.parser import parse_module
from tfx_opt.text.sources import split

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = (ROOT / "tests/lit", ROOT / "examples")


def valid_modules(folders=FOLDERS, holding=""):
    """Each chunk that is valid IR and has the text `holding`, with its place."""
    paths = [path for folder in folders for path in sorted(folder.rglob("*.mlir")) if "Output" not in path.parts]
    for path in paths:
        for chunk in split(Source(path.read_text(encoding="utf-8"), path.name)):
            module = None
            with suppress(tfx_opt.DiagnosticError), handling_diagnostics(lambda _: None):
                module = parse_module(chunk, allow_unregistered=True) if holding in chunk.text else None
            if module is not None and module.body.first is not None:
                yield f"{path}:{chunk.first_line}", module


def in_full(module):
    """The text that shows all of a module."""
    return tfx_opt.to_text(module, generic=True, debug_info=True)
