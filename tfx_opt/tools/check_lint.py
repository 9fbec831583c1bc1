"""Finds FileCheck directives that FileCheck would silently ignore."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

from tfx_opt.ir import Diagnostic
from tfx_opt.ir.locations import Source, SourceLoc
from tfx_opt.tools.run_lines import run_lines

SUFFIXES = ("", "-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY", "-COUNT-1")
_NOT_PREFIXES = {
    "RUN", "DEFINE", "REDEFINE", "REQUIRES", "UNSUPPORTED", "XFAIL", "ALLOW_RETRIES", "END", "COM",
    "TODO", "FIXME", "NOTE", "WARNING", "XXX",
}  # fmt: skip
# A capitalised word at the start of a comment, perhaps followed by a suffix that lost its hyphen.
_CANDIDATE = re.compile(
    r"^[ \t]*(?://+|#|;)?[ \t]*(?P<word>[A-Za-z][\w-]*(?:[ ](?:NEXT|SAME|NOT|DAG|LABEL|EMPTY)(?=:))?)"
    r"(?:\{LITERAL\})?(?P<colon>[ \t]*:)?",
    re.MULTILINE,
)


def lint(source: Source) -> list[Diagnostic]:
    runs = run_lines(source.text)
    prefixes = {prefix: run.line for run in runs for prefix in run.prefixes}
    known = {prefix + suffix: prefix for prefix in prefixes for suffix in SUFFIXES}
    unused, problems = dict(prefixes), []
    for match in _CANDIDATE.finditer(source.text):
        word = re.sub(r"-COUNT-\d+$", "-COUNT-1", match["word"])
        if word in known and match["colon"] == ":":
            unused.pop(known[word], None)
        for message in _faults(word, match["colon"], known):
            problems.append(Diagnostic("error", SourceLoc(source, match.start("word")), message))
    for prefix, line in unused.items():
        if not re.search(rf"\b{re.escape(prefix)}(-[A-Z0-9-]+)?:", source.text):
            offset = sum(len(text) + 1 for text in source.text.split("\n")[: line - 1])
            problems.append(Diagnostic("error", SourceLoc(source, offset), f"no directive has the prefix '{prefix}'"))
    return problems


def _faults(word: str, colon: str | None, known: dict[str, str]) -> Iterator[str]:
    if word in known:
        if colon != ":":
            yield f"'{word}' needs a colon right after it, or FileCheck ignores the line"
        return
    if word in _NOT_PREFIXES or word.islower():
        return
    nearest = get_close_matches(word.upper(), known, n=1, cutoff=0.8)
    if nearest and (colon or "-" in word) and (word.isupper() or "-" in word or "_" in word):
        yield f"'{word}' is not a directive; did you mean '{nearest[0].replace('-COUNT-1', '-COUNT-<n>')}'?"
    elif colon and word.isupper() and len(word) > 1:
        prefix = re.sub(f"({'|'.join(SUFFIXES[1:])})$", "", word)
        yield f"no RUN line uses the prefix '{prefix}'"
