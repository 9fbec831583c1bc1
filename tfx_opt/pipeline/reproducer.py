"""A file that holds a failed run: the IR before the first pass, and the pipeline."""

from __future__ import annotations

import re

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Operation, StringAttr
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.files import replacing
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import quote, to_bytes
from tfx_opt.pipeline.manager import Instrumentation
from tfx_opt.pipeline.plan import Nest, parse_pipeline
from tfx_opt.text.parser import parse_attribute
from tfx_opt.text.printer import PrintOptions, print_op

_SECTION, _OWNER = "external_resources", "mlir_reproducer"
_OLD_HEADER = re.compile(r"""\s*// configuration:.*?-pass-pipeline=(?:'(.*)'|"(.*)"|(\S+))""")


class ReproducerWriter(Instrumentation):
    def __init__(self, path: str, pipeline: Nest, verify_each: bool) -> None:
        self.path = path
        self._settings = {
            "pipeline": quote(str(pipeline)),
            "disable_threading": "true",
            "verify_each": str(verify_each).lower(),
        }
        self._text: str | None = None

    def before_pipeline(self, module: Operation) -> None:
        assert isinstance(module, Module)
        resources = module.metadata.get(_SECTION, {})
        module.metadata[_SECTION] = resources | {_OWNER: self._settings}
        self._text = print_op(module, PrintOptions(debug_info=True))
        module.metadata[_SECTION] = resources

    def write(self) -> bool:
        """Call this after a failure. There is nothing to write if the pipeline never started."""
        if self._text is not None:
            with replacing(self.path) as file:
                file.write(to_bytes(self._text))
        return self._text is not None


def take_pipeline(module: Module, source: Source | None) -> Nest:
    """The pipeline that a reproducer asks for, in its metadata or, in an old one, its first line."""
    settings = module.metadata.get(_SECTION, {}).pop(_OWNER, {})
    if "pipeline" in settings and isinstance(text := parse_attribute(settings["pipeline"]), StringAttr):
        return parse_pipeline(text.value)
    if source and (header := _OLD_HEADER.match(source.text)):
        return parse_pipeline(header[1] or header[2] or header[3] or "")
    raise error_at(module.location, "--run-reproducer needs a file that names a pipeline, and this one does not")
