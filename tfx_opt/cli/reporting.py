"""Shows diagnostics on stderr: the message, the source line and a caret, in colour on a terminal."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from tfx_opt.ir import Diagnostic, Operation
from tfx_opt.ir.locations import FileLoc, SourceLoc, node_name
from tfx_opt.pipeline.manager import PassCrashError
from tfx_opt.pipeline.plugins import place_in_plugin, place_of_definition

Line = list[tuple[str, str]]
"""Pieces of text, each with its style."""

CLEAR_LINE = "\r\x1b[K"
_STYLES = {"error": "bold red", "warning": "bold magenta", "remark": "bold blue", "note": "bold cyan"}
_WIDEST = 200
_MOST_OP_LINES = 12


def report(diagnostic: Diagnostic, show_op: bool = False) -> None:
    lines = [*_lines(diagnostic), *_provenance(diagnostic)]
    if show_op and diagnostic.op is not None and diagnostic.severity == "error":
        lines.append(_headline(diagnostic.place, "note", f"see current operation: {_preview(diagnostic.op)}"))
    for note in diagnostic.notes:
        lines += _lines(note)
    _draw(lines + [[("hint: ", "bold green"), (hint, "")] for hint in diagnostic.hints])


def report_plain(message: str, severity: str = "error") -> None:
    """For trouble that has no place in a file."""
    _draw([_headline(os.path.basename(sys.argv[0]), severity, message)])


def report_crash(error: BaseException) -> None:
    """For a bug, in a plugin or in tfx-opt."""
    if os.environ.get("TFX_OPT_TRACEBACK"):
        sys.excepthook(type(error), error, error.__traceback__)
    crashes, cause = [], error
    while isinstance(cause, PassCrashError) and cause.__cause__:  # A pass may run a pipeline of its own.
        crashes.append(cause)
        cause = cause.__cause__
    problem = ": ".join([*map(str, crashes[-1:]), type(cause).__name__, str(cause)])
    place = place_in_plugin(cause)
    if place is None and crashes:  # The call itself may fail, as for a wrong list of parameters.
        place = place_of_definition(crashes[-1].step.definition.function)
    if place is None:
        report_plain(f"internal error: {problem}")
        hint = "this is a bug; TFX_OPT_TRACEBACK=1 shows where"
    else:
        from linecache import getline

        headline = _headline(f"{place.file}:{place.line}:{place.column}", "error", problem)
        _draw([headline, [(getline(place.file, place.line).rstrip(), "")]])
        hint = "the exception came from this plugin; TFX_OPT_TRACEBACK=1 shows every call"
    _draw([[("hint: ", "bold green"), (hint, "")]])


def _headline(place: str, severity: str, message: str) -> Line:
    return [(f"{place}: ", "bold"), (f"{severity}: ", _STYLES[severity]), (message, "bold")]


def _lines(diagnostic: Diagnostic) -> Iterator[Line]:
    yield _headline(diagnostic.place, diagnostic.severity, diagnostic.message)
    origin = (diagnostic.op and diagnostic.op.origin) or diagnostic.location
    if not isinstance(origin, SourceLoc):
        return
    position = origin.resolved()
    text, column = origin.source.line(position.line) or "", position.column - 1
    if column > _WIDEST - 20:  # A line that holds weights can be megabytes long.
        text, column = "..." + text[column - 60 : column + _WIDEST], 63
    text = text if len(text) <= _WIDEST else text[:_WIDEST] + "..."
    yield [("".join([character if character.isprintable() else " " for character in text]), "")]
    yield [(" " * column + "^", "bold green")]


def _provenance(diagnostic: Diagnostic) -> Iterator[Line]:
    """The TensorFlow node that the op stands for, and the Python lines that made it."""
    if name := node_name(diagnostic.location):
        yield [("  in node ", ""), (name, "bold")]
    frames = [
        part for part in diagnostic.location.walk() if isinstance(part, FileLoc) and part is not diagnostic.position
    ]
    for frame in [frame for frame in frames if "-packages" not in frame.file][:3] or frames[:1]:
        yield [("  made at ", ""), (f"{frame.file}:{frame.line}", "bold")]


def _preview(op: Operation) -> str:
    from tfx_opt.text.printer import PrintOptions, print_op

    options = PrintOptions(generic=True, local_scope=True, elide_above=16)
    is_long = sum(1 for _ in op.walk()) > _MOST_OP_LINES
    lines = print_op(op, options._replace(skip_regions=is_long)).splitlines()
    return "\n" * (len(lines) > 1) + "\n".join([line if len(line) < 1000 else line[:1000] + "..." for line in lines])


def _draw(lines: list[Line]) -> None:
    if not sys.stderr.isatty():
        sys.stderr.write("".join([text for line in lines for text, _ in (*line, ("\n", ""))]))
        return
    from rich.console import Console
    from rich.text import Text

    sys.stderr.write(CLEAR_LINE)  # Of a line that shows progress.
    Console(stderr=True, soft_wrap=True).print(Text("\n").join([Text.assemble(*line) for line in lines]))
