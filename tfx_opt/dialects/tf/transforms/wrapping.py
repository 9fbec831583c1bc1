"""Wrapping ops in a launch, a cluster or a parallel_execute, and changing what such a region returns."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from tfx_opt.dialects.tf.ops.tf_device import RETURN, Replicate
from tfx_opt.ir import UNKNOWN_LOC, AttributeLike, Block, Builder, Location, Operation, Region, Value
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES
from tfx_opt.rewrite.regions import escaping_results, inline_block, replace_uses_outside

LAUNCH, CLUSTER, PARALLEL_EXECUTE = "tf_device.launch", "tf_device.cluster", "tf_device.parallel_execute"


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
