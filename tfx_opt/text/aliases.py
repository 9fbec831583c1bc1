"""Hoists locations and affine maps out of the ops, as `#loc1 = ...` and `#map = ...`."""

from __future__ import annotations

from collections import Counter

from tfx_opt.ir import Location
from tfx_opt.ir.spelling import Spelled, Speller


class AliasFinder(Speller):
    """Spells everything in full, and notes what deserves an alias and how deeply aliases nest in it."""

    def __init__(self, hex_above: int | None, elide_above: int | None) -> None:
        super().__init__(hex_above, elide_above)
        self.depths: dict[Spelled, int] = {}
        self.needed_early: set[Spelled] = set()
        """The aliases that must be defined above their first use."""
        self._contents: dict[Spelled, list[Spelled]] = {}
        self._open: list[list[Spelled]] = []

    def __call__(self, item: Spelled) -> str:
        if not self.depths and not self._open and (known := self._texts.get(item)):
            return known  # Most files have no aliases at all.
        text = self.late(item)
        if self.depths and not self._open:
            self._need_early(item)
        return text

    def late(self, item: Spelled) -> str:
        item = item.resolved() if isinstance(item, Location) else item
        if self._open:
            self._open[-1].append(item)
        if item in self._contents:
            return "#" if item.alias_stem else super().__call__(item)
        if item.alias_stem:
            self.depths[item] = 0
        self._open.append([])
        text = super().__call__(item)
        self._contents[item] = self._open.pop()
        if item.alias_stem:
            self.depths[item] = 1 + self._depth_inside(item)
        return text

    def _depth_inside(self, item: Spelled) -> int:
        return max((self.depths.get(part) or self._depth_inside(part) for part in self._contents[item]), default=0)

    def _need_early(self, item: Spelled) -> None:
        item = item.resolved() if isinstance(item, Location) else item
        if item not in self.needed_early:
            self.needed_early.add(item)
            for part in self._contents[item]:
                self._need_early(part)


class AliasSpeller(Speller):
    """Spells with the aliases that a finder collected, numbered from the innermost outwards."""

    def __init__(self, found: AliasFinder) -> None:
        super().__init__(found.hex_above, found.elide_above)
        self.set_aside, self.hex_booleans = found.set_aside, found.hex_booleans
        self._early = found.needed_early
        self._names: dict[Spelled, str] = {}
        counts: Counter[str | None] = Counter()
        for item in sorted(found.depths, key=lambda item: (found.depths[item], item.alias_stem)):
            self._names[item] = f"#{item.alias_stem}{counts[item.alias_stem] or ''}"
            counts[item.alias_stem] += 1

    def __call__(self, item: Spelled) -> str:
        return self._names.get(item.resolved() if isinstance(item, Location) else item) or super().__call__(item)

    def definitions(self, *, early: bool) -> list[str]:
        return [
            f"{name} = loc({item.spell(self)})\n" if isinstance(item, Location) else f"{name} = {item.spell(self)}\n"
            for item, name in self._names.items()
            if (item in self._early) == early
        ]
