"""Turning the branches of a replicate or a parallel_execute into islands that run side by side."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import PARALLEL_IDS
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.transforms.islands import fill_empty_island, wrap_in_island
from tfx_opt.ir import Block, Builder, Operation, Value


def islands_wrapping(function: Func, name: str) -> list[tuple[Island, Operation]]:
    """Each island that wraps exactly one op of this name, with that op."""
    islands = [node for graph in function.walk(Graph, post_order=True) for node in graph.nodes]
    wrappers = [(island, island.wrapped) for island in islands if isinstance(island, Island)]
    return [(island, op) for island, op in wrappers if op is not None and op.name == name]


def branch_island(original: Island, body: Block) -> Island:
    """Move the ops of `body` to a new island, which stands before `original` and waits for what it does."""
    end = body.terminator
    island = Island.build(body.without_terminator(), end.operands, original.operands, original.location)
    island.body.terminator.set_location(end.location)
    end.erase()
    return Builder.before(original).insert(island)


def replace_with_branches(
    original: Island, branches: Sequence[Island], outputs: Sequence[Value], group: str | None
) -> None:
    """Replace the island that held a replicate or a parallel_execute with its branches, which give `outputs`.

    With a `group` such as "r0", each op gets an island and the name of its branch, from which
    `tf-executor-update-control-dependencies` later orders it. Without, branches stay whole, and
    those that nothing waits for are fetched, so that they still run.
    """
    graph = original.parent
    assert original.wrapped is not None and isinstance(graph, Graph)
    for old, new in zip(original.outputs, outputs, strict=True):
        old.replace_uses(new)
    if group is not None:
        outer = original.wrapped.get_str(PARALLEL_IDS)
        for number, branch in enumerate(branches):
            for op in branch.body:
                op.set_attr(PARALLEL_IDS, f"{outer},{group}:{number}" if outer else f"{group}:{number}")
        branches = [piece for old in branches for piece in (split_island(old) if _has_ops(old) else [old])]
    if original.control.is_used:
        original.control.replace_uses(_join(branches, before=original))
    original.erase()
    if group is None:
        graph.fetch.add_operands([branch.control for branch in branches if not branch.is_used])


def split_island(island: Island) -> list[Island]:
    """Give each op an island of its own, and return those. No order is kept but that of data.

    Nodes that waited for the island wait for all of these, except the fetch, which stops waiting.
    """
    if not _has_ops(island):
        fill_empty_island(island)
    if island.wrapped is not None:
        return [island]
    pieces = [wrap_in_island(op, before=island) for op in island.body.without_terminator()]
    for output, yielded in zip(island.outputs, island.yielded):
        output.replace_uses(yielded)
    for user in island.control.users:
        kept = [value for value in user.operands if value is not island.control]
        is_fetch = user.name == "tf_executor.fetch"
        user.set_operands(kept if is_fetch else [*kept, *[piece.control for piece in pieces]])
    island.erase()
    return pieces


def _has_ops(island: Island) -> bool:
    return island.body.first is not island.body.last


def _join(islands: Sequence[Island], before: Island) -> Value:
    controls = [island.control for island in islands]
    return Builder.before(before).insert(Island.build([], [], controls, before.location)).control
