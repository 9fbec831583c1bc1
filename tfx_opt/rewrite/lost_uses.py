"""For passes that drop uses without the rewrite driver, which would keep islands in their place for them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.transforms.edge_keeping import EdgeKeeper
from tfx_opt.ir import Operation, Value


@contextmanager
def keeping_edges(op: Operation, keeper: EdgeKeeper) -> Iterator[None]:
    """Erase or replace `op` inside this. An island around it stays in the branch and order that its operands gave."""
    used: dict[Island, list[Value]] = {}
    for value in op.operands:
        node = value.op
        if node is not None and node.block is not None and isinstance(node.parent, Graph):
            island = node.block.ancestor_of(op)
            if isinstance(island, Island):
                used.setdefault(island, []).append(value)
    yield
    for island, values in used.items():
        keeper.release(island, values)
