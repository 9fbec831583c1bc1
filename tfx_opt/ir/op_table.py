"""Reads a dialect's generated table of ops, a row at a time: an op's name, a tab, and JSON."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from tfx_opt.ir.spec import Effect, Port, TypeConstraint

Row = dict[str, Any]


class OpTable:
    """The file `ops.tsv` in the folder of `beside`. `type_constraint` gives the meaning of a port's short form.

    A table that serves several dialects names none, and its rows have their ops' full names.
    """

    def __init__(self, dialect: str | None, beside: str, type_constraint: Callable[[str], TypeConstraint]) -> None:
        self.path = os.path.join(os.path.dirname(beside), "ops.tsv")
        self._prefix = f"{dialect}." if dialect else ""
        self._type_constraint = type_constraint
        self.facts_of = cache(self._find)
        """The row for an op such as "dialect.name"; empty if there is none."""

    @cached_property
    def _text(self) -> str:
        with open(self.path, encoding="ascii") as file:
            return "\n" + file.read()

    def _find(self, name: str) -> Row:
        table, short = self._text, name.removeprefix(self._prefix)
        start = table.find(key := f"\n{short}\t") if short.isprintable() else -1
        return {} if start < 0 else dict(json.loads(table[start + len(key) : table.index("\n", start + len(key))]))

    def names(self) -> list[str]:
        return [self._prefix + line.partition("\t")[0] for line in self._text.splitlines() if line]

    def ports(self, rows: list[list[str]]) -> list[Port]:
        """Each row is a name, with dots if it is variadic, then its types, and perhaps its effects."""
        return [
            Port(name.removesuffix("..."), self._type_constraint(types), name.endswith("..."), effects_in(*effects))
            for name, types, *effects in rows
        ]

    def write(self, rows: dict[str, Row]) -> None:
        with open(self.path, "w", encoding="ascii") as file:
            for name, row in rows.items():
                file.write(f"{name.removeprefix(self._prefix)}\t{json.dumps(row, separators=(',', ':'))}\n")


def effects_in(text: str = "") -> tuple[Effect, ...]:
    pairs: list[Any] = [effect.split(":") for effect in text.split()]
    return tuple([Effect(*pair) for pair in pairs])
