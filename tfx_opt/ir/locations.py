"""Where an op came from: a place in a file, a node's name, a call stack, or several of those."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from tfx_opt.ir.attributes import Attribute
from tfx_opt.ir.interning import Interned
from tfx_opt.ir.spelling import Spelled, Speller, quote


class Source:
    """Text being read. `first_line` is above 1 for a later chunk of a split file."""

    def __init__(self, text: str, name: str = "-", first_line: int = 1) -> None:
        self.text = text
        self.name = name
        self.first_line = first_line

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *[match.end() for match in re.finditer("\n", self.text)]]

    def line_and_column(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._line_starts, offset) - 1
        return self.first_line + index, offset - self._line_starts[index] + 1

    def line(self, number: int) -> str | None:
        index = number - self.first_line
        if not 0 <= index < len(self._line_starts):
            return None
        end = self.text.find("\n", self._line_starts[index])
        return self.text[self._line_starts[index] : None if end < 0 else end]


class Location(Spelled):
    """Spelled without the enclosing `loc(...)`."""

    __slots__ = ()
    alias_stem = "loc"

    def resolved(self) -> Location:
        """The interned location that this one stands for."""
        return self

    def children(self) -> Sequence[Location]:
        return ()

    def walk(self) -> Iterator[Location]:
        """This location and all inside it, each once, outermost and leftmost first."""
        pending, seen = [self], set()
        while pending:
            location = pending.pop().resolved()
            if location not in seen:
                seen.add(location)
                yield location
                pending += reversed(location.children())


class UnknownLoc(Location, metaclass=Interned):
    __slots__ = ()

    def spell(self, show: Speller) -> str:
        return "unknown"


class FileLoc(Location, metaclass=Interned):
    """A position, or with `end` (a line and a column) a range."""

    __slots__ = ("file", "line", "column", "end")

    def __init__(self, file: str, line: int, column: int, end: tuple[int, int] | None = None) -> None:
        self.file = file
        self.line = line
        self.column = column
        self.end = None if end == (line, column) else end

    def spell(self, show: Speller) -> str:
        text = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end is None:
            return text
        line, column = self.end
        return f"{text} to {'' if line == self.line else line}:{column}"


class SourceLoc(Location):
    """A `FileLoc` whose line and column are worked out only if somebody asks."""

    __slots__ = ("source", "offset")

    def __init__(self, source: Source, offset: int) -> None:
        self.source = source
        self.offset = offset

    def resolved(self) -> FileLoc:
        return FileLoc(self.source.name, *self.source.line_and_column(self.offset))

    def spell(self, show: Speller) -> str:
        return self.resolved().spell(show)


class NameLoc(Location, metaclass=Interned):
    __slots__ = ("name", "child")

    def __init__(self, name: str, child: Location | None = None) -> None:
        self.name = name
        self.child = UNKNOWN_LOC if child is None else child

    def children(self) -> Sequence[Location]:
        return () if self.child is UNKNOWN_LOC else (self.child,)

    def spell(self, show: Speller) -> str:
        return quote(self.name) + ("" if self.child is UNKNOWN_LOC else f"({show(self.child)})")


class CallSiteLoc(Location, metaclass=Interned):
    __slots__ = ("callee", "caller")

    def __init__(self, callee: Location, caller: Location) -> None:
        self.callee = callee
        self.caller = caller

    def children(self) -> Sequence[Location]:
        return self.callee, self.caller

    def spell(self, show: Speller) -> str:
        return f"callsite({show(self.callee)} at {show(self.caller)})"


class FusedLoc(Location, metaclass=Interned):
    """Make these with `fuse`."""

    __slots__ = ("parts", "metadata")

    def __init__(self, parts: tuple[Location, ...], metadata: Attribute | None = None) -> None:
        self.parts = parts
        self.metadata = metadata

    def children(self) -> Sequence[Location]:
        return self.parts

    def spell(self, show: Speller) -> str:
        metadata = "" if self.metadata is None else f"<{show(self.metadata)}>"
        return f"fused{metadata}[{show.join(self.parts)}]"


class LocationAttr(Attribute):
    __slots__ = ("value",)

    def __init__(self, value: Location) -> None:
        self.value = value

    def spell(self, show: Speller) -> str:
        text = show(self.value)
        return text if text.startswith("#") else f"loc({text})"


UNKNOWN_LOC = UnknownLoc()


def fuse(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
    """One location for several: flattened, without repeats or unknowns."""
    parts: dict[Location, None] = {}
    for location in locations:
        if isinstance(location, FusedLoc) and location.metadata is metadata:
            parts.update(dict.fromkeys(location.parts))
        elif location is not UNKNOWN_LOC:
            parts[location] = None
    if metadata is None and len(parts) < 2:
        return next(iter(parts), UNKNOWN_LOC)
    return FusedLoc(tuple(parts) or (UNKNOWN_LOC,), metadata)


def node_name(location: Location, *, with_function: bool = False) -> str | None:
    """The node that a location names. An importer also records the op, as "AddV2:", and the function, as "node@f"."""
    names = (part.name for part in location.walk() if isinstance(part, NameLoc))
    return next((name if with_function else name.partition("@")[0] for name in names if not name.endswith(":")), None)


def own_node_names(location: Location) -> list[str]:
    """All the nodes that an op stands for, without their callers. `node_name` is for messages, and takes the first.

    An export takes the last, because a node's own name follows those of the nodes that it was made from.
    """
    names, pending = [], [location]
    while pending:
        match pending.pop():
            case NameLoc(name=full):
                if (name := full.partition("@")[0]) and not name.endswith(":"):
                    names.append(name)
            case CallSiteLoc(callee=callee):
                pending.append(callee)
            case FusedLoc(parts=parts):
                pending += reversed(parts)
    return names
