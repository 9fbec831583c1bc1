"""Compares diagnostics with a test's `expected-error {{...}}` comments: `--verify-diagnostics`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tfx_opt.ir import Diagnostic
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc, Location, Source, SourceLoc

_EXPECTATION = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *(?:@([+-]\d{1,9}|above|below|unknown))? *\{\{(.*)\}\}[ \t]*$"
)


class Expectation:
    def __init__(self, match: re.Match[str], location: Location, line: int | None) -> None:
        self.severity, is_regex, _, self.text = match.groups()
        self.location = location
        self.line = line
        self.was_met = False
        parts = re.split(r"\{\{(.*?)\}\}", self.text) if is_regex else [self.text]
        try:
            self.pattern = re.compile("".join(f"(?:{p})" if i % 2 else re.escape(p) for i, p in enumerate(parts)))
        except re.error as error:
            raise error_at(location, f"invalid regex: {error}") from None


def find_mismatches(
    source: Source, diagnostics: Iterable[Diagnostic], only_expected: bool, *, all_must_occur: bool = True
) -> list[Diagnostic]:
    """An error for each surprise unless `only_expected`, and if `all_must_occur` for each unmet expectation."""
    expectations = _read_expectations(source)
    by_line: dict[int | None, list[Expectation]] = {}
    for expectation in expectations:
        by_line.setdefault(expectation.line, []).append(expectation)
    mismatches = []
    for diagnostic in [part for whole in diagnostics if not whole.is_advice for part in (whole, *whole.notes)]:
        nearby = [expectation for line in _lines_of(diagnostic) for expectation in by_line.get(line, ())]
        similar = [expectation for expectation in nearby if expectation.pattern.search(diagnostic.message)]
        exact = [expectation for expectation in similar if expectation.severity == diagnostic.severity]
        if exact:
            next((expectation for expectation in exact if not expectation.was_met), exact[0]).was_met = True
        elif similar and not only_expected:
            message = f"'{diagnostic.severity}' diagnostic emitted when expecting a '{similar[0].severity}'"
            mismatches.append(Diagnostic("error", similar[0].location, message))
        elif not only_expected:
            message = f"unexpected {diagnostic.severity}: {diagnostic.message}"
            mismatches.append(Diagnostic("error", diagnostic.location, message, diagnostic.op))
    return mismatches + [
        Diagnostic("error", expected.location, f'expected {expected.severity} "{expected.text}" was not produced')
        for expected in expectations
        if all_must_occur and not expected.was_met
    ]


def _lines_of(diagnostic: Diagnostic) -> set[int | None]:
    """The line that the diagnostic's location names (None for none), and the line that its op was read from."""
    named = next((part.line for part in diagnostic.location.walk() if isinstance(part, FileLoc)), None)
    return {named, diagnostic.position.line if diagnostic.position else None}


def _read_expectations(source: Source) -> list[Expectation]:
    expectations: list[Expectation] = []
    waiting_for_code: list[Expectation] = []
    last_code_line, offset = source.first_line, 0
    for number, text in enumerate(source.text.split("\n"), source.first_line):
        match = _EXPECTATION.search(text) if "expected-" in text else None
        if match is None:
            last_code_line = number
            while waiting_for_code:
                waiting_for_code.pop().line = number
        else:
            where = match[3] or "+0"
            named = {"above": last_code_line, "below": number, "unknown": None}
            line = named[where] if where in named else number + int(where)
            expectations.append(Expectation(match, SourceLoc(source, offset + match.start()), line))
            waiting_for_code += expectations[-1:] if where == "below" else []
        offset += len(text) + 1
    return expectations
