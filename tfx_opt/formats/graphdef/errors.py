"""What is wrong with a graph, and where in its file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tfx_opt.ir import Diagnostic, DiagnosticError, Location
from tfx_opt.ir.diagnostics import emit, error_at
from tfx_opt.ir.locations import FileLoc, Source, SourceLoc


class GraphError(Exception):
    """A fault in a graph. The code that knows the node and the function adds them on the way up."""

    def __init__(self, reason: str, *, node: str | None = None, hint: str | None = None) -> None:
        super().__init__(reason)
        self.node = node
        self.function: str | None = None
        self.hint = hint

    def in_node(self, name: str) -> GraphError:
        if self.node is None and self.function is None:
            self.node = name
        return self

    def in_function(self, name: str) -> GraphError:
        self.function = self.function or name
        return self


Nodes = Callable[[], Iterable[tuple[str, str, bool]]]
"""Lists every node of a graph and its library: the op, the name, and whether the op has a definition."""


class UndefinedOpError(GraphError):
    def __init__(self, reason: str, nodes: Nodes, *, hint: str) -> None:
        super().__init__(reason, hint=hint)
        self.nodes = nodes


class UndefinedOpsError(DiagnosticError):
    """It names the first such op, and lets a caller find the others."""

    nodes: Nodes


class CorruptError(Exception):
    """Bytes that are not what the format requires. The caller knows which file they are from."""


class Origin(NamedTuple):
    """The file that a graph came from. With its text, an error can point at a line."""

    name: str = "-"
    text: str | None = None

    def locate(self, *names: str | None) -> Location:
        """Where the last of `names` is defined, looking for each after the one before: a function, then its node."""
        offset = None
        for name in filter(None, names):
            pattern = re.compile(rf"""\bname\s*:\s*["']{re.escape(name)}["'](?!\s*\}}\s*\}})""")
            if match := pattern.search(self.text or "", offset or 0):
                offset = match.start()
        return FileLoc(self.name, 0, 0) if offset is None else SourceLoc(Source(self.text or "", self.name), offset)

    def advise(self, message: str, *hints: str) -> None:
        """Warn about the file as a whole."""
        warning = Diagnostic("warning", self.locate(), message)
        warning.hints, warning.is_advice = list(hints), True
        emit(warning)

    def diagnose(self, error: GraphError) -> DiagnosticError:
        places = [f"{kind} '{name}'" for kind, name in (("node", error.node), ("function", error.function)) if name]
        message = f"{' of '.join(places)}: {error}" if places else str(error)
        located = error_at(self.locate(error.function, error.node), message)
        if isinstance(error, UndefinedOpError):
            located = UndefinedOpsError(*located.diagnostics)
            located.nodes = error.nodes
        return located.hint(error.hint) if error.hint else located
