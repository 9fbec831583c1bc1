"""Region surgery: what crosses the border of a group of ops, and moving ops across it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from tfx_opt.ir import (
    Block,
    Operation,
    Region,
    Value,
)


def used_values(op: Operation) -> list[Value]:
    """The op's operands, then what its regions capture. May hold repeats."""
    return [*op.operands, *[value for region in op.regions for value in region.captures()]]


def captures_of(regions: Iterable[Region]) -> list[Value]:
    """The values from outside that any of the regions uses, each once."""
    return list({value: None for region in regions for value in region.captures()})


def inputs_of_ops(ops: Collection[Operation]) -> list[Value]:
    """The values that `ops` use at any depth but do not define, each once."""
    members = set(ops)
    return list({value: None for op in ops for value in used_values(op) if value.op not in members})


def escaping_results(ops: Collection[Operation]) -> list[Value]:
    """The results of `ops` that are used outside them, in order."""
    inside = {nested for op in ops for nested in op.walk()}
    return [result for op in ops for result in op.results if not inside.issuperset(result.users)]


def replace_uses_outside(old: Value, new: Value, op: Operation) -> None:
    old.replace_uses(new, lambda user: not op.contains(user))


def substitute(ops: Iterable[Operation], mapping: Mapping[Value, Value]) -> None:
    """Replace operands of `ops`, such as a `region.walk()`, as `mapping` says."""
    for op in ops:
        for index, operand in enumerate(op.operands):
            if operand in mapping:
                op.set_operand(index, mapping[operand])


def inline_block(block: Block, before: Operation, arguments: Sequence[Value] = ()) -> list[Value]:
    """Move all but the block's terminator in front of `before`, and return what the terminator returns."""
    for argument, value in zip(block.arguments, arguments, strict=True):
        argument.replace_uses(value)
    for op in block.without_terminator():
        op.move_before(before)
    return list(block.terminator.operands)


def drop_operands(op: Operation, indices: Collection[int]) -> None:
    op.set_operands([value for index, value in enumerate(op.operands) if index not in indices])


def drop_results(branch: Operation, indices: Collection[int]) -> None:
    """Drop unused results of an op, and what each of its regions yields for them."""
    for region in branch.regions:
        drop_operands(region.entry.terminator, indices)
    branch.set_results([result for result in branch.results if result.index not in indices])
