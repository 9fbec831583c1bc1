"""What passes share that reorder the ops of a block, or move groups of them into functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.tf_saved_model import SEMANTICS
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, wrap_ops
from tfx_opt.ir import AttributeLike, Block, Builder, Operation, SymbolRefAttr, SymbolTable, Value
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.rewrite.outline import outline_region
from tfx_opt.rewrite.regions import used_values

Prerequisites = dict[Operation, list[Operation]]


def sequential_blocks(op: Operation) -> list[Block]:
    """The blocks directly in `op`, other than a graph's, whose order means nothing and whose nodes cannot leave it."""
    return [] if op.name == "tf_executor.graph" else [block for region in op.regions for block in region.blocks]


def prerequisites_in(block: Block, effects: SideEffects | None) -> Prerequisites:
    """For each op of the block, those of it that must come first: for their results, or for the state they touch."""
    found: Prerequisites = {}
    last_transfer: list[Operation] = []
    since_transfer: list[Operation] = []
    for op in block.ops:
        found[op] = earlier = [value.op for value in used_values(op) if value.op]
        if effects is not None and (accesses := effects.accesses(op)):
            earlier += [*effects.predecessors(op), *last_transfer]
            # The analysis lets a send or a receive float, as in a graph. In sequence, that could block for ever.
            if any(access.resource.is_channel for access in accesses):
                earlier += since_transfer
                last_transfer, since_transfer = [op], []
            else:
                since_transfer.append(op)
    return {op: [other for other in dict.fromkeys(earlier) if other.block is block] for op, earlier in found.items()}


def outline_ops(
    ops: Sequence[Operation],
    symbol: str,
    table: SymbolTable,
    call_name: str,
    call_attributes: Mapping[str, AttributeLike],
    *,
    results: Sequence[Value] | None = None,
    before: Operation | None = None,
) -> tuple[Func, Operation]:
    """Move ops of one block into a new function, and call it where the last of them was. Return it and the call.

    It gives `results`, by default those that escape. It is public, but for a SavedModel, which exports all that is.
    """
    location = ops[0].location
    wrapper = wrap_ops(Builder.after(ops[-1]), CLUSTER, ops, results=results)
    inputs = wrapper.regions[0].captures()
    function = outline_region(wrapper.regions[0], symbol, inputs, location)
    if SEMANTICS not in table.op.attributes:
        set_visibility(function, "public")
    attributes = {**call_attributes, "callee": SymbolRefAttr(table.insert(function, before))}
    call = Builder.before(wrapper).op(call_name, inputs, wrapper.result_types, attributes, location=location)
    wrapper.replace_with(call)
    return function, call
