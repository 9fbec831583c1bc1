"""Making islands, and the forms of graph that passes expect."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import require_valid_tensors
from tfx_opt.ir import Builder, Operation, Value


def only_graph(function: Func) -> Graph | None:
    """The function's graph, if the body is just that and a return."""
    if len(function.regions[0].blocks) != 1:
        return None
    first = function.body.first
    return first if isinstance(first, Graph) and first.next is function.body.last else None


def wrap_in_island(op: Operation, before: Operation, controls: Iterable[Value] = ()) -> Island:
    """Move `op` into an island of its own, in front of the node `before`. Its users get the island's outputs."""
    uses = [result.uses for result in op.results]
    island = Island.build([op], op.results, controls, op.location)
    island.move_before(before)
    for output, old_uses in zip(island.outputs, uses):
        for user, index in old_uses:
            user.set_operand(index, output)
    return island


def fill_empty_island(island: Island) -> None:
    """Give an island with no ops the one op that exports as it: NoOp, Identity or IdentityN."""
    end = island.body.terminator
    require_valid_tensors(end.operand_types, island.location)
    name = {0: "tf.NoOp", 1: "tf.Identity"}.get(len(end.operands), "tf.IdentityN")
    end.set_operands(Builder.before(end).op(name, end.operands, end.operand_types, location=island.location).results)


def require_exportable(function: Func) -> Graph:
    """The function's graph, or an error unless each of its islands is one GraphDef node."""
    form = "functions must be of a single Graph with single op Islands"
    advice = "the pipeline tf-dialect-to-executor-v2 produces this form"
    if len(function.regions[0].blocks) != 1:
        raise function.plain_error(f"{form}: only single block functions are supported")
    first = function.body.first
    assert first is not None
    if not isinstance(first, Graph):
        raise first.plain_error(f"{form}: first op in function is not a tf_executor.graph").hint(advice)
    if only_graph(function) is None:
        raise function.plain_error(f"{form}: function does not only contain a single tf_executor.graph")
    for node in first.nodes:
        if isinstance(node, Island) and node.wrapped is None:
            raise node.plain_error(f"{form}: tf_executor.island must perfectly wrap a single op").hint(advice)
    return first
