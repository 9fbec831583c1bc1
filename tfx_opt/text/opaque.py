"""Types and attributes that the grammar knows only as a dialect's name and some balanced text."""

from __future__ import annotations

import re
from typing import Any

from tfx_opt.ir import Type
from tfx_opt.ir.dialect import STRUCTURED, dialect_named
from tfx_opt.text.hooks import RULE_MODULES
from tfx_opt.text.reader import Reader

_LONG_FORM = re.compile(r"<\s*+(\w++)\s*+(?:<(.*)>\s*+|(.*))>", re.DOTALL)


def read_dialect_item(reader: Reader, name: str, body: str | None, type: Type | None = None) -> Any:
    """What the dialect makes of `!name<body>` or `#name<body> : type`, or None if it is to be kept as text."""
    dialect = name[1:].partition(".")[0]
    reader.require_dialect(dialect, f"'{name}'")
    full_name, fields = name, (body or "")[1:-1]
    if "." not in name and (long := _LONG_FORM.fullmatch(body or "")):  # `#dialect<name fields>`
        full_name, fields = f"{name}.{long[1]}", long[2] or long[3] or ""
    if layout := STRUCTURED.get(full_name):
        from tfx_opt.text.structured import read_fields  # Few files have any.

        if type is not None:
            raise reader.error(f"'{full_name}' takes no type")
        return read_fields(reader, layout, fields)
    module = RULE_MODULES.get(dialect)
    if name[0] == "!" and hasattr(module, "named_type"):
        return module.named_type(reader, name, body)  # type: ignore[union-attr]
    if name[0] == "#" and hasattr(module, "named_attribute"):
        return module.named_attribute(reader, name, body, type)  # type: ignore[union-attr]
    if (owner := dialect_named(dialect)).closed and owner.has_structures:
        raise reader.error(f"the '{dialect}' dialect has no {'type' if name[0] == '!' else 'attribute'} '{full_name}'")
    return None


def opaque_text(reader: Reader, name: str, body: str | None) -> str:
    """The text as written, with aliases spelled out, since the printer does not keep their names."""

    def expand(match: re.Match[str]) -> str:
        meaning = reader.attribute_aliases.get(match[0]) or reader.type_aliases.get(match[0])
        return match[0] if meaning is None else str(meaning)

    return name + re.sub(r'"(?:[^"\\]|\\.)*+"|[#!][\w$.-]++(?!<)', expand, body or "")
