"""A file's attributes and types. Each is decoded when it is first needed, by its dialect or as text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from tfx_opt.formats.bytecode.cursor import Cursor, Unreadable
from tfx_opt.formats.bytecode.encodings import ENCODINGS, Encoding, advice_on
from tfx_opt.formats.bytecode.layout import DYNAMIC_SIZE
from tfx_opt.ir import DYNAMIC, F64, Attribute, DiagnosticError, Location, Shape, StringAttr, Type
from tfx_opt.ir.locations import LocationAttr, Source
from tfx_opt.ir.spelling import from_bytes, printable
from tfx_opt.shapes.dims import MAX_SIZE
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.core import MAX_ALIAS_GROWTH

Kind = TypeVar("Kind")

AS_TEXT = "have the tool that wrote it print it as text, in generic form"
_MAX_REPEATS = 8


class Slot:
    """Where an attribute or a type is, and once it has been decoded, what it is."""

    __slots__ = ("noun", "dialect", "is_text", "start", "end", "value", "weight", "is_open")

    def __init__(self, noun: str, dialect: str, is_text: bool, start: int, end: int) -> None:
        self.noun = noun
        self.dialect = dialect
        self.is_text = is_text
        self.start = start
        self.end = end
        self.value: Any = None
        self.weight = 0
        """Its size in bytes, if all that it refers to were written out."""
        self.is_open = False


class Tables(NamedTuple):
    """All that an entry or an op may refer to by number."""

    strings: Sequence[str]
    attributes: Sequence[Slot]
    types: Sequence[Slot]
    resources: Sequence[str]
    allow_unregistered: bool
    encodings_used: dict[Encoding, None]


class Entry(Cursor):
    """A cursor that also follows references."""

    __slots__ = ("tables", "weight")

    def __init__(self, tables: Tables, data: bytes, offset: int, end: int, title: str) -> None:
        super().__init__(data, offset, end, title)
        self.tables = tables
        self.weight = end - offset

    @staticmethod
    def over(tables: Tables, cursor: Cursor) -> Entry:
        return Entry(tables, cursor.data, cursor.offset, cursor.end, cursor.title)

    def string(self) -> str:
        string = self.pick(self.tables.strings, "string")
        self.weight += len(string)
        return string

    def boolean(self) -> bool:
        return bool(self.byte())

    def blob(self) -> bytes:
        return self.take(self.number())

    def integers(self) -> tuple[int, ...]:
        return self.many(self.signed)

    def shape(self) -> Shape:
        sizes = self.integers()
        if any(not 0 <= size <= MAX_SIZE and size != DYNAMIC_SIZE for size in sizes):
            raise self.error("a size is negative, or too large")
        return tuple([max(size, DYNAMIC) for size in sizes])

    def bits(self, width: int) -> int:
        """An integer or a float whose width its type gives."""
        words = [self.byte()] if width <= 8 else [self.signed()] if width <= 64 else self.integers()
        data = b"".join([word.to_bytes(8, "little", signed=True) for word in words])
        return int.from_bytes(data, "little") & ((1 << width) - 1)

    def double(self) -> float:
        return F64.format.decode(self.bits(64))

    def attribute(self, index: int | None = None) -> Attribute:
        attribute: Attribute = self._value(self.pick(self.tables.attributes, "attribute", index))
        return attribute

    def optional_attribute(self) -> Attribute | None:
        index, is_present = self.flagged()
        return self.attribute(index) if is_present else None

    def attribute_of(self, kind: type[Kind]) -> Kind:
        return self._expect(self.attribute(), kind)

    def name(self) -> str:
        """The text of a string attribute."""
        return self.attribute_of(StringAttr).value

    def location(self) -> Location:
        return self.attribute_of(LocationAttr).value

    def type_of(self, kind: type[Kind]) -> Kind:
        return self._expect(self.type(), kind)

    def _expect(self, item: object, kind: type[Kind]) -> Kind:
        if not isinstance(item, kind):
            raise self.error(f"expected a {kind.__name__}, but found a {type(item).__name__}")
        return item

    def type(self, index: int | None = None) -> Type:
        found: Type = self._value(self.pick(self.tables.types, "type", index))
        return found

    def _value(self, slot: Slot) -> Any:
        if slot.value is None:
            if slot.is_open:
                raise self.error(f"this {slot.noun} contains itself")
            slot.is_open = True
            entry = Entry(self.tables, self.data, slot.start, slot.end, f"the {slot.noun}")
            value = entry._parse(slot) if slot.is_text else entry._decode(slot)
            entry.finish()
            # A few entries, each naming the last one twice, would otherwise stand for terabytes.
            if entry.weight > _MAX_REPEATS * len(self.data) + MAX_ALIAS_GROWTH:
                raise Unreadable(slot.start, f"this {slot.noun} stands for far more than the whole file")
            slot.value, slot.weight = value, entry.weight
        self.weight += slot.weight
        return slot.value

    def _parse(self, slot: Slot) -> Any:
        try:
            return Reader(Source(from_bytes(self.until_zero())), self.tables.allow_unregistered).parse(slot.noun)
        except DiagnosticError as error:
            first = error.diagnostics[0]
            raise Unreadable(slot.start, first.message, "; ".join(first.hints)) from None

    def _decode(self, slot: Slot) -> Any:
        encoding, code = ENCODINGS.get(slot.dialect), self.number()
        if encoding is None or code not in encoding.decoders[slot.noun]:
            message = f"the dialect '{printable(slot.dialect)}' has no {slot.noun} that we know by the code {code}"
            raise Unreadable(slot.start, message, advice_on(slot.dialect) or AS_TEXT)
        self.tables.encodings_used[encoding] = None
        try:
            return encoding.decoders[slot.noun][code](self)
        except ValueError as error:
            raise Unreadable(slot.start, str(error)) from None
