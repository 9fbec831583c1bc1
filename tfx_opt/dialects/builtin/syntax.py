"""The custom syntax of `builtin`."""

from __future__ import annotations

from tfx_opt.ir import Operation, Region, SymbolRefAttr
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import symbol_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader


def module(reader: Reader, symbol: str | None, attributes: Attributes | None, body: Region) -> Operation:
    reader.single_block("builtin.module", body)
    implied = {"sym_name": symbol_value(reader, symbol)} if symbol else None
    return reader.build("builtin.module", (), (), attributes, implied, [body])


def _print_module(printer: Printer, op: Operation) -> None:
    name = op.get_str("sym_name")
    symbol = "" if name is None else f" {SymbolRefAttr(name)}"
    printer.write(f"{printer.name_of(op)}{symbol}{printer.attributes(op, 'sym_name', keyword=True)} ")
    printer.region(op.regions[0])


hand_written("builtin", __name__, {"builtin.module": _print_module})
