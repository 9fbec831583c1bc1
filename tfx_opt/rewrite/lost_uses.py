"""In a dataflow graph, a use also ties its node to a branch, a loop and an order. Rewrites report those they drop."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from tfx_opt.ir import Operation, Value
from tfx_opt.ir.spec import GRAPH_NODE
from tfx_opt.support.registry import Registry


class Keeper(Protocol):
    def release(self, node: Any, values: Sequence[Value], /) -> None:
        """`node` has lost uses of these outputs of other nodes. Tie it to those that it needs in another way."""


edge_keeper = Registry[Callable[[], Keeper]]("edge-keeper")
"""By dialect: makes what mends the nodes of its graphs."""


class LostUses:
    """Good for as long as every use that is dropped is reported to it."""

    def __init__(self) -> None:
        self._keepers: dict[str, Keeper] = {}

    def report(self, holder: Operation | None, values: Iterable[Value]) -> None:
        """Something in `holder` no longer uses `values`."""
        edges: dict[Operation, list[Value]] = {}
        for value in values:
            producer = value.op
            if producer is not None and producer.block is not None and GRAPH_NODE in producer.spec.traits:
                node = producer.block.ancestor_of(holder)
                if node is not None and node.regions:
                    edges.setdefault(node, []).append(value)
        for node, lost in edges.items():
            dialect = node.spec.dialect
            if dialect not in self._keepers:
                (make_keeper,) = edge_keeper.of(dialect)
                self._keepers[dialect] = make_keeper()
            self._keepers[dialect].release(node, lost)

    @contextmanager
    def removing(self, op: Operation) -> Iterator[None]:
        """Erase or replace `op` inside this, to report its operands."""
        holder, operands = op.parent, list(op.operands)
        yield
        self.report(holder, operands)
