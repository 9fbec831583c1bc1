"""Runs a lit test's RUN lines, and rewrites its CHECK lines to match what they print."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile

from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc, Source
from tfx_opt.tools.check_lines import FUNCTION, Check, Section, sections_of
from tfx_opt.tools.run_lines import RunLine, run_lines

_NOT = 'not() { "$@"; status=$?; [ $status -gt 0 ] && [ $status -lt 126 ]; }'
Placed = dict[int, list[Check]]
"""Checks, by the index of the line that they go above."""


def updated(source: Source, timeout: float) -> str:
    """The test's text with new checks above each function. It runs the test's commands, as lit would."""
    runs = run_lines(source.text)
    prefixes = list({prefix: None for run in runs for prefix in run.prefixes})
    if not prefixes:
        raise error_at(FileLoc(source.name, 1, 1), "no RUN line uses FileCheck, so there is nothing to update")
    directive = re.compile(rf"\s*//\s*(?:{'|'.join(map(re.escape, prefixes))})(?:-[A-Z]+(?:-\d+)?)?(?:\{{LITERAL\}})?:")
    lines = [line for line in source.text.splitlines() if not directive.match(line)]
    checked = [(run, _place(sections, lines)) for run, sections in _run_all(source, runs, timeout) if run.prefixes]
    result, used = [], set()
    for index, line in enumerate([*lines, ""]):
        indent = line[: len(line) - len(line.lstrip())]
        for prefix, checks in _share(source, [(run, placed.get(index, [])) for run, placed in checked]):
            result += [f"{indent}// {prefix}{suffix}: {pattern}".rstrip() for suffix, pattern in checks]
            used.update([prefix] if checks else [])
        result.append(line)
    # FileCheck refuses a prefix that has no directive.
    result[-1:] = [f"// {prefix}-NOT: {{{{unused prefix}}}}" for prefix in prefixes if prefix not in used]
    return "\n".join(result) + "\n"


def _run_all(source: Source, runs: list[RunLine], timeout: float) -> list[tuple[RunLine, list[Section]]]:
    path, results = os.path.abspath(source.name), []
    environment = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])}
    with tempfile.TemporaryDirectory() as scratch:
        folder, captured = os.path.dirname(path), os.path.join(scratch, "captured")
        meanings = {"%s": path, "%S": folder, "%t": os.path.join(scratch, "t"), "%python": sys.executable}
        for run in runs:
            # Paths reach the shell as variables, so no character in them is ever taken for syntax.
            variables = {f"TFX_{index}": value for index, value in enumerate(meanings.values())}
            command = _substitute(run.with_checker(f"cat >> {shlex.quote(captured)}"), dict(zip(meanings, variables)))
            with open(captured, "w+", encoding="utf-8", errors="surrogateescape") as output:
                _execute(command, environment | variables, scratch, timeout, FileLoc(source.name, run.line, 1))
                results.append((run, sections_of(output.read(), [folder, scratch])))
    return results


def _substitute(command: str, variables: dict[str, str]) -> str:
    """Replace lit's `%s` and its kind, whether they stand bare or in either kind of quotes."""
    quote = ""

    def replace(match: re.Match[str]) -> str:
        nonlocal quote
        token = match[0]
        if token in variables:
            return f'{quote}"${variables[token]}"{quote}'
        if token in ("'", '"') and quote in ("", token):
            quote = "" if quote else token
        return "%" if token == "%%" else token

    return re.sub(r"""%%|%python|%[sSt]|\\["\\]|["']""", replace, command)


def _execute(command: str, environment: dict[str, str], folder: str, timeout: float, place: FileLoc) -> None:
    try:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"{_NOT}\n{command}"],
            cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout, check=False,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        raise error_at(place, f"this RUN line took more than {timeout:g} s") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise error_at(place, f"this RUN line failed with status {done.returncode}" + (f":\n{said}" if said else ""))


def _place(sections: list[Section], lines: list[str]) -> Placed:
    """Each function's checks go above the input's function of that name, as far as the output's order allows."""
    headers: dict[str | None, list[int]] = {}
    for index, line in enumerate(lines):
        if header := FUNCTION.match(line):
            headers.setdefault(header[1], []).append(index)
    placed: Placed = {}
    anchor, taken = min((indices[0] for indices in headers.values()), default=len(lines)), -1
    for function, checks in sections:
        if (later := next((index for index in headers.get(function, ()) if index > taken), None)) is not None:
            anchor = taken = later
        placed.setdefault(anchor, []).extend(checks)
    return placed


def _share(source: Source, wanted: list[tuple[RunLine, list[Check]]]) -> list[tuple[str, list[Check]]]:
    """Choose the prefixes for one place: runs with the same output there share one, if they have one in common."""
    chosen: list[tuple[str, list[Check]]] = []
    served: set[RunLine] = set()
    for run, checks in wanted:
        if run in served or not checks:
            continue
        for prefix in sorted(run.prefixes, key=lambda name: -sum(name in other.prefixes for other, _ in wanted)):
            readers = [(other, theirs) for other, theirs in wanted if prefix in other.prefixes]
            if all(theirs == checks and other not in served for other, theirs in readers):
                chosen.append((prefix, checks))
                served.update(other for other, _ in readers)
                break
        else:
            problem = "this RUN line prints something else than another with the same prefix"
            raise error_at(FileLoc(source.name, run.line, 1), problem).hint("give it a --check-prefix of its own")
    return chosen
