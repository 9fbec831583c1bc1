"""Chooses the tables to read with: those of the usual rules, of all ours, or of a plugin's formats too."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import Location
from tfx_opt.text.tables import AmbiguousGrammar, Tables, builtin_tables, cached_tables, grammar_text


class Extension(NamedTuple):
    """The rules of one format, and the first declaration that needed them."""

    terminal: str
    rules: tuple[str, ...]
    op_name: str
    origin: Location


REQUESTED: dict[str, Extension] = {}


def request(extension: Extension) -> None:
    REQUESTED.setdefault(extension.terminal, extension)


_needs_whole_grammar = False


def request_whole_grammar() -> None:
    global _needs_whole_grammar
    _needs_whole_grammar = True


def current_tables() -> Tables:
    """Tables that read every format declared so far. An ambiguous format is an error at its declaration."""
    builtin = builtin_tables(whole=_needs_whole_grammar)
    if not builtin.formats.issuperset(REQUESTED):
        builtin = builtin_tables(whole=True)
    extensions = [each for terminal, each in REQUESTED.items() if terminal not in builtin.formats]
    if not extensions:
        return builtin
    try:
        return _tables_with(rules_of(extensions))
    except AmbiguousGrammar as error:
        culprit, reason = _blame(extensions, error)
    del REQUESTED[culprit.terminal]  # Text without the op can still be read.
    raise error_at(culprit.origin, f"the syntax of '{culprit.op_name}' is ambiguous: {reason}").hint(
        "put a literal between the two readings, or move the optional part"
    )


def rules_of(extensions: list[Extension]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([rule for each in sorted(extensions) for rule in each.rules]))


@cache
def _tables_with(rules: tuple[str, ...]) -> Tables:
    return cached_tables(grammar_text(rules), builtin_tables(whole=True).conflicts)


def _blame(extensions: list[Extension], error: AmbiguousGrammar) -> tuple[Extension, AmbiguousGrammar]:
    """Bisect for the first extension with which the grammar is ambiguous."""
    good, bad = 0, len(extensions)
    while bad - good > 1:
        middle = (good + bad) // 2
        try:
            _tables_with(rules_of(extensions[:middle]))
            good = middle
        except AmbiguousGrammar as earlier:
            bad, error = middle, earlier
    return extensions[bad - 1], error
