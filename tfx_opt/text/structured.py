"""Reads the types and attributes that dialects declare with `Dialect.type` and `Dialect.attribute`."""

from __future__ import annotations

import re
from functools import reduce
from operator import or_
from typing import Any

from tfx_opt.ir import F64, I64, Attribute, Type
from tfx_opt.ir.structured import Field, Layout
from tfx_opt.text.literals import scalar_value, string_value
from tfx_opt.text.reader import Reader

_PIECE = re.compile(r'"(?:[^"\\]|\\.)*+"|//.*|->|[<>]=|[^"/,<>()\[\]{}-]++|[\s\S]')
_KEYED = re.compile(r"(\w+)\s*=(.*)", re.DOTALL)
_TOKENS = {
    bool: ("true or false", re.compile("true|false")),
    int: ("an integer", re.compile(r"-?(?:0x[0-9a-fA-F]{1,16}|[0-9]{1,20})")),
    float: ("a float", re.compile(r"0x[0-9a-fA-F]{16}|-?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?")),
    str: ("a string", re.compile(r'"(?:[^"\\]|\\.)*+"')),
}


def read_fields(reader: Reader, layout: Layout, body: str) -> Any:
    """The type or attribute whose fields are written in `body`."""
    if (layout, body) not in reader.memo:
        try:
            reader.memo[layout, body] = layout.made(**_values(reader, layout, _split(layout.made.as_fields(body))))
        except (TypeError, ValueError) as error:
            raise reader.error(f"invalid '{layout.name}': {error}") from None
    return reader.memo[layout, body]


def _values(reader: Reader, layout: Layout, items: list[str]) -> dict[str, Any]:
    texts: dict[str, str] = {}
    positional = list(layout.positional)
    for item in items:
        if keyed := _KEYED.fullmatch(item):
            if keyed[1] not in layout.fields:
                raise ValueError(f"it has no field '{keyed[1]}', only {', '.join(layout.fields) or 'none'}")
            if keyed[1] in texts:
                raise ValueError(f"'{keyed[1]}' is given twice")
            texts[keyed[1]] = keyed[2].strip()
            positional = []
        elif positional:
            texts[positional.pop(0)] = item
        elif layout.positional and list(texts)[-1] == (last := layout.positional[-1]) and layout.fields[last].is_flags:
            texts[last] += f"|{item}"
        else:
            raise ValueError(f"expected 'name = value', but found '{item}'")
    return {name: _value(reader, layout.fields[name], text) for name, text in texts.items()}


def _value(reader: Reader, field: Field, text: str) -> Any:
    if not field.is_list:
        return _element(reader, field, text)
    if text[:1] + text[-1:] != "[]":
        raise ValueError(f"expected a list for '{field.name}', but found '{text}'")
    return [_element(reader, field, item) for item in _split(text[1:-1])]


def _element(reader: Reader, field: Field, text: str) -> Any:
    if field.cases:
        words = [word.strip() for word in text.split("|")] if field.is_flags else [text]
        if unknown := [word for word in words if word not in field.cases]:
            raise ValueError(f"expected one of {', '.join(field.cases)} for '{field.name}', but found '{unknown[0]}'")
        return reduce(or_, [field.cases[word] for word in words])
    if issubclass(field.kind, Type | Attribute):
        return reader.parse_fragment(text, "type" if issubclass(field.kind, Type) else "attribute")
    description, token = _TOKENS[field.kind]
    if not token.fullmatch(text):
        raise ValueError(f"expected {description} for '{field.name}', but found '{text}'")
    if field.kind is float:
        return F64.format.decode(int(text, 16)) if text.startswith("0x") else float(text)
    if field.kind is int:
        return scalar_value(reader, text, I64)
    return text == "true" if field.kind is bool else string_value(reader, text)


def _split(text: str) -> list[str]:
    """The items between the commas that are in no brackets or quotes."""
    items: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECE.findall(text):
        depth += (piece in ("<", "(", "[", "{")) - (piece in (">", ")", "]", "}"))
        if piece == "," and not depth:
            items.append([])
        elif not piece.startswith("//"):
            items[-1].append(piece)
    texts = ["".join(item).strip() for item in items]
    return texts if texts[-1] else texts[:-1]  # A comma may end the list.
