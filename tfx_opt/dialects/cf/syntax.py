"""The custom syntax of `cf`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.cf import case_values, successor_operands
from tfx_opt.ir import (
    I1,
    I32,
    AttributeLike,
    Block,
    DenseArrayAttr,
    DenseElementsAttr,
    IntegerType,
    Operation,
    Type,
    Value,
)
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.ir.types import VectorType
from tfx_opt.text.actions import provide_syntax
from tfx_opt.text.literals import scalar_value, string_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader

Destination = tuple[Block, list[Value]]


def destination(reader: Reader, block: Block, operands: list[Value] | None) -> Destination:
    return block, operands or []


def _with_destinations(op: Operation, *destinations: Destination) -> Operation:
    op.set_successors([block for block, _ in destinations])
    op.add_operands([value for _, operands in destinations for value in operands])
    return op


def branch(reader: Reader, target: Destination, attributes: Attributes | None) -> Operation:
    return _with_destinations(reader.build("cf.br", (), (), attributes), target)


def conditional_branch(
    reader: Reader, condition: str, yes: Destination, no: Destination, attributes: Attributes | None
) -> Operation:
    implied = {OPERAND_SEGMENTS: DenseArrayAttr(I32, (1, len(yes[1]), len(no[1])))}
    return _with_destinations(reader.build("cf.cond_br", [reader.use(condition, I1)], (), attributes, implied), yes, no)


def switch(
    reader: Reader,
    flag: str,
    type: Type,
    default: Destination,
    cases: Sequence[tuple[str, Destination]],
    attributes: Attributes | None,
) -> Operation:
    if not isinstance(type, IntegerType):
        raise reader.custom_error("cf.switch", f"expects an integer flag, but got '{type}'")
    sizes = tuple([len(operands) for _, (_, operands) in cases])
    implied: dict[str, AttributeLike] = {
        "case_operand_segments": DenseArrayAttr(I32, sizes),
        OPERAND_SEGMENTS: DenseArrayAttr(I32, (1, len(default[1]), sum(sizes))),
    }
    if cases:
        values = [scalar_value(reader, token, type) for token, _ in cases]
        implied["case_values"] = DenseElementsAttr.of(VectorType((len(cases),), type), values)
    op = reader.build("cf.switch", [reader.use(flag, type)], (), attributes, implied)
    return _with_destinations(op, default, *[target for _, target in cases])


def assertion(reader: Reader, condition: str, message: str, attributes: Attributes | None) -> Operation:
    return reader.build(
        "cf.assert", [reader.use(condition, I1)], (), attributes, {"msg": string_value(reader, message)}
    )


def _destinations(printer: Printer, op: Operation) -> list[str]:
    return [
        printer.block_name(block) + (f"({printer.typed_values(operands)[1:]})" if operands else "")
        for block, operands in zip(op.successors, successor_operands(op))
    ]


def _print_branch(printer: Printer, op: Operation) -> None:
    condition = [printer.values(op.operands[:1])] if op.name == "cf.cond_br" else []
    printer.write(
        f"{op.name} {', '.join(condition + _destinations(printer, op))}{printer.attributes(op, OPERAND_SEGMENTS)}"
    )


def _print_switch(printer: Printer, op: Operation) -> None:
    labels = ["default", *case_values(op)]
    cases = [f"{printer.indent}  {label}: {target}" for label, target in zip(labels, _destinations(printer, op))]
    printer.write(f"cf.switch{printer.typed_values(op.operands[:1])}, [\n" + ",\n".join(cases))
    printer.write(f"\n{printer.indent}]{printer.attributes(op, *op.spec.attributes)}")


def _print_assertion(printer: Printer, op: Operation) -> None:
    printer.write(f"cf.assert {printer.values(op.operands)}, {op.attributes['msg']}{printer.attributes(op, 'msg')}")


PRINTERS = {
    "cf.br": _print_branch,
    "cf.cond_br": _print_branch,
    "cf.switch": _print_switch,
    "cf.assert": _print_assertion,
}


provide_syntax("cf", __name__)
