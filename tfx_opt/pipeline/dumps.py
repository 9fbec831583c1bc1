"""Prints the IR before and after passes: the `--mlir-print-ir-*` flags."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection
from typing import NamedTuple

from tfx_opt.ir import Operation
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.symbols import symbol_name
from tfx_opt.pipeline.manager import Instrumentation
from tfx_opt.pipeline.plan import Step
from tfx_opt.support.files import replacing
from tfx_opt.text.printer import PrintOptions, print_op


class DumpRequest(NamedTuple):
    before: Collection[str] = ()
    after: Collection[str] = ()
    before_all: bool = False
    after_all: bool = False
    only_changes: bool = False
    only_failures: bool = False
    module_scope: bool = False
    folder: str | None = None


class IRDumper(Instrumentation):
    def __init__(self, request: DumpRequest, options: PrintOptions) -> None:
        self._request = request
        self._options = options
        self._text_before = ""
        self._counters: dict[Operation, int] = {}

    def before_pass(self, step: Step, op: Operation) -> None:
        if self._request.before_all or step.name in self._request.before:
            self._dump(f"Before {_title(step)}", step, op, self._options)
        if self._request.only_changes and self._wants_after(step):
            self._text_before = _fingerprint(op)

    def after_pass(self, step: Step, op: Operation, changed: bool) -> None:
        if self._request.only_failures or not self._wants_after(step):
            return
        if not self._request.only_changes or (changed and _fingerprint(op) != self._text_before):
            self._dump(f"After {_title(step)}", step, op, self._options)

    def after_failure(self, step: Step, op: Operation) -> None:
        if self._wants_after(step):
            # Only the generic form can show IR that may not verify.
            self._dump(f"After {_title(step, ' Failed')}", step, op, self._options._replace(generic=True))

    def _wants_after(self, step: Step) -> bool:
        request = self._request
        if request.after:
            return request.after_all or step.name in request.after
        return request.after_all or request.only_failures or request.only_changes

    def _dump(self, title: str, step: Step, op: Operation, options: PrintOptions) -> None:
        shown = op
        if self._request.module_scope:
            name = symbol_name(op)
            title += f" ('{op.name}' operation{f': @{name}' if name else ''})"
            shown = [op, *op.ancestors()][-1]
        text = f"// -----// IR Dump {title} //----- //\n{print_op(shown, options)}\n{chr(10) * (shown.block is None)}"
        if self._request.folder is None:
            sys.stderr.write(text)
            return
        path = self._path(self._request.folder, step, op)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with replacing(path) as file:
            file.write(to_bytes(text))

    def _path(self, root: str, step: Step, op: Operation) -> str:
        """A folder for each enclosing op, and a file named for the latest dump of each of those."""
        chain = [op, *op.ancestors()][::-1]
        self._counters[op] = self._counters.get(op, -1) + 1
        counts = [str(self._counters.get(owner, 0)) for owner in chain]
        folders = [f"{owner.name.replace('.', '_')}_{symbol_name(owner) or 'no-symbol-name'}" for owner in chain]
        parts = [*folders, f"{'_'.join(counts)}_{step.name}.mlir"]
        return os.path.join(root, *[re.sub(r"[^\w.-]", "_", part)[-200:] for part in parts])


def _title(step: Step, outcome: str = "") -> str:
    return f"{step.definition.function.__name__.title().replace('_', '')}{outcome} ({step.name})"


def _fingerprint(op: Operation) -> str:
    return print_op(op, PrintOptions(generic=True, debug_info=True, local_scope=True))
