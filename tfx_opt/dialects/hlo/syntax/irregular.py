"""What no format can declare: tokens, constants and `reduce`. The rules are in grammar/hlo.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.hlo.dialect import in_both
from tfx_opt.dialects.hlo.ops.types import TOKENS
from tfx_opt.dialects.hlo.ops.values import attribute_for, value_of
from tfx_opt.ir import I64, Attribute, Block, ElementsAttr, FunctionType, Operation, Region, TensorType, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.spec import COMMUTATIVE, OpSpec
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import scalar_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Argument, Reader
from tfx_opt.text.syntax.core import Tail, op_with_tail

Reduction = tuple[Sequence[str], Attributes | None, FunctionType]
"""The dimensions, the other attributes and the type."""


def named_type(reader: Reader, name: str, body: str | None) -> Type | None:
    """Any other type is kept as text."""
    dialect = name[1:].partition(".")[0]
    return TOKENS[dialect] if name + (body or "") in (f"!{dialect}.token", f"!{dialect}<token>") else None


def constant(reader: Reader, name: str, attributes: Attributes | None, value: Attribute) -> Operation:
    if not isinstance(value, ElementsAttr):
        raise reader.custom_error(name, "expects an elements attribute")
    return reader.build(name, (), [value.type], attributes, {"value": value})


def retyped_constant(reader: Reader, name: str, own: Attribute | None, tail: Tail) -> Operation:
    return op_with_tail(reader, (reader.spec(name), []), tail.with_properties(own))


def _print_constant(printer: Printer, op: Operation) -> None:
    value = op.get_attr("value", ElementsAttr)
    if value is not None and value.type is op.result.type:
        printer.write(f"{op.name}{printer.attributes(op, 'value')} {printer.show(value)}")
    else:
        printer.write(f"{op.name}(){printer.generic_tail(op)}")


def _reduce_without_body(reader: Reader, head: Sequence[Any], reduction: Reduction) -> Operation:
    (name, *pairs), (axes, attributes, type) = head, reduction
    operands = reader.uses([pair[side] for side in (0, 1) for pair in pairs], type.inputs)
    dimensions = attribute_for(name, "dimensions", [scalar_value(reader, axis, I64) for axis in axes])
    return reader.build(name, operands, type.results, attributes, {"dimensions": dimensions})


def compact_reduce(reader: Reader, head: Sequence[Any], applied: str, reduction: Reduction) -> Operation:
    op = _reduce_without_body(reader, head, reduction)
    if len(op.operands) != 2 or not _can_be_applied(reader.spec(applied), op):
        raise reader.custom_error(op.name, "can apply only a commutative binary op of its dialect, and to one input")
    scalar = TensorType((), op.operands[0].type.element)
    body = Block([scalar, scalar], op.location)
    body.append(inner := reader.build(applied, body.arguments, [scalar]))
    body.append(reader.build(f"{op.spec.dialect}.return", inner.results))
    op.set_regions([Region(body)])
    return op


def reducer_head(reader: Reader, head: Sequence[Any], reduction: Reduction, *pairs: Sequence[Argument]) -> Operation:
    reader.entry_arguments = [pair[side] for side in (0, 1) for pair in pairs]
    return _reduce_without_body(reader, head, reduction)


def reduce(reader: Reader, op: Operation, body: Region) -> Operation:
    op.set_regions([body])
    return op


def _can_be_applied(inner: OpSpec, op: Operation) -> bool:
    return inner.dialect == op.spec.dialect and COMMUTATIVE in inner.traits


def _applied_op(op: Operation) -> Operation | None:
    """The op that is all of the body, if `compact_reduce` would build that body again."""
    inner, end = op.body.first, op.body.terminator
    if inner is None or inner.next is not end or not _can_be_applied(inner.spec, op) or len(op.operands) != 2:
        return None
    scalar = TensorType((), op.operands[0].type.element)
    is_chained = list(inner.operands) == list(op.body.arguments) and list(end.operands) == list(inner.results)
    is_plain = {*inner.operand_types, *inner.result_types} == {scalar} and not inner.attributes and not end.attributes
    return inner if is_chained and is_plain else None


def _print_reduce(printer: Printer, op: Operation) -> None:
    name, count = printer.name_of_value, len(op.operands) // 2
    pairs = [f"({name(input)} init: {name(start)})" for input, start in zip(op.operands, op.operands[count:])]
    inner = _applied_op(op)
    printer.write(
        f"{op.name}{', '.join(pairs)}{f' applies {inner.name}' if inner else ''}"
        f" across dimensions = {list(value_of(op, 'dimensions'))}"
        f"{printer.attributes(op, 'dimensions')} : {printer.signature(op)}"
    )
    if inner is None:
        arguments = list(map(printer.argument, op.body.arguments))
        pairs = [f"({left}, {right}) " for left, right in zip(arguments, arguments[count:])]
        printer.write(f"\n{printer.indent} reducer{''.join(pairs)} ")
        printer.region(op.regions[0])


hand_written(
    "hlo",
    __name__,
    dict.fromkeys(in_both("constant"), _print_constant) | dict.fromkeys(in_both("reduce"), _print_reduce),
)
for _dialect in TOKENS:
    hand_written(_dialect, __name__)
