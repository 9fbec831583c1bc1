"""Checks an op against what its spec declares: counts, attributes, types and regions."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir.operation import Operation
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, SIZED_OPERANDS, SIZED_RESULTS, Port
from tfx_opt.ir.value import Value


def check_signature(op: Operation) -> None:
    """The checks that depend only on the op's name, attributes and types."""
    spec = op.spec
    _check_count(op, "result", len(op.results), spec.results)
    if SIZED_RESULTS in spec.traits:
        _check_segments(op, "result", RESULT_SEGMENTS, len(op.results), spec.results)
    check_operands_and_attributes(op)
    check_types(op, "result", spec.results, op.result_groups())


def check_operands_and_attributes(op: Operation) -> None:
    spec = op.spec
    _check_count(op, "operand", len(op.operands), spec.operands)
    if SIZED_OPERANDS in spec.traits:
        _check_segments(op, "operand", OPERAND_SEGMENTS, len(op.operands), spec.operands)
    if missing := [name for name, each in spec.attributes.items() if not each.optional and name not in op.attributes]:
        raise op.error(f"requires attribute '{min(missing)}'")
    for name, declared in spec.attributes.items():
        if name in op.attributes and not declared.constraint.accepts(op.attributes[name]):
            raise op.error(f"attribute '{name}' failed to satisfy constraint: {declared.constraint.description}")
    check_types(op, "operand", spec.operands, op.operand_groups())


def check_regions_and_successors(op: Operation) -> None:
    spec = op.spec
    declared = spec.regions
    if declared and declared[-1].variadic:
        declared = [*declared[:-1], *[declared[-1]] * (len(op.regions) - len(declared) + 1)]
    if len(op.regions) != len(declared):
        raise op.error(_requires(len(declared), "region", len(op.regions)))
    for region in op.regions:
        if len(region.blocks) != 1 and declared[index := op.regions.index(region)].single_block:
            raise op.error(
                f"region #{index} ('{declared[index].name}') failed to verify constraint: region with 1 blocks"
            )
    if spec.successors is not None and len(op.successors) != spec.successors:
        raise op.error(f"requires {spec.successors} successors but found {len(op.successors)}")


def _requires(expected: int, noun: str, found: int) -> str:
    if expected == 0:
        return f"requires zero {noun}s"
    if expected == 1:
        return "requires a single operand" if noun == "operand" else f"requires one {noun}"
    return f"expected {expected} {noun}s, but found {found}"


def _check_count(op: Operation, noun: str, count: int, ports: Sequence[Port]) -> None:
    fixed = sum([not port.variadic for port in ports])
    if fixed == len(ports) and count != fixed:
        raise op.error(_requires(fixed, noun, count))
    if count < fixed:
        raise op.error(f"expected {fixed} or more {noun}s, but found {count}")


def _check_segments(op: Operation, noun: str, name: str, count: int, ports: Sequence[Port]) -> None:
    sizes = op.get_ints(name) or [0] * len(ports)
    if len(sizes) != len(ports):
        raise op.error(
            f"'{name}' attribute for specifying {noun} segments must have {len(ports)} elements, but got {len(sizes)}"
        )
    if min(sizes) < 0:
        raise op.error(f"'{name}' attribute cannot have negative elements")
    if sum(sizes) != count:
        raise op.error(
            f"{noun} count ({count}) does not match with the total size ({sum(sizes)}) specified in attribute '{name}'"
        )
    for port, size in zip(ports, sizes):
        if size != 1 and not port.variadic:
            raise op.error(f"{noun} '{port.name}' requires 1 element, but found {size}")


def check_types(op: Operation, noun: str, ports: Sequence[Port], groups: Sequence[Sequence[Value]]) -> None:
    index = 0
    for port, values in zip(ports, groups):
        for value in values:
            if not port.constraint.accepts(value.type):
                expected = ("variadic of " if port.variadic else "") + port.constraint.description
                raise op.error(f"{noun} #{index} must be {expected}, but got '{value.type}'")
            index += 1
