"""Cuts the text form of a message into pieces that protobuf's tokenizer can take as lines.

That tokenizer needs 100 bytes for each character of a string literal, and weights are one literal. Adjacent
literals mean the same as one, so a long one is closed at the end of a piece and opened again in the next.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

LONGEST_LITERAL = 1 << 14
_LONGEST_ESCAPE = len(r"\U0001f600")
_LITERAL_OR_COMMENT = re.compile(r""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|#.*""")


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each piece, after the offset in `text` for which its first character stands."""
    start = 0
    while start <= len(text):
        end = text.find("\n", start)
        if end < 0:
            end = len(text)
        if end - start <= LONGEST_LITERAL:
            yield start, text[start:end]
        else:
            yield from _pieces_of_line(text, start, end)
        start = end + 1


def _pieces_of_line(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    opening = ""
    for token in _LITERAL_OR_COMMENT.finditer(text, start, end):
        quote, cut = text[token.start()], token.start()
        while quote != "#" and token.end() - cut > LONGEST_LITERAL:
            cut = _next_cut(text, cut)
            yield start - len(opening), opening + text[start:cut] + quote
            start, opening = cut, quote
    yield start - len(opening), opening + text[start:end]


def _next_cut(text: str, start: int) -> int:
    """The end of a piece of a literal, outside any escape. `start` is outside them too."""
    end = start + LONGEST_LITERAL
    last = text.rfind("\\", end - _LONGEST_ESCAPE, end)
    if last < 0:
        return end
    before = text[start:last]
    is_escaped = (len(before) - len(before.rstrip("\\"))) % 2
    return last - is_escaped
