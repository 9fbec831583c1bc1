"""Turns a tool's output into FileCheck patterns, with a named capture for each value."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

FUNCTION = re.compile(r'\s*(?:func\.func|func)\s+(?:(?:private|public|nested)\s+)?@("(?:[^"\\]|\\.)*"|[\w$.-]+)\(')
_NOISE = ("", "module {", "}", "// -----")
_STRING_OR_VALUE = re.compile(r'"(?:[^"\\]|\\.)*"|(%[\w$.-]+)')
_RESULTS = re.compile(r"\s*(?:%[\w$.-]+(?::\d+)?(?:, )?)+ = ")
_OP_NAME = re.compile(r'(?:[^"]* wraps )?"?([\w.]+)')
# What FileCheck, lit or --verify-diagnostics would take for their own.
_SPECIAL = re.compile(r"\[\[+|\{\{+|(?<=[A-Z0-9]):|(?<=expected)-|(?<=// -)-|(?<=END)\.|(?<=RU)N|(?<=CO)M")

Check = tuple[str, str]
"""A directive's suffix, such as "-NEXT", and its pattern."""


class Section(NamedTuple):
    """The checks for one function of the output, or for lines outside any."""

    function: str | None
    checks: list[Check]


def sections_of(output: str, varying: list[str]) -> list[Section]:
    """`varying` is text, such as a path, that may differ on another machine."""
    sections: list[Section] = []
    captures, closing = _Captures(varying), None
    for line in output.splitlines():
        if closing is not None:
            sections[-1].checks.append(("-NEXT", captures.pattern(line)) if line.strip() else ("-EMPTY", ""))
            closing = None if line == closing else closing
        elif header := FUNCTION.match(line):
            captures = _Captures(varying)
            label, rest = captures.pattern(header[0]), captures.pattern(line[header.end() :])
            sections.append(Section(header[1], [("-LABEL", label), ("-SAME", rest)]))
            closing = line[: -len(line.lstrip())] + "}" if line.endswith("{") else None
        elif line.strip() not in _NOISE:
            captures = _Captures(varying) if sections and sections[-1].function else captures
            sections.append(Section(None, [("", captures.pattern(line))]))
    return sections


class _Captures:
    """Names each value after the op that defines it."""

    def __init__(self, varying: list[str]) -> None:
        self._varying = varying
        self._names: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def pattern(self, line: str) -> str:
        line = line.strip()
        results = _RESULTS.match(line)
        op = _OP_NAME.match(line, results.end()) if results else None
        stem = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", op[1].rpartition(".")[2]).upper().strip("_") if op else ""
        pieces, position = [], 0
        for match in _STRING_OR_VALUE.finditer(line):
            if value := match[1]:
                is_result = results is not None and match.end() < results.end()
                is_new = is_result or line.startswith(":", match.end()) or value not in self._names
                pieces.append(self._literal(line[position : match.start() + 1]))
                pieces.append(self._define(value, stem if is_result else "") if is_new else f"[[{self._names[value]}]]")
                position = match.end()
        return "".join([*pieces, self._literal(line[position:])])

    def _define(self, value: str, stem: str) -> str:
        stem = stem if stem[:1].isalpha() else "ARG"
        stem += "_DONE" if value.startswith("%control") else ""
        self._names[value] = f"{stem}_{self._counts[stem]}" if self._counts[stem] or stem == "ARG" else stem
        self._counts[stem] += 1
        return f"[[{self._names[value]}:[-a-zA-Z0-9_.]+]]"

    def _literal(self, text: str) -> str:
        for varying in self._varying:
            text = text.replace(varying, "\0")
        escaped = _SPECIAL.sub(lambda match: "{{(" + re.sub(r"([\[{.])", r"\\\1", match[0]) + ")}}", text)
        return escaped.replace("\0", "{{.*}}")
