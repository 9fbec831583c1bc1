"""A file that holds a failed run: the IR, the pipeline, and the settings that bear on it."""

from __future__ import annotations

import re
from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Operation, StringAttr
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.hazards import is_safe
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import quote, to_bytes
from tfx_opt.pipeline.manager import Instrumentation
from tfx_opt.pipeline.plan import Nest, Step, parse_pipeline
from tfx_opt.support.files import replacing
from tfx_opt.text.parser import parse_attribute
from tfx_opt.text.printer import PrintOptions, print_op

_SECTION, _OWNER = "external_resources", "mlir_reproducer"
_OWN_SETTINGS = "tfx_reproducer"  # MLIR refuses a key that it does not know, but skips an unknown owner.
_OLD_HEADER = re.compile(r"""\s*// configuration:.*?-pass-pipeline=(?:'(.*)'|"(.*)"|(\S+))""")


class ReproducerWriter(Instrumentation):
    """Keeps the IR from before the first pass, with the whole pipeline."""

    def __init__(self, path: str, pipeline: Nest, verify_each: bool) -> None:
        self.path = path
        self._pipeline = pipeline
        self._verify_each = verify_each
        self._text: str | None = None

    def before_pipeline(self, module: Operation) -> None:
        self._keep(module, self._pipeline)

    def write(self) -> bool:
        """Call this after a failure. There is nothing to write if the pipeline never started."""
        if self._text is not None:
            with replacing(self.path) as file:
                file.write(to_bytes(self._text))
        return self._text is not None

    def _keep(self, module: Operation, pipeline: Nest) -> None:
        assert isinstance(module, Module)
        settings = {
            "pipeline": quote(str(pipeline)),
            "disable_threading": "true",
            "verify_each": str(self._verify_each).lower(),
        }
        resources = module.metadata.get(_SECTION, {})
        own = {_OWN_SETTINGS: {"safe": "true"}} if is_safe() else {}
        module.metadata[_SECTION] = resources | {_OWNER: settings} | own
        self._text = print_op(module, PrintOptions(debug_info=True))
        module.metadata[_SECTION] = resources


class LocalReproducerWriter(ReproducerWriter):
    """Keeps the IR from before the latest pass, with that pass alone."""

    needs_sweeps = True  # So the module is printed once for each pass, not for each function too.

    def before_pipeline(self, module: Operation) -> None:
        self._module = module
        self._sweeps_to_come = {id(next(sweep.steps())): sweep for sweep in self._pipeline.sweeps()}

    def before_pass(self, step: Step, op: Operation) -> None:
        if sweep := self._sweeps_to_come.pop(id(step), None):
            self._keep(self._module, sweep)


class Replay(NamedTuple):
    pipeline: Nest
    safe: bool = False
    verify_each: bool = True


def take_replay(module: Module, source: Source | None) -> Replay:
    """The run that a reproducer asks for, in its metadata or, in an old one, its first line."""
    resources = module.metadata.get(_SECTION, {})
    settings, own = resources.pop(_OWNER, {}), resources.pop(_OWN_SETTINGS, {})
    if "pipeline" in settings and isinstance(text := parse_attribute(settings["pipeline"]), StringAttr):
        return Replay(parse_pipeline(text.value), own.get("safe") == "true", settings.get("verify_each") != "false")
    if source and (header := _OLD_HEADER.match(source.text)):
        return Replay(parse_pipeline(header[1] or header[2] or header[3] or ""))
    raise error_at(module.location, "--run-reproducer needs a file that names a pipeline, and this one does not")
