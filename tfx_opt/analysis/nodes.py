"""IR as users think of it: nodes, where an island that wraps one op is just that op."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import Wrapper
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.symbols import symbol_name
from tfx_opt.ir.types import TokenType


class Place(TypedDict):
    """A node, for people and for JSON."""

    op: str
    name: str | None
    line: int | None


def payload(node: Operation) -> Operation:
    """The op that a node runs."""
    wrapper = node.interface(Wrapper)
    return (wrapper.wrapped if wrapper else None) or node


def children(node: Operation) -> list[Operation]:
    return [op for region in payload(node).regions for block in region.blocks for op in block.ops]


def nodes_in(root: Operation) -> Iterator[Operation]:
    """The nodes below `root`, each before those inside it."""
    for node in children(root):
        yield node
        if node.regions:
            yield from nodes_in(node)


def as_node(op: Operation) -> Operation:
    """The node that `op` is, or that wraps it."""
    parent = op.parent
    return parent if parent is not None and payload(parent) is not parent else op


def data_inputs(node: Operation) -> list[Value]:
    return [value for value in payload(node).operands if not isinstance(value.type, TokenType)]


def control_inputs(node: Operation) -> list[Value]:
    return [value for value in node.operands if isinstance(value.type, TokenType)]


def line_of(op: Operation) -> int | None:
    return op.origin.resolved().line if op.origin else None


def place_of(node: Operation) -> Place:
    op = payload(node)
    return {"op": op.name, "name": symbol_name(op) or node_name(op.location), "line": line_of(node)}


def describe(place: Place) -> str:
    name = f" {place['name']!r}" if place["name"] else ""
    return f"{place['op']}{name}" + (f" (line {place['line']})" if place["line"] else "")
