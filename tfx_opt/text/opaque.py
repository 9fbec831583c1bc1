"""Types and attributes that the grammar knows only as a dialect's name and some balanced text."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tfx_opt.text.actions import SYNTAX_MODULES
from tfx_opt.text.reader import Reader


def dialect_reader(reader: Reader, name: str, hook: str) -> Callable[..., Any] | None:
    """The function `hook` in the syntax module of the dialect that owns `name`, if there is one."""
    dialect = name[1:].partition(".")[0]
    reader.require_dialect(dialect, f"'{name}'")
    return getattr(SYNTAX_MODULES.get(dialect), hook, None)


def opaque_text(reader: Reader, name: str, body: str | None) -> str:
    """The text as written, with aliases spelled out, since the printer does not keep their names."""

    def expand(match: re.Match[str]) -> str:
        meaning = reader.attribute_aliases.get(match[0]) or reader.type_aliases.get(match[0])
        return match[0] if meaning is None else str(meaning)

    return name + re.sub(r'"(?:[^"\\]|\\.)*+"|[#!][\w$.-]++(?!<)', expand, body or "")
