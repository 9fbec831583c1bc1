"""The tables of a file that is being written. Whatever is looked up in one is added to it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from tfx_opt.formats.bytecode.encodings import Encoded
from tfx_opt.formats.bytecode.output import Output
from tfx_opt.ir import Attribute, Location, Type
from tfx_opt.ir.locations import LocationAttr, SourceLoc
from tfx_opt.ir.spelling import Speller, to_bytes

Key = TypeVar("Key")

Encoder = Callable[[Output, Any], bool]
"""Writes an item of `builtin`, or writes nothing and gives False."""


class Numbers(dict[Key, int]):
    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


class Written(NamedTuple):
    dialect: str
    is_encoded: bool
    content: Output


class Entries(dict[Key, int]):
    """An item gets its number after those that it refers to."""

    def __init__(self, write: Callable[[Key], Written]) -> None:
        self._write = write
        self.written: list[Written] = []

    def __missing__(self, item: Key) -> int:
        if isinstance(item, SourceLoc | LocationAttr):
            same: Any = item.resolved() if isinstance(item, SourceLoc) else item.value
            return self[same]
        entry = self._write(item)
        self[item] = len(self.written)
        self.written.append(entry)
        return self[item]


class Numbering:
    def __init__(self, encode_attribute: Encoder, encode_type: Encoder) -> None:
        self.strings = Numbers[str]()
        self.dialects = Numbers[str]()
        self.resources = Numbers[str]()
        self.attributes = Entries[Attribute | Location](lambda item: self._entry(item, encode_attribute))
        self.types = Entries[Type](lambda item: self._entry(item, encode_type))
        self.show = Speller()
        self.show.hex_booleans = False

    def _entry(self, item: Attribute | Location | Type, encode: Encoder) -> Written:
        output = Output(self)
        if isinstance(item, Encoded):
            item.encode(output)
            return Written(item.dialect, True, output)
        if encode(output, item):
            return Written("builtin", True, output)
        text = self.show(item)
        output.raw(to_bytes(text) + b"\0")
        dialect = re.match(r"[#!]([\w$]+)", text)
        return Written(dialect[1] if dialect else "builtin", False, output)
