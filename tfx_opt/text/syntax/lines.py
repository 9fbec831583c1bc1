"""Reads the whole lines of `grammar/shortcuts.lark`. Their spacing is the printer's, so string methods split them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.ir import Block, Location, Operation, Region
from tfx_opt.text.lalr import MAX_STACK
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.core import Head, Tail, op_with_tail, whole_op_head

Line = tuple[str, Tail, int]
"""A line's text up to its tail, that tail, and the line's offset."""
Opening = tuple[str, int, Head]
"""An op up to its first region: its results, the offset of its name, and its head."""


def op(reader: Reader, line: Line) -> Operation:
    """`%a = "name"(%b) `, and a tail."""
    results, op = _read(reader, *line)
    return reader.place(op, results)


def _read(reader: Reader, lead: str, tail: Tail, start: int) -> tuple[str, Operation]:
    """The names of an op's results, and the op, which is in no block yet."""
    results, _, head = lead.rpartition(" = ")
    reader.start = start + len(lead) - len(head)
    op = op_with_tail(reader, whole_op_head(reader, head[:-1]), tail)
    reader.start = start
    return results, op


def opening(reader: Reader, text: str) -> Opening:
    """`%a = "name"(%b) ({`"""
    opened = _read_opening(reader, text)
    reader.open_scope()
    return opened


def _read_opening(reader: Reader, text: str) -> Opening:
    results, _, rest = text.rpartition(" = ")
    reader.start += len(text) - len(rest)
    head = whole_op_head(reader, rest[:-3])
    if len(reader.scopes) > MAX_STACK // 4:  # As deep as the fine rules go.
        raise reader.error("the input is nested too deeply")
    return results, reader.start, head


def opening_and_op(reader: Reader, first: Line) -> Opening:
    lead, tail, start = first
    outer, _, inner = lead.partition("\n")
    opened, inner = opening(reader, outer), inner.lstrip()
    op(reader, (inner, tail, start + len(lead) - len(inner)))
    return opened


def wrapper(reader: Reader, first: Line, last: tuple[str, list[Tail], int]) -> Operation:
    """An op around one op and a terminator. Nothing else sees the inner op's results, so they need no scope."""
    lead, tail, start = first
    end_lead, (end_tail, closing), end_start = last
    outer, _, inner = lead.partition("\n")
    opened, inner = _read_opening(reader, outer), inner.lstrip()
    results, op = _read(reader, inner, tail, start + len(lead) - len(inner))
    names = reader.name_results(op, results) if results else ()
    _, end = _read(reader, end_lead, end_tail, end_start)
    reader.forget(names)
    reader.start = start
    return _finish(reader, opened, (Region(Block.around(op, end)),), closing)


def first_region(reader: Reader, opening: Opening, body: None) -> tuple[Opening, Region]:
    return opening, reader.close_scope()


def op_with_region(reader: Reader, opening: Opening, body: None, closing: Line) -> Operation:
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
