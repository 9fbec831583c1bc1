"""Loads other people's passes and rules: from a file, or from installed packages' entry points."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc
from tfx_opt.pipeline.errors import PipelineError

ENTRY_POINT_GROUP = "tfx_opt.passes"

_loaded_files: set[str] = set()
_packages: set[str] = set()
"""The top-level names of the plugins' modules."""


def load_plugin_file(path: str) -> None:
    """Run a Python file for what its decorators register: once, however its path is spelled."""
    if (real_path := os.path.realpath(path)) not in _loaded_files:
        _run_plugin_file(path)
        _loaded_files.add(real_path)


def _run_plugin_file(path: str) -> None:
    from importlib.machinery import SourceFileLoader
    from types import ModuleType

    module = ModuleType(f"tfx_opt_plugin_{len(sys.modules)}")
    module.__file__ = path
    loader = SourceFileLoader(module.__name__, path)
    source = loader.get_data(path)
    sys.modules[module.__name__] = module
    _packages.add(module.__name__)
    try:
        exec(loader.source_to_code(source, path), module.__dict__)
    except (Exception, SystemExit) as error:
        place = _place_of_load_error(error) or FileLoc(path, 1, 1)
        raise error_at(place, f"the plugin failed to load: {type(error).__name__}: {error}") from None


@cache
def load_installed_plugins() -> None:
    if _is_any_installed():
        from importlib.metadata import entry_points

        for entry in entry_points(group=ENTRY_POINT_GROUP):
            _packages.add(entry.module.partition(".")[0])
            try:
                entry.load()
            except (Exception, SystemExit) as error:
                where = f" at {place.file}:{place.line}" if (place := _place_of_load_error(error)) else ""
                problem = f"the plugin '{entry.value}' failed to load{where}: {type(error).__name__}: {error}"
                raise PipelineError(problem) from None


def place_in_plugin(error: BaseException) -> FileLoc | None:
    """The innermost line of a plugin that the exception passed through."""
    from traceback import walk_tb

    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if _is_plugin(frame.f_globals.get("__name__", "")):
            return FileLoc(frame.f_code.co_filename, line, 1)
    return None


def place_of_definition(function: Callable[..., object]) -> FileLoc | None:
    """Where a plugin defines `function`, or None if it is one of ours."""
    code = getattr(function, "__code__", None)
    return FileLoc(code.co_filename, code.co_firstlineno, 1) if code and _is_plugin(function.__module__) else None


def _is_plugin(module: str) -> bool:
    return module.partition(".")[0] in _packages


def _place_of_load_error(error: BaseException) -> FileLoc | None:
    if isinstance(error, SyntaxError) and error.filename and os.path.exists(error.filename):
        return FileLoc(error.filename, error.lineno or 1, error.offset or 1)
    return place_in_plugin(error)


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
