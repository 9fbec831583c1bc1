"""Region surgery: moving ops into and out of regions, and changing what a region returns."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from tfx_opt.dialects.tf.ops.tf_device import RETURN, Replicate
from tfx_opt.ir import (
    UNKNOWN_LOC,
    AttributeLike,
    Block,
    Builder,
    Location,
    Operation,
    Region,
    Value,
)
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES

LAUNCH, CLUSTER, PARALLEL_EXECUTE = "tf_device.launch", "tf_device.cluster", "tf_device.parallel_execute"


# What crosses the border of a group of ops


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


# Into a region


def region_of(
    ops: Iterable[Operation],
    returned: Iterable[Value] = (),
    location: Location = UNKNOWN_LOC,
    terminator: str = RETURN,
) -> Region:
    """Move `ops` into a new region that returns `returned`. No use changes."""
    body = Block()
    for op in list(ops):
        body.append(op)
    Builder(body, location=location).op(terminator, returned)
    return Region(body)


def wrap_ops(
    build: Builder,
    name: str,
    ops: Collection[Operation],
    attributes: Mapping[str, AttributeLike] = NO_ATTRIBUTES,
    results: Sequence[Value] | None = None,
    terminator: str = RETURN,
) -> Operation:
    """Build the op `name`, and move `ops` into its one region.

    It returns `results`, by default those that escape, and their users outside get its results instead.
    """
    results = escaping_results(ops) if results is None else results
    # Built first, because the builder's anchor may be one of the ops that move.
    wrapper = build.op(name, (), [value.type for value in results], attributes)
    wrapper.set_regions([region_of(ops, results, build.location, terminator)])
    for inner, outer in zip(results, wrapper.results):
        replace_uses_outside(inner, outer, wrapper)
    return wrapper


def wrap_in_launch(
    build: Builder, ops: Collection[Operation], device: str, results: Sequence[Value] | None = None
) -> Operation:
    """`wrap_ops` for a `tf_device.launch` on `device`."""
    return wrap_ops(build, LAUNCH, ops, {"device": device}, results)


def replace_uses_outside(old: Value, new: Value, op: Operation) -> None:
    old.replace_uses(new, lambda user: not op.contains(user))


def substitute(ops: Iterable[Operation], mapping: Mapping[Value, Value]) -> None:
    """Replace operands of `ops`, such as a `region.walk()`, as `mapping` says."""
    for op in ops:
        for index, operand in enumerate(op.operands):
            if operand in mapping:
                op.set_operand(index, mapping[operand])


# Out of a region


def inline_block(block: Block, before: Operation, arguments: Sequence[Value] = ()) -> list[Value]:
    """Move all but the block's terminator in front of `before`, and return what the terminator returns."""
    for argument, value in zip(block.arguments, arguments, strict=True):
        argument.replace_uses(value)
    for op in block.without_terminator():
        op.move_before(before)
    return list(block.terminator.operands)


def unwrap(op: Operation) -> None:
    """Replace a launch, a cluster or a parallel_execute with the ops inside it."""
    op.replace_with([value for region in op.regions for value in inline_block(region.entry, op)])


# Results


def add_results(op: Operation, *returned: Sequence[Value]) -> Sequence[Value]:
    """Make an op return more, and give its new results. Pass one list of values for each region.

    This suits a launch, a cluster, an IfRegion or a CaseRegion. A replicate gets `n` results for each value.
    """
    for region, values in zip(op.regions, returned, strict=True):
        region.entry.terminator.add_operands(values)
    count, copies = len(op.results), op.n if isinstance(op, Replicate) else 1
    op.set_results([*op.results, *[value.type for value in returned[0] for _ in range(copies)]])
    return op.results[count:]


def drop_results(op: Operation, indices: Collection[int]) -> None:
    """The reverse of `add_results`. `indices` count returned values, whose results must be unused."""
    dropped, copies = set(indices), op.n if isinstance(op, Replicate) else 1
    for region in op.regions:
        end = region.entry.terminator
        end.set_operands([value for index, value in enumerate(end.operands) if index not in dropped])
    op.set_results([result for result in op.results if result.index // copies not in dropped])


def results_by_region(parallel_execute: Operation) -> list[Sequence[Value]]:
    """The results of a `tf_device.parallel_execute`, split among the regions that return them."""
    groups, start = [], 0
    for region in parallel_execute.regions:
        count = len(region.entry.terminator.operands)
        groups.append(parallel_execute.results[start : start + count])
        start += count
    return groups


def build_parallel_execute(build: Builder, regions: Sequence[Region]) -> Operation:
    types = [type for region in regions for type in region.entry.terminator.operand_types]
    return build.op(PARALLEL_EXECUTE, (), types, regions=regions)
