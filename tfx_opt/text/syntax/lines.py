"""Reads the whole lines of `grammar/shortcuts.lark`. Their spacing is the printer's, so string methods split them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.ir import Location, Operation, Region
from tfx_opt.text.lalr import MAX_STACK
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.core import Head, Tail, op_with_tail, region_start, whole_op_head

Opening = tuple[str, int, Head]
"""An op up to its first region: its results, the offset of its name, and its head."""


def op(reader: Reader, line: tuple[str, Tail]) -> Operation:
    """`%a = "name"(%b) `, and a tail."""
    lead, tail = line
    start, quote = reader.start, lead.index('"')
    reader.start += quote
    op = op_with_tail(reader, whole_op_head(reader, lead[quote:-1]), tail)
    reader.start = start
    return reader.place(op, lead[: quote - 3] if quote else "")


def opening(reader: Reader, text: str) -> Opening:
    """`%a = "name"(%b) ({`"""
    quote = text.index('"')
    reader.start += quote
    head = whole_op_head(reader, text[quote:-3])
    if len(reader.scopes) > MAX_STACK // 4:  # As deep as the fine rules go.
        raise reader.error("the input is nested too deeply")
    region_start(reader)
    return text[: quote - 3] if quote else "", reader.start, head


def first_region(reader: Reader, opening: Opening, body: None) -> tuple[Opening, Region]:
    return opening, reader.close_scope()


def op_with_region(reader: Reader, opening: Opening, body: None, closing: tuple[str, Tail]) -> Operation:
    return _finish(reader, opening, (reader.close_scope(),), closing[1])


def op_with_regions(reader: Reader, first: tuple[Opening, Region], *rest: Any) -> Operation:
    (opening, region), (*regions, tail) = first, rest
    return _finish(reader, opening, (region, *regions), tail)


def _finish(reader: Reader, opening: Opening, regions: Sequence[Region], tail: Tail) -> Operation:
    start = reader.start
    results, reader.start, head = opening
    op = op_with_tail(reader, head, tail)
    op.set_regions(regions)
    reader.start = start
    return reader.place(op, results)


def locate(reader: Reader, body: None, op: Operation, location: Location) -> None:
    op.location = location
