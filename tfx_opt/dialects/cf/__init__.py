"""Branches between blocks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

from tfx_opt.ir import I32, DenseArrayAttr, DenseElementsAttr, IntegerType, Operation, Value
from tfx_opt.ir.constraints import BOOL_TYPE, SEGMENT_SIZES_ATTR, STRING_ATTR
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Destination, Jump
from tfx_opt.ir.spec import (
    OPERAND_SEGMENTS,
    PURE,
    SIZED_OPERANDS,
    TERMINATOR,
    AttrConstraint,
    AttrSpec,
    Port,
    TypeConstraint,
)


def successor_operands(branch: Operation) -> list[Sequence[Value]]:
    """What a `cf` branch passes to each of its successors."""
    groups = branch.operand_groups()
    if branch.name != "cf.switch":
        return groups[-len(branch.successors) :]
    bounds = accumulate(branch.get_ints("case_operand_segments") or (), initial=0)
    return [groups[1], *[groups[2][start:end] for start, end in pairwise(bounds)]]


def case_values(switch: Operation) -> list[int]:
    values = switch.get_attr("case_values", DenseElementsAttr)
    return values.ints() if values else []


def destinations_of(branch: Operation) -> list[Destination]:
    return list(zip(branch.successors, successor_operands(branch)))


def set_destinations(branch: Operation, destinations: Sequence[Destination]) -> None:
    """Set where a `cf` branch goes, and what it passes to each place."""
    selector = [] if branch.name == "cf.br" else [branch.operands[0]]
    sizes = [len(values) for _, values in destinations]
    branch.set_operands([*selector, *[value for _, values in destinations for value in values]])
    branch.set_successors([block for block, _ in destinations])
    if branch.name == "cf.switch":
        branch.set_attr("case_operand_segments", DenseArrayAttr(I32, tuple(sizes[1:])))
    if selector:
        branch.set_attr(OPERAND_SEGMENTS, DenseArrayAttr(I32, (1, sizes[0], sum(sizes[1:]))))


class _Jump(Jump):
    @property
    def selector(self) -> Value | None:
        return None if self.op.name == "cf.br" else self.op.operands[0]

    def choice(self, selector: int) -> int:
        if self.op.name == "cf.cond_br":
            return 0 if selector else 1
        cases = case_values(self.op)
        return cases.index(selector) + 1 if selector in cases else 0

    @property
    def destinations(self) -> list[Destination]:
        return destinations_of(self.op)

    def set_destinations(self, destinations: Sequence[Destination]) -> None:
        set_destinations(self.op, destinations)


def _verify_branch(branch: Operation) -> None:
    for index, (target, operands) in enumerate(zip(branch.successors, successor_operands(branch))):
        if len(operands) != len(target.arguments):
            raise branch.plain_error(
                f"branch has {len(operands)} operands for successor #{index}, "
                f"but target block has {len(target.arguments)}"
            )
        for operand, argument in zip(operands, target.arguments):
            if operand.type is not argument.type:
                raise branch.plain_error(f"type mismatch for bb argument #{argument.index} of successor #{index}")


def _verify_switch(switch: Operation) -> None:
    values = switch.get_attr("case_values", DenseElementsAttr)
    sizes = switch.get_ints("case_operand_segments") or []
    if not (values.size if values else 0) == len(sizes) == len(switch.successors) - 1:
        raise switch.error("number of case values should match number of case destinations")
    if sum(sizes) != len(switch.operands_named("caseOperands")):
        raise switch.error("'case_operand_segments' does not add up to the number of case operands")
    if values and values.type.element is not switch.operands[0].type:
        raise switch.error(f"'flag' type ('{switch.operands[0].type}') should match case value type")
    _verify_branch(switch)


_SEGMENTS = AttrSpec(OPERAND_SEGMENTS, SEGMENT_SIZES_ATTR)
_INTEGER = TypeConstraint("integer", lambda type: isinstance(type, IntegerType))
_INTEGERS_ATTR = AttrConstraint(
    "integer elements attribute",
    lambda value: isinstance(value, DenseElementsAttr) and _INTEGER.accepts(value.type.element),
)

CF = Dialect("cf", inlinable=True, evaluates=False)
CF.op("assert", operands=[Port("arg", BOOL_TYPE)], attributes=[AttrSpec("msg", STRING_ATTR)])
CF.op(
    "br",
    operands=[Port("destOperands", variadic=True)],
    successors="dest",
    traits=[PURE, TERMINATOR],
    verify=_verify_branch,
)
CF.op(
    "cond_br",
    operands=[
        Port("condition", BOOL_TYPE),
        Port("trueDestOperands", variadic=True),
        Port("falseDestOperands", variadic=True),
    ],
    attributes=[_SEGMENTS],
    successors="trueDest falseDest",
    traits=[PURE, TERMINATOR, SIZED_OPERANDS],
    verify=_verify_branch,
)
CF.op(
    "switch",
    operands=[Port("flag", _INTEGER), Port("defaultOperands", variadic=True), Port("caseOperands", variadic=True)],
    attributes=[
        AttrSpec("case_values", _INTEGERS_ATTR, optional=True),
        AttrSpec("case_operand_segments", SEGMENT_SIZES_ATTR),
        _SEGMENTS,
    ],
    successors=None,
    traits=[PURE, TERMINATOR, SIZED_OPERANDS],
    verify=_verify_switch,
)
CF.implement("br cond_br switch", _Jump())
