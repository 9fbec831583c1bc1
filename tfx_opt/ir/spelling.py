"""How types, attributes, locations and strings are written in MLIR's syntax."""

from __future__ import annotations

import re
from collections.abc import Iterable

_BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_LONGEST_KEPT = 1 << 16  # Keeping the text of weights would double the memory that printing takes.
_ESCAPES = {byte: f"\\{byte:02X}" for byte in range(256) if not 32 <= byte < 127 or byte == ord('"')}
_ESCAPES[ord("\\")] = "\\\\"


Piece = str | bytes
"""A piece of printed IR. Bytes stand for their hex digits, which need not all be in memory at once."""
ASIDE = "\ud800"
"""Surrounds the index of bytes that a speller set aside. No decoded text holds this character."""


def text_of(piece: Piece) -> str:
    return piece if isinstance(piece, str) else piece.hex().upper()


def to_bytes(text: str) -> bytes:
    """The bytes that an IR string stands for. MLIR's strings need not be UTF-8."""
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    """The inverse of `to_bytes`; it loses nothing."""
    return data.decode("utf-8", "surrogateescape")


def quote(text: str | bytes) -> str:
    data = to_bytes(text) if isinstance(text, str) else text
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


def printable(text: str) -> str:
    """For people: control characters, and bytes that are not UTF-8, become escapes."""
    if text.isprintable():
        return text
    return "".join([character if character.isprintable() else quote(character)[1:-1] for character in text])


def quote_if_needed(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else quote(name)


class Spelled:
    """Something with a textual form."""

    __slots__ = ("__weakref__",)

    alias_stem: str | None = None
    """The stem of the `#name` under which the printer hoists this to the top of the file."""

    def spell(self, show: Speller) -> str:
        """The text of this item. Nested items go through `show`, which may abbreviate them."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return Speller()(self)


class Speller:
    """Spells each distinct item once, under one set of printing options."""

    def __init__(self, hex_above: int | None = 100, elide_above: int | None = None) -> None:
        self.hex_above = hex_above
        self.elide_above = elide_above
        self.hex_booleans = True
        self.resources_used: dict[str, None] = {}
        self.distinct_numbers: dict[Spelled, int] = {}
        self.set_aside: list[bytes] | None = None
        """If this is a list, `hex` adds to it instead of spelling."""
        self._texts: dict[Spelled, str] = {}

    def __call__(self, item: Spelled) -> str:
        text = self._texts.get(item)
        if text is None:
            text = item.spell(self)
            if len(text) < _LONGEST_KEPT:
                self._texts[item] = text
        return text

    def hex(self, data: bytes) -> str:
        if self.set_aside is None:
            return text_of(data)
        self.set_aside.append(data)
        return f"{ASIDE}{len(self.set_aside) - 1}{ASIDE}"

    def late(self, item: Spelled) -> str:
        """For the location after an op, whose alias may be defined at the end of the file."""
        return self(item)

    def join(self, items: Iterable[Spelled]) -> str:
        return ", ".join(map(self, items))
