"""The grammar's parse tables. A wheel holds them; otherwise they are compiled once and kept in the user's cache.

They are stored as text, which any version of Python reads: a checksum, then sections of rows with tabs between
their cells. A run visits few states and rules, so those rows are split only when needed.
"""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import groupby

from tfx_opt.support.files import replacing

END = "$END"
SHORTCUT_PREFIX = "SHORTCUT_"
FORMAT_PREFIX = "FORMAT_"
SHIPPED_NAME = "tables.tsv"
ON_DEMAND = "// On demand: a checkout compiles the rest of this file only when text needs it.\n"

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


class AmbiguousGrammar(Exception):
    pass


class Tables:
    def __init__(self, text: str) -> None:
        sections = [list(section)[1:] for is_filled, section in groupby(text.split("\n"), bool) if is_filled]
        self._states, self._lookaheads, self._rules, patterns, starts, guesses, formats, self.conflicts = sections
        self.patterns = dict([row.split("\t", 1) for row in patterns])
        """The regex of each terminal that is not a literal, in the order to try them."""
        self.starts = {name: (int(first), int(last)) for name, first, last in map(str.split, starts)}
        """The first and last state of each start rule."""
        self.guesses = dict(map(str.split, guesses))
        """For each terminal that is a guess, the start rule that gives its meaning."""
        self.formats = frozenset(formats)
        """The terminals that stand for the names of ops with a declared syntax."""

    def state(self, number: int) -> tuple[int, dict[str, int]]:
        """A forced action or 0, and the actions by symbol: a state to go to, or the complement of a rule's number."""
        forced, *cells = self._states[number].split("\t")
        actions: dict[str, int] = {}
        for key, action in zip(cells[::2], map(int, cells[1::2])):
            if action >= 0:
                actions[sys.intern(key)] = action
            else:
                actions |= dict.fromkeys(map(sys.intern, self._lookaheads[int(key)].split("\t")), action)
        return int(forced), actions

    def rule(self, number: int) -> tuple[str, int, str, list[int], list[int]]:
        """A rule's name, length and alias, the positions of its children (-1 for an absent option), and
        which of those are lists to splice."""
        name, length, alias, picks, spliced = self._rules[number].split("\t")
        return sys.intern(name), int(length), alias, list(map(int, picks.split())), list(map(int, spliced.split()))


def literal_key(text: str) -> str:
    """A literal's symbol in the tables. The mark keeps the word `type` apart from the rule `type`."""
    return f"'{text}"


def grammar_folder() -> str:
    folder = os.path.join(_PACKAGE, "grammar")
    return folder if os.path.isdir(folder) else os.path.join(os.path.dirname(_PACKAGE), "grammar")  # In a checkout.


def grammar_text(more_rules: Sequence[str] = (), *, whole: bool = True) -> str:
    folder, texts = grammar_folder(), []
    for name in os.listdir(folder):
        if name.endswith(".lark"):
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                texts.append(file.read() if whole else file.read().partition(ON_DEMAND)[0])
    lines = "\n".join(sorted(texts)).replace("\n    |", "\0").splitlines()
    lines += [rule for rule in more_rules if rule not in lines]
    # Lark wants a rule defined before it is extended.
    return "\n".join(sorted(lines, key=lambda line: line.startswith("%extend"))).replace("\0", "\n    |") + "\n"


@cache
def builtin_tables(*, whole: bool = True) -> Tables:
    """Compiling takes time that grows with the square of the number of formats, so most runs ask for less than all."""
    return _shipped_tables() or cached_tables(grammar_text(whole=whole))


@cache
def _shipped_tables() -> Tables | None:
    return _read(os.path.join(_PACKAGE, "grammar", SHIPPED_NAME))


def cached_tables(grammar: str, known_conflicts: Sequence[str] | None = None) -> Tables:
    """A cache that is missing, corrupt or read-only costs time and nothing else."""
    path = _cache_path(grammar)
    if tables := _read(path):
        return tables
    text: str = import_module("tfx_opt.text.grammar_compiler").compile_grammar(grammar, known_conflicts)
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with replacing(path) as output:
            output.write(stored(text))
    return Tables(text)


def stored(text: str) -> bytes:
    return _checksum(data := text.encode()).encode() + b"\n" + data


def _read(path: str) -> Tables | None:
    with suppress(OSError), open(path, "rb") as file:
        checksum, data = file.readline(), file.read()
        if data and checksum.strip() == _checksum(data).encode():
            return Tables(data.decode())
    return None


def _cache_path(grammar: str) -> str:
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    with open(os.path.join(os.path.dirname(__file__), "grammar_compiler.py"), "rb") as compiler:
        inputs = grammar.encode() + compiler.read()
    return os.path.join(root, "tfx-opt", f"grammar-{_checksum(inputs)}.tsv")


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"
