"""The custom syntax of `arith`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects import arith
from tfx_opt.ir import I1, Attribute, AttributeLike, ElementsAttr, FloatAttr, IntegerAttr, Operation, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.text.actions import provide_syntax
from tfx_opt.text.printer import Printer, print_cast
from tfx_opt.text.reader import Reader

Flags = dict[str, AttributeLike]


def constant(reader: Reader, attributes: Attributes | None, value: Attribute) -> Operation:
    if not isinstance(value, IntegerAttr | FloatAttr | ElementsAttr):
        raise reader.custom_error("arith.constant", "expects an integer, float or elements attribute")
    return reader.build("arith.constant", (), [value.type], attributes, {"value": value})


def flags(reader: Reader, keyword: str, names: Sequence[str]) -> Flags:
    return {
        arith.FLAG_ATTRIBUTES[keyword]: arith.flags_attr(keyword, ("," if keyword == "fastmath" else ", ").join(names))
    }


def elementwise(
    reader: Reader, name: str, names: list[str], flags: Flags | None, attributes: Attributes | None, type: Type
) -> Operation:
    return reader.build(name, reader.uses(names, [type] * len(names)), [type], attributes, flags)


def comparison(
    reader: Reader,
    name: str,
    predicate: str,
    names: list[str],
    flags: Flags | None,
    attributes: Attributes | None,
    type: Type,
) -> Operation:
    if predicate not in arith.PREDICATES[name]:
        raise reader.custom_error(name, f"expected one of the predicates {', '.join(arith.PREDICATES[name])}")
    implied = {"predicate": arith.PREDICATES[name].index(predicate), **(flags or {})}
    return reader.build(name, reader.uses(names, [type, type]), [arith.boolean_like(type)], attributes, implied)


def select(reader: Reader, names: list[str], attributes: Attributes | None, types: Sequence[Type]) -> Operation:
    *condition, type = types
    return reader.build("arith.select", reader.uses(names, [*(condition or [I1]), type, type]), [type], attributes)


def _print_constant(printer: Printer, op: Operation) -> None:
    printer.write(f"arith.constant{printer.attributes(op, 'value')} ")
    printer.write(printer.show(op.attributes["value"]))


def _print_arithmetic(printer: Printer, op: Operation) -> None:
    predicate = f"{arith.PREDICATES[op.name][op.get_int('predicate') or 0]}, " if op.name in arith.PREDICATES else ""
    written = [
        str(op.attributes[name]).replace("#arith.", " ")
        for name, default in op.spec.filled_defaults.items()
        if op.attributes[name] is not default
    ]
    types = op.operand_types[-1:]
    if op.name == "arith.select" and op.operands[0].type is not I1:
        types.insert(0, op.operands[0].type)
    printer.write(f"{op.name} {predicate}{printer.values(op.operands)}{''.join(written)}")
    printer.write(f"{printer.attributes(op, *op.spec.attributes)} : {printer.show.join(types)}")


PRINTERS = {
    "arith.constant": _print_constant,
    **dict.fromkeys([*arith.ELEMENTWISE, *arith.PREDICATES, "arith.select"], _print_arithmetic),
    **dict.fromkeys(arith.CASTS, print_cast),
}


provide_syntax("arith", __name__)
