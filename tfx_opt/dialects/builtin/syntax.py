"""The custom syntax of `builtin`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import Operation, Region, SymbolRefAttr, Type, Value
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.text.actions import provide_syntax
from tfx_opt.text.literals import symbol_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader


def module(reader: Reader, symbol: str | None, attributes: Attributes | None, body: Region) -> Operation:
    reader.single_block("builtin.module", body)
    implied = {"sym_name": symbol_value(reader, symbol)} if symbol else None
    return reader.build("builtin.module", (), (), attributes, implied, [body])


def cast(reader: Reader, inputs: list[Value] | None, types: Sequence[Type], attributes: Attributes | None) -> Operation:
    return reader.build("builtin.unrealized_conversion_cast", inputs or (), types, attributes)


def _print_module(printer: Printer, op: Operation) -> None:
    name = op.get_str("sym_name")
    symbol = "" if name is None else f" {SymbolRefAttr(name)}"
    printer.write(f"{printer.name_of(op)}{symbol}{printer.attributes(op, 'sym_name', keyword=True)} ")
    printer.region(op.regions[0])


def _print_cast(printer: Printer, op: Operation) -> None:
    types = printer.show.join(op.result_types)
    printer.write(f"{printer.name_of(op)}{printer.typed_values(op.operands)} to {types}{printer.attributes(op)}")


PRINTERS = {"builtin.module": _print_module, "builtin.unrealized_conversion_cast": _print_cast}


provide_syntax("builtin", __name__)
