"""The custom syntax of `ml_program`. That of its functions is that of `func`."""

from __future__ import annotations

from tfx_opt.dialects.func.syntax import RETURN_FORMAT, print_function
from tfx_opt.dialects.ml_program import GLOBAL, ML_PROGRAM, Global
from tfx_opt.ir import UNIT, Attribute, AttributeLike, Operation, SymbolRefAttr, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.symbols import visibility
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import symbol_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader


def declare_global(
    reader: Reader,
    visibility: str,
    mutable: str | None,
    symbol: str,
    value: Attribute | None,
    type: Type,
    attributes: Attributes | None,
) -> Operation:
    implied: dict[str, AttributeLike] = {"sym_name": symbol_value(reader, symbol), "type": type}
    implied["sym_visibility"] = visibility
    if mutable:
        implied["is_mutable"] = UNIT
    if value is not None:
        implied["value"] = value
    return reader.build(GLOBAL, (), (), attributes, implied)


def _print_global(printer: Printer, op: Global) -> None:
    assert op.type is not None
    value = f"({printer.show(op.attributes['value'])})" if "value" in op.attributes else ""
    head = f"{GLOBAL} {visibility(op)}{' mutable' if op.is_mutable else ''} {SymbolRefAttr(op.symbol)}"
    printer.write(f"{head}{value} : {printer.show(op.type)}{printer.attributes(op, *op.spec.attributes)}")


ML_PROGRAM.syntax("return", RETURN_FORMAT)
ML_PROGRAM.syntax("global_load global_load_const", "$global `:` type($result) attr-dict")
ML_PROGRAM.syntax("global_store", "$global `=` $value `:` type($value) attr-dict")
hand_written("ml_program", __name__, {"ml_program.func": print_function, GLOBAL: _print_global})
