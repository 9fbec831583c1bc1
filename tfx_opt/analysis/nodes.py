"""IR as users think of it: nodes, where an island that wraps one op is just that op."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import Wrapper
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.spec import FEED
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


def name_of(node: Operation, *, with_function: bool = False) -> str | None:
    """The node's name in the graph that it came from. `with_function` tells apart those of two functions: "x@f"."""
    return node_name(payload(node).location, with_function=with_function)


def is_placeholder(op: Operation) -> bool:
    """Whether the op stands for one value that is fed from outside."""
    return FEED in op.spec.traits and len(op.results) == 1


def is_optional_feed(op: Operation) -> bool:
    """Whether the op is a placeholder that gives its operand if it is not fed."""
    return is_placeholder(op) and bool(op.operands)


def line_of(op: Operation) -> int | None:
    return op.origin.resolved().line if op.origin else None


def place_of(node: Operation) -> Place:
    op = payload(node)
    return {"op": op.name, "name": symbol_name(op) or name_of(op), "line": line_of(node)}


def describe(place: Place) -> str:
    name = f" {place['name']!r}" if place["name"] else ""
    return f"{place['op']}{name}" + (f" (line {place['line']})" if place["line"] else "")
