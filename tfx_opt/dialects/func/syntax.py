"""The custom syntax of `func`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfx_opt.dialects.func import FunctionLike
from tfx_opt.ir import Attribute, AttributeLike, FunctionType, Location, Operation, Region, SymbolRefAttr, Type, Value
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES, Attributes
from tfx_opt.ir.attributes import spell_entries
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import symbol_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Argument, Reader

RETURN_FORMAT = "attr-dict (operands^ `:` type(operands))?"

Parameter = tuple[Argument, Attributes | None]
Result = tuple[Type, Attributes | None]


class Header(NamedTuple):
    function: Operation
    arguments: Sequence[Argument]


def parameter(
    reader: Reader, name: str | None, type: Type, attributes: Attributes | None, location: Location | None
) -> Parameter:
    return Argument(name or "", type, location or reader.here()), attributes


def single_result(reader: Reader, type: Type) -> Sequence[Result]:
    return [(type, None)]


def header(
    reader: Reader,
    op_name: str,
    visibility: str | None,
    symbol: str,
    parameters: Sequence[Parameter],
    results: Sequence[Result] | None,
    attributes: Attributes | None,
) -> Header:
    arguments, results = [argument for argument, _ in parameters], results or ()
    if len({bool(argument.name) for argument in arguments}) > 1:
        raise reader.custom_error(op_name, "expected a name for every argument, or for none")
    signature = FunctionType(tuple([argument.type for argument in arguments]), tuple([type for type, _ in results]))
    implied: dict[str, AttributeLike] = {"sym_name": symbol_value(reader, symbol), "function_type": signature}
    if visibility:
        implied["sym_visibility"] = visibility
    for name, pairs in (("arg_attrs", parameters), ("res_attrs", results)):
        if any(written for _, written in pairs):
            implied[name] = [written or NO_ATTRIBUTES for _, written in pairs]
    return Header(reader.build(op_name, (), (), attributes, implied, [Region()]), arguments)


def head(reader: Reader, header: Header) -> Operation:
    reader.entry_arguments = [argument for argument in header.arguments if argument.name]
    return header.function


def definition(reader: Reader, function: Operation, body: Region) -> Operation:
    if not body.blocks:
        raise reader.custom_error(function.name, "expected non-empty function body")
    function.set_regions([body])
    return function


def declaration(reader: Reader, header: Header) -> Operation:
    return header.function


def returning(reader: Reader, name: str, attributes: Attributes | None, operands: Sequence[Value] | None) -> Operation:
    """Every file has one, and a declared format would cost a small run a twentieth of its time."""
    return reader.build("func.return", operands or (), (), attributes)


def constant(reader: Reader, attributes: Attributes | None, symbol: str, type: Type) -> Operation:
    return reader.build("func.constant", (), [type], attributes, {"value": SymbolRefAttr(symbol_value(reader, symbol))})


def print_function(printer: Printer, function: FunctionLike) -> None:
    def entries(attributes: Mapping[str, Attribute]) -> str:
        return f" {spell_entries(attributes.items(), printer.show)}" if attributes else ""

    signature, show = function.type, printer.show
    if function.is_declaration:
        parameters = [show(type) + entries(attrs) for type, attrs in zip(signature.inputs, function.argument_attrs())]
    else:
        parameters = [
            printer.argument(arg, entries(attrs)) for arg, attrs in zip(function.arguments, function.argument_attrs())
        ]
    results = ", ".join(
        [show(type) + entries(attrs) for type, attrs in zip(signature.results, function.result_attrs())]
    )
    if len(signature.results) > 1 or any(function.result_attrs()) or results.startswith("("):
        results = f"({results})"
    visibility = function.get_str("sym_visibility")
    printer.write(
        f"{function.name} {f'{visibility} ' if visibility else ''}{SymbolRefAttr(function.symbol)}"
        f"({', '.join(parameters)}){f' -> {results}' if results else ''}"
    )
    implied = ("sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs")
    printer.write(printer.attributes(function, *implied, keyword=True))
    if not function.is_declaration:
        printer.write(" ")
        printer.region(function.regions[0])


def _print_return(printer: Printer, op: Operation) -> None:
    printer.write(f"{printer.name_of(op)}{printer.attributes(op)}{printer.typed_values(op.operands)}")


def _print_constant(printer: Printer, op: Operation) -> None:
    value = f"{op.attributes['value']} : {printer.show(op.result.type)}"
    printer.write(f"{printer.name_of(op)}{printer.attributes(op, 'value')} {value}")


_PRINTERS = {"func.func": print_function, "func.return": _print_return, "func.constant": _print_constant}
hand_written("func", __name__, _PRINTERS)
