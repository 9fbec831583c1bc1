"""How a format writes an attribute. What its constraint already says, such as a number's type, is left out."""

from __future__ import annotations

from typing import Any

from tfx_opt.ir import (
    I1,
    Attribute,
    DenseArrayAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
)
from tfx_opt.ir.attributes import spell_scalar
from tfx_opt.ir.spec import AttrConstraint
from tfx_opt.ir.spelling import Speller
from tfx_opt.text.literals import scalar_value, string_value, symbol_value
from tfx_opt.text.reader import Reader


class Kind:
    """Any attribute, in full."""

    rule = "attribute"
    complaint: str | None = None
    """What to add to a syntax error inside it."""

    def read(self, reader: Reader, child: Any) -> Attribute:
        """Raises a ValueError that says what was expected."""
        attribute: Attribute = child
        return attribute

    def fits(self, value: Attribute) -> bool:
        return True

    def spell(self, value: Any, show: Speller) -> str:
        return show(value)


class Constant(Kind):
    """A number or a tensor, with its type."""

    rule = "constant_value"

    def read(self, reader: Reader, child: Attribute) -> Attribute:
        if not self.fits(child):
            raise ValueError("expects an integer, float or elements attribute")
        return child

    def fits(self, value: Attribute) -> bool:
        return isinstance(value, IntegerAttr | FloatAttr | ElementsAttr)


class String(Kind):
    rule = "STRING"

    def read(self, reader: Reader, child: str) -> Attribute:
        return StringAttr(string_value(reader, child))

    def fits(self, value: Attribute) -> bool:
        return isinstance(value, StringAttr) and value.type is None


class SymbolName(String):
    """A string, written as a symbol is."""

    rule = "SYMBOL"

    def read(self, reader: Reader, child: str) -> Attribute:
        return StringAttr(symbol_value(reader, child))

    def spell(self, value: StringAttr, show: Speller) -> str:
        return show(SymbolRefAttr(value.value))


class Symbol(Kind):
    rule = "symbol_reference"


class Number(Kind):
    rule = "scalar"

    def __init__(self, type: IntegerType | FloatType) -> None:
        self.type = type

    def read(self, reader: Reader, child: str) -> Attribute:
        value = scalar_value(reader, child, self.type)
        return FloatAttr(value, self.type) if isinstance(self.type, FloatType) else IntegerAttr(value, self.type)

    def spell(self, value: IntegerAttr | FloatAttr, show: Speller) -> str:
        return spell_scalar(value.bits if isinstance(value, FloatAttr) else value.value, self.type)


class Numbers(Kind):
    complaint = "expected ']' to end a list of numbers"

    def __init__(self, type: IntegerType | FloatType) -> None:
        self.type = type
        self.rule = "integer_list" if isinstance(type, IntegerType) and type is not I1 else "scalar_list"

    def read(self, reader: Reader, child: list[str]) -> Attribute:
        return DenseArrayAttr(self.type, tuple([scalar_value(reader, token, self.type) for token in child]))

    def spell(self, value: DenseArrayAttr, show: Speller) -> str:
        return f"[{', '.join([spell_scalar(number, self.type) for number in value.values])}]"


class Keyword(Kind):
    """One of a few words. Where it cannot be taken for the name of the next op, it may be in quotes."""

    def __init__(self, cases: dict[str, Attribute], is_optional: bool) -> None:
        self.rule = "NAME" if is_optional else "key"
        self.cases = cases
        self.words = {value: word for word, value in cases.items()}

    def read(self, reader: Reader, child: str) -> Attribute:
        if child not in self.cases:
            raise ValueError(f"expected one of {', '.join(self.cases)}, but found '{child}'")
        return self.cases[child]

    def fits(self, value: Attribute) -> bool:
        return self.words.get(value, "").isidentifier()

    def spell(self, value: Attribute, show: Speller) -> str:
        return self.words[value]


class Fields(Kind):
    """A dialect's own attribute, without its name."""

    rule = "opaque_body"

    def __init__(self, layout: Any) -> None:
        self.layout = layout

    def read(self, reader: Reader, child: str) -> Attribute:
        from tfx_opt.text.structured import read_fields  # Few files have any.

        attribute: Attribute = read_fields(reader, self.layout, child[1:-1])
        return attribute

    def spell(self, value: Attribute, show: Speller) -> str:
        return f"<{self.layout.spell_fields(value, show)}>"


def kind_for(constraint: AttrConstraint, *, gives_type: bool, is_optional: bool) -> Kind:
    """`gives_type` says that an operand or a result takes its type from the attribute."""
    kind, layout = constraint.kind or Attribute, getattr(constraint.kind, "layout", None)
    if constraint.cases:
        return Keyword(dict(constraint.cases), is_optional)
    if layout and layout.brackets and layout.fields:
        return Fields(layout)
    if constraint.type is not None:
        return Numbers(constraint.type) if kind is DenseArrayAttr else Number(constraint.type)
    if gives_type or issubclass(kind, ElementsAttr):
        return Constant()
    if kind is StringAttr:
        return String()
    return Symbol() if kind is SymbolRefAttr else Kind()
