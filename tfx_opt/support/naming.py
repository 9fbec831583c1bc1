"""Names that do not clash."""

from __future__ import annotations

from collections.abc import Iterable


class UniqueNames:
    """Hands out each name once, and never one of those `taken`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._next_suffix = dict.fromkeys(taken, 1)

    def claim(self, stem: str, separator: str = "") -> str:
        """`stem` if it is free, and else with a number after it."""
        name = stem
        while name in self._next_suffix:
            name = f"{stem}{separator}{self._next_suffix[stem]}"
            self._next_suffix[stem] += 1
        self._next_suffix[name] = 1
        return name
