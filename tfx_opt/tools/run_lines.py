"""The RUN lines of a lit test, and the FileCheck prefixes that they use."""

from __future__ import annotations

import re
from typing import NamedTuple

_DIRECTIVE = re.compile(r"\b(RUN|DEFINE|REDEFINE):\s*(.*?)\s*$")
_CHECKER = re.compile(r"((?:^|\||&&|;)\s*)(?:FileCheck|filecheck)\b([^|&;]*)")
_PREFIXES = re.compile(r"""-check-prefix(?:es)?[= ]\s*["']?([\w,-]+)""")


class RunLine(NamedTuple):
    line: int
    command: str
    """With DEFINEd names filled in."""

    @property
    def prefixes(self) -> list[str]:
        return [prefix for checker in _CHECKER.finditer(self.command) for prefix in _prefixes_in(checker[2])]

    def with_checker(self, replacement: str) -> str:
        """The command with a filter in the place of FileCheck, reading what that would read."""

        def replace(checker: re.Match[str]) -> str:
            source = re.search(r"(?:<|-input-file[= ])\s*(\S+)", checker[2])
            return f"{checker[1]}{replacement}{f' < {source[1]}' if source else ''} "

        return _CHECKER.sub(replace, self.command)


def _prefixes_in(arguments: str) -> list[str]:
    return [prefix for names in _PREFIXES.findall(arguments) for prefix in names.split(",")] or ["CHECK"]


def run_lines(text: str) -> list[RunLine]:
    runs: list[RunLine] = []
    definitions: dict[str, str] = {}
    unfinished = ""
    for number, line in enumerate(text.split("\n"), 1):
        if not (match := _DIRECTIVE.search(line)):
            continue
        command, unfinished = unfinished + match[2], ""
        if command.endswith("\\"):
            unfinished = command[:-1]
        elif match[1] != "RUN":
            name, _, value = command.partition("=")
            definitions[name.strip()] = value.strip()
        else:
            for name, value in reversed(definitions.items()):
                command = command.replace(name, value)
            runs.append(RunLine(number, command))
    return runs
