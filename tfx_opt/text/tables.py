"""The grammar's parse tables, compiled once and kept in the user's cache folder."""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tfx_opt.support.files import replacing

END = "$END"
SHORTCUT_PREFIX = "SHORTCUT_"

RuleRow = tuple[str, int, str, list[int], list[int]]
"""A rule's name, length and alias, the positions of its children (-1 for an absent option), and
which of those are lists to splice."""


class Tables(NamedTuple):
    states: list[bytes]
    """Marshalled one by one, since a run visits few: a forced action or 0, and the actions by symbol.
    An action is the state to go to, or the complement of a rule's number."""
    rules: list[RuleRow]
    patterns: dict[str, str]
    """The regex of each terminal that is not a literal, in the order to try them."""
    starts: dict[str, tuple[int, int]]
    """The first and last state of each start rule."""
    guesses: dict[str, str]
    """For each terminal that is a guess, the start rule that gives its meaning."""


def literal_key(text: str) -> str:
    """A literal's symbol in the tables. The mark keeps the word `type` apart from the rule `type`."""
    return f"'{text}"


def grammar_text() -> str:
    package = os.path.dirname(os.path.dirname(__file__))
    folder = os.path.join(package, "grammar")
    if not os.path.isdir(folder):  # In a checkout it lies beside the package.
        folder = os.path.join(os.path.dirname(package), "grammar")
    texts = []
    for name in os.listdir(folder):
        if name.endswith(".lark"):
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                texts.append(file.read())
    # Lark wants a rule defined before it is extended.
    lines = "\n".join(sorted(texts)).replace("\n    |", "\0").splitlines()
    return "\n".join(sorted(lines, key=lambda line: line.startswith("%extend"))).replace("\0", "\n    |") + "\n"


@cache
def load_tables() -> Tables:
    """A cache that is missing, corrupt or read-only costs time and nothing else."""
    grammar = grammar_text()
    path = _cache_path(grammar)
    with suppress(OSError):
        with open(path, "rb") as file:
            checksum, data = file.read(4), file.read()
        if data and checksum == _checksum(data):
            return Tables(*marshal.loads(data))
    tables: Tables = import_module("tfx_opt.text.grammar_compiler").compile_grammar(grammar)
    data = marshal.dumps(tuple(tables))
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with replacing(path) as output:
            output.write(_checksum(data) + data)
    return tables


def _cache_path(grammar: str) -> str:
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    with open(os.path.join(os.path.dirname(__file__), "grammar_compiler.py"), "rb") as compiler:
        inputs = grammar.encode() + compiler.read()
    return os.path.join(root, "tfx-opt", f"grammar-{_checksum(inputs).hex()}-{sys.implementation.cache_tag}")


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")
