"""Loads other people's passes and rules: from a file, or from installed packages' entry points."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache

from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc
from tfx_opt.pipeline.errors import PipelineError

ENTRY_POINT_GROUP = "tfx_opt.passes"


@cache
def load_plugin_file(path: str) -> None:
    """Run a Python file for what its decorators register."""
    from importlib.machinery import SourceFileLoader
    from traceback import extract_tb
    from types import ModuleType

    module = ModuleType(f"tfx_opt_plugin_{len(sys.modules)}")
    module.__file__ = path
    loader = SourceFileLoader(module.__name__, path)
    source = loader.get_data(path)
    sys.modules[module.__name__] = module
    try:
        exec(loader.source_to_code(source, path), module.__dict__)
    except Exception as error:
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == path]
        line = (lines[-1] if lines else getattr(error, "lineno", None)) or 1
        raise error_at(FileLoc(path, line, 1), f"the plugin failed to load: {type(error).__name__}: {error}") from None


@cache
def load_installed_plugins() -> None:
    if _is_any_installed():
        from importlib.metadata import entry_points

        for entry in entry_points(group=ENTRY_POINT_GROUP):
            try:
                entry.load()
            except Exception as error:
                raise PipelineError(f"the plugin '{entry.value}' failed to load: {error}") from None


def _is_any_installed() -> bool:
    """A quick look, since importing `importlib.metadata` would add a third to the time of a small run."""
    for folder in filter(os.path.isdir, [path or "." for path in sys.path]):
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith((".dist-info", ".egg-info")):
                    with suppress(OSError), open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:
                        if f"[{ENTRY_POINT_GROUP}]".encode() in file.read():
                            return True
    return False
