"""What scaling.py measures: each registered pass, and each format's reader and writer."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bef_steps
import repeating

import tfx_opt
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.registry import all_formats
from tfx_opt.pipeline.registry import find_pass, pass_names

Work = Callable[[], tfx_opt.Module | None]
"""A reader returns what it has read."""

_ONLY_REFUSE = ("hlo", "hlo-proto")
"""Their readers just say that the format cannot be read."""


class Job(NamedTuple):
    name: str
    prepare: Callable[[tfx_opt.Module], Work]
    """Does what is not to be measured, and returns what is."""
    dialects: frozenset[str] | None = None
    """Those whose generated shapes it gets, if not all."""


def all_jobs(scratch: Path, patterns: list[str]) -> list[Job]:
    """Those whose names match a pattern. Readers and writers keep their files in `scratch`."""

    def is_wanted(name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in patterns)

    jobs = [_pass_job(name, name in patterns) for name in pass_names() if is_wanted(name)]
    jobs.append(Job("run-bef", bef_steps.running, frozenset({"tfrt"})))
    for format in all_formats():
        path = scratch / format.name
        if format.write:
            jobs.append(Job(f"write-{format.name}", partial(_writing, format.name, path)))
        if format.read and format.name not in _ONLY_REFUSE:
            jobs.append(Job(f"read-{format.name}", partial(_reading, format.name, path)))
    return [job for job in jobs if is_wanted(job.name)]


def dialects_in(module: tfx_opt.Module) -> frozenset[str]:
    return frozenset(op.name.partition(".")[0] for op in module.walk()) - {"builtin", "func"}


def _pass_job(name: str, is_named: bool) -> Job:
    definition, invocation = find_pass(name), repeating.invocation(name)
    is_general = not definition.function.__module__.startswith("tfx_opt.dialects.")
    dialects = None if is_general else dialects_in(repeating.example(name)) or None
    if not (definition.anchor or is_named):
        dialects = frozenset()  # A pipeline is slow, and each of its passes gets the shapes.
    return Job(name, lambda module: partial(tfx_opt.run_pipeline, module, invocation), dialects)


def _writing(format: str, path: Path, module: tfx_opt.Module) -> Work:
    if path.is_dir():
        shutil.rmtree(path)
    return partial(tfx_opt.save, module, path, format=format)


def _reading(format: str, path: Path, module: tfx_opt.Module) -> Work:
    if format == "meta-graph":
        _write_meta_graph(path, module)
    else:
        _writing(format, path, module)()
    return partial(tfx_opt.load, path, format=format)


def _write_meta_graph(path: Path, module: tfx_opt.Module) -> None:
    """That format has no writer, but a SavedModel holds one."""
    folder = path.with_suffix(".savedmodel")
    _writing("saved-model", folder, module)()
    saved = protos.new("SavedModel").FromString((folder / "saved_model.pb").read_bytes())
    path.write_bytes(saved.meta_graphs[0].SerializeToString())
