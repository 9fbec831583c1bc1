"""Tables that extend the core by name, and the generated index through which our own entries load on demand."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Generic, TypeVar

from tfx_opt.support.arguments import require

Item = TypeVar("Item")
Decorated = TypeVar("Decorated")

INDEX_PATH = os.path.join(os.path.dirname(os.path.dirname(__file__)), "index.tsv")
"""Each line is a kind, a module, and the names that the module registers. `scripts/generate_index.py` writes it."""


@cache
def _index_rows() -> dict[str | None, list[list[str]]]:
    rows: dict[str | None, list[list[str]]] = {}
    with open(INDEX_PATH, encoding="ascii") as file:
        for line in file:
            kind, *rest = line.split("\t")
            rows.setdefault(kind, []).append(rest)
    return rows


@cache
def indexed(kind: str | None) -> dict[str, str]:
    """The module of each of our own entries of one kind."""
    return {name: module for module, names in _index_rows().get(kind, ()) for name in names.split()}


class Registry(Generic[Item]):
    """Items by name. An instance is a decorator: `@rules("cf.br", "cf.switch")`.

    If it has a `kind`, asking for a name imports the module that the index lists for it.
    """

    def __init__(self, kind: str | None = None) -> None:
        self.kind = kind
        self._items: dict[str, list[Item]] = {}
        self._asked: set[str] = set()

    def __call__(self, *names: str) -> Callable[[Decorated], Decorated]:
        """Decorate an item, to add it under these names."""
        for name in names:
            require("a name", name, str, "the decorator takes names in brackets")

        def register(item: Decorated) -> Decorated:
            for name in names:
                self.add(name, item)  # type: ignore[arg-type]
            return item

        return register

    def add(self, name: str, item: Item) -> None:
        self._items.setdefault(name, []).append(item)

    def put(self, name: str, item: Item) -> None:
        """Make `item` the one that `get` gives, in place of any of our own."""
        self.of(name)
        self.add(name, item)

    def of(self, name: str) -> Sequence[Item]:
        """All the items of a name, in the order in which they were added."""
        if name not in self._asked:
            if module := indexed(self.kind).get(name):
                import_module(module)
            self._asked.add(name)
        return self._items.get(name, ())

    def get(self, name: str) -> Item | None:
        items = self.of(name)
        return items[-1] if items else None

    def __contains__(self, name: str) -> bool:
        """This imports nothing, and nor does `names`."""
        return name in self._items or name in indexed(self.kind)

    def is_loaded(self, name: str) -> bool:
        return name in self._items

    def names(self) -> list[str]:
        return list(dict.fromkeys([*indexed(self.kind), *self._items]))
