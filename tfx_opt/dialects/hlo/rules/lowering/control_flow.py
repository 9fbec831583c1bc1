"""Loops and branches, in their forms with regions. A region moves as it is, and its ops are lowered in their turn."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.rules.building import compare, hlo, lowers, require, reshape, scalar, size_value, sizes_of
from tfx_opt.dialects.hlo.rules.building.conversion import retyped
from tfx_opt.ir import I1, Operation, Region, Type, Value
from tfx_opt.ir.elements import is_numeric


def _require_fit(regions: Sequence[Region]) -> None:
    for region in regions:
        values = [*region.entry.arguments, *region.entry.terminator.operands]
        require(all(value.type.shape is not None for value in values), "it passes on a value of unknown rank")
        require(all(is_numeric(value.type.element) for value in values), "it passes on what is no tensor of numbers")


@lowers("tf.WhileRegion")
def loop(*initial: Value, node: Operation, regions: Sequence[Region]) -> list[Value]:
    _require_fit(regions)
    condition, body = (region.entry for region in regions)
    forwarded = list(condition.terminator.operands[1:])
    require(forwarded in ([], list(condition.arguments)), "its condition changes what the body takes")
    types = [argument.type for argument in body.arguments]
    return hlo.results("while", *map(retyped, initial, types), regions=list(regions), types=types)


@lowers("tf.IfRegion", "tf.CaseRegion")
def branch(choice: Value, *, node: Operation, regions: Sequence[Region], result_types: list[Type]) -> list[Value]:
    _require_fit(regions)
    require(all(type.shape is not None for type in result_types), "its branches give values of different ranks")
    name = "if" if node.name == "tf.IfRegion" else "case"
    return hlo.results(name, reshape(choice, ()), regions=list(regions), types=result_types)


@lowers("tf.Yield")
def leave_region(*values: Value, node: Operation) -> list[Value]:
    owner = node.parent
    require(owner and owner.spec.dialect == "stablehlo", "the op around it is not lowered")
    assert owner is not None
    if owner.name == "stablehlo.while" and node.block is owner.regions[0].entry:
        return hlo.results("return", reshape(values[0], ()), types=())
    return hlo.results("return", *map(retyped, values, owner.result_types), types=())


@lowers("tf.ToBool")
def truth(x: Value) -> Value:
    """A scalar is true unless it is zero, and any other tensor unless it is empty."""
    if not (sizes := sizes_of(x)):
        return x if x.type.element is I1 else compare("NE", x, 0)
    count = sizes[0]
    for size in sizes[1:]:
        count *= size
    return scalar(bool(count), I1) if isinstance(count, int) else compare("NE", size_value(count), 0)


@lowers("tf.Assert", "tf.NoOp", any_operand=True)
def nothing(*operands: Value, node: Operation) -> list[Value]:
    """A compiled program cannot raise an error."""
    return []
