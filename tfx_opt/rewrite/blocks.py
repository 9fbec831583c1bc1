"""Tidies a region of several blocks: unreachable blocks, dead arguments and blocks that do the same."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from tfx_opt.analysis.callee_effects import warn_if_change_is_erased
from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.ir import Block, Operation, Region, Value, erase_all
from tfx_opt.ir.interfaces import Jump
from tfx_opt.support.walks import reachable

Edge = tuple[Operation, int]
"""A terminator, and the index of one of its successors."""


def edges_into(region: Region) -> dict[Block, list[Edge]]:
    edges: dict[Block, list[Edge]] = {block: [] for block in region.blocks}
    for block in region.blocks:
        if block.last is not None:
            for index, target in enumerate(block.last.successors):
                edges[target].append((block.last, index))
    return edges


def simplify_blocks(region: Region, *, merge: bool) -> bool:
    """Return whether anything changed."""
    if any(block.last is None for block in region.blocks):
        return False  # The op that held it was erased.
    changed = _erase_unreachable(region)
    changed |= _erase_dead_values(region)
    if merge:
        while _merge_identical(region):
            changed = True
        changed |= _drop_redundant_arguments(region)
    return changed


def _erase_unreachable(region: Region) -> bool:
    reached = reachable(region.blocks[:1], lambda block: block.terminator.successors)
    unreachable = [block for block in region.blocks if block not in reached]
    for block in unreachable:
        block.erase()
    return bool(unreachable)


def _all_are_branches(edges: Iterable[Edge]) -> bool:
    return all(branch.interface(Jump) for branch, _ in edges)


def _jump(edge: Edge) -> Jump:
    jump = edge[0].interface(Jump)
    assert jump is not None
    return jump


def _passed(edge: Edge) -> Sequence[Value]:
    _, values = _jump(edge).destinations[edge[1]]
    return values


def _redirect(edge: Edge, block: Block, values: Sequence[Value]) -> None:
    jump = _jump(edge)
    destinations = jump.destinations
    destinations[edge[1]] = block, values
    jump.set_destinations(destinations)


def _drop_arguments(block: Block, edges: list[Edge], dropped: set[int]) -> None:
    for edge in edges:
        _redirect(edge, block, [value for index, value in enumerate(_passed(edge)) if index not in dropped])
    block.erase_arguments(dropped)


def _erase_dead_values(region: Region) -> bool:
    """A value that only goes round a loop has uses, but is dead all the same."""
    edges = edges_into(region)
    ops = list(region.walk())
    fixed = {block for block in region.blocks if block is region.entry or not _all_are_branches(edges[block])}
    live_ops = {op for op in ops if not is_dead_if_unused(op)}
    pending: list[Value] = [argument for block in fixed for argument in block.arguments]
    for op in live_ops:
        if (jump := op.interface(Jump)) is None:
            pending += op.operands
        elif jump.selector is not None:
            pending.append(jump.selector)
    live: set[Value] = set()
    while pending:
        value = pending.pop()
        if value in live:
            continue
        live.add(value)
        if value.op is not None and value.op not in live_ops and region.defines(value):
            live_ops.add(value.op)
            pending += value.op.operands
        elif value.op is None and value.block in edges:
            pending += [_passed(edge)[value.index] for edge in edges[value.block] if edge[0].interface(Jump)]
    dead_ops = [op for op in ops if op not in live_ops]
    for op in dead_ops:
        warn_if_change_is_erased(op)
    erase_all(dead_ops)
    changed = bool(dead_ops)
    for block in region.blocks:
        if block not in fixed and (dead := {argument.index for argument in block.arguments if argument not in live}):
            _drop_arguments(block, edges[block], dead)
            changed = True
    return changed


def _outline(block: Block) -> Hashable | None:
    """What two blocks must share to be merged: all but the values that they take from outside."""
    numbers: dict[Value, int] = {argument: argument.index for argument in block.arguments}
    steps = []
    for op in block.ops:
        if op.regions:
            return None
        operands = tuple([numbers.get(operand, operand.type) for operand in op.operands])
        attributes = frozenset(op.attributes.items()), op.properties
        steps.append((op.name, operands, attributes, tuple(op.result_types), tuple(op.successors)))
        for result in op.results:
            numbers[result] = len(numbers)
    if any(user.block is not block for value in numbers for user in value.users):
        return None
    return tuple(block.argument_types), tuple(steps)


def _merge_identical(region: Region) -> bool:
    """Outside values that differ between the blocks become arguments of the one that stays."""
    groups: dict[Hashable, list[Block]] = {}
    for block in region.blocks[1:]:
        if (outline := _outline(block)) is not None:
            groups.setdefault(outline, []).append(block)
    edges = edges_into(region)
    stale: set[Block | None] = set()
    for blocks in groups.values():
        if (
            len(blocks) < 2
            or not stale.isdisjoint(blocks)
            or not all(_all_are_branches(edges[block]) for block in blocks)
        ):
            continue
        leader = blocks[0]
        # The neighbours' outlines and edges are about to change, so they wait for the next round.
        stale.update(leader.terminator.successors, blocks, [edge[0].block for block in blocks for edge in edges[block]])
        arguments: dict[tuple[Value, ...], Value] = {}
        for ops in zip(*[block.ops for block in blocks]):
            for index, values in enumerate(zip(*[op.operands for op in ops])):
                if values[0].block is not leader and len(set(values)) > 1:
                    if values not in arguments:
                        arguments[values] = leader.add_argument(values[0].type, ops[0].location)
                    ops[0].set_operand(index, arguments[values])
        for position, block in enumerate(blocks):
            for edge in edges[block]:
                _redirect(edge, leader, [*_passed(edge), *[values[position] for values in arguments]])
        for block in blocks[1:]:
            block.erase()
    return bool(stale)


def _drop_redundant_arguments(region: Region) -> bool:
    """An argument for which every predecessor passes the same value is that value."""
    changed = False
    for block, edges in edges_into(region).items():
        if edges and _all_are_branches(edges):
            redundant = set()
            for argument in block.arguments:
                value, *others = {_passed(edge)[argument.index] for edge in edges}
                if not others and value is not argument:
                    argument.replace_uses(value)
                    redundant.add(argument.index)
            if redundant:
                _drop_arguments(block, edges, redundant)
                changed = True
    return changed
