"""Reads ops whose syntax was declared with a format."""

from __future__ import annotations

from typing import Any

from tfx_opt.text.assembly.elements import Parsed
from tfx_opt.text.reader import Reader


def segment(reader: Reader, head: str | Parsed, *children: Any) -> Any:
    """`head` is the op's name as written, or what the segments before this one held."""
    parsed = head if isinstance(head, Parsed) else Parsed(reader.syntaxes[head])
    return parsed.syntax.read(reader, parsed, children)
