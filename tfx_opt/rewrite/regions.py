"""Region surgery: moving ops into and out of regions, and changing what a region returns."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from tfx_opt.dialects.tf_device import RETURN, Replicate
from tfx_opt.ir import (
    I32,
    UNKNOWN_LOC,
    ArrayAttr,
    AttributeLike,
    Block,
    Builder,
    DenseArrayAttr,
    DictAttr,
    IntegerAttr,
    Location,
    Operation,
    Region,
    StringAttr,
    Type,
    Value,
)
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES
from tfx_opt.ir.spec import OPERAND_SEGMENTS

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


# Replicates


def build_replicate(
    build: Builder,
    n: int,
    replicated: Sequence[tuple[Sequence[Value], Type]] = (),
    packed: Sequence[Value] = (),
    devices: Mapping[str, Sequence[str]] | None = None,
) -> Replicate:
    """A replicate that does nothing yet: put ops before its terminator, then call `add_results`.

    Each of `replicated` is the `n` operands of one block argument, and that argument's type.
    """
    body = Block([*[type for _, type in replicated], *[value.type for value in packed]], build.location)
    Builder(body, location=build.location).op(RETURN)
    operands = [value for values, _ in replicated for value in values]
    attributes: dict[str, AttributeLike] = {
        "n": IntegerAttr(n, I32),
        OPERAND_SEGMENTS: _sizes(len(operands), len(packed)),
    }
    if devices:
        attributes["devices"] = devices
    replicate = Replicate.create(
        "tf_device.replicate", [*operands, *packed], (), attributes, regions=[Region(body)], location=build.location
    )
    return build.insert(replicate)


def add_replicated_input(replicate: Replicate, values: Sequence[Value], type: Type) -> Value:
    """Give a replicate one more replicated argument, after the others and before the packed ones."""
    replicated, packed = replicate.operand_groups()
    body, position = replicate.body, replicate.replicated_count
    argument = body.add_argument(type, replicate.location)
    body.set_arguments([*body.arguments[:position], argument, *body.arguments[position:-1]])
    replicate.set_operands([*replicated, *values, *packed])
    replicate.set_attr(OPERAND_SEGMENTS, _sizes(len(replicated) + len(values), len(packed)))
    return argument


def replica_devices(replicate: Replicate) -> dict[str, list[str]]:
    """Each device alias of a replicate, with the device that it stands for in each replica."""
    aliases = (replicate.get_attr("devices", DictAttr) or DictAttr()).entries
    lists = [(alias, devices) for alias, devices in aliases if isinstance(devices, ArrayAttr)]
    return {alias: [name.value for name in devices if isinstance(name, StringAttr)] for alias, devices in lists}


def _sizes(*sizes: int) -> DenseArrayAttr:
    return DenseArrayAttr(I32, sizes)
