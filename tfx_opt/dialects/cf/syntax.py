"""The custom syntax of `cf`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.cf import CF, case_values, successor_operands
from tfx_opt.ir import (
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
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import scalar_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader

Destination = tuple[Block, list[Value]]


def destination(reader: Reader, block: Block, operands: list[Value] | None) -> Destination:
    return block, operands or []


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
    destinations = [default, *[target for _, target in cases]]
    op.set_successors([block for block, _ in destinations])
    op.add_operands([value for _, operands in destinations for value in operands])
    return op


def _destinations(printer: Printer, op: Operation) -> list[str]:
    return [
        printer.block_name(block) + (f"({printer.typed_values(operands)[1:]})" if operands else "")
        for block, operands in zip(op.successors, successor_operands(op))
    ]


def _print_switch(printer: Printer, op: Operation) -> None:
    labels = ["default", *case_values(op)]
    cases = [f"{printer.indent}  {label}: {target}" for label, target in zip(labels, _destinations(printer, op))]
    printer.write(f"cf.switch{printer.typed_values(op.operands[:1])}, [\n" + ",\n".join(cases))
    printer.write(f"\n{printer.indent}]{printer.attributes(op, *op.spec.attributes)}")


def _target(name: str) -> str:
    return f"${name} (`(` ${name}Operands^ `:` type(${name}Operands) `)`)?"


hand_written("cf", __name__, {"cf.switch": _print_switch})
CF.syntax("assert", "$arg `,` $msg attr-dict")
CF.syntax("br", f"{_target('dest')} attr-dict")
CF.syntax("cond_br", f"$condition `,` {_target('trueDest')} `,` {_target('falseDest')} attr-dict")
