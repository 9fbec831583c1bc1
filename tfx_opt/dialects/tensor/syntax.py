"""The custom syntax of `tensor`."""

from __future__ import annotations

from tfx_opt.ir import Operation, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.types import INDEX
from tfx_opt.text.actions import provide_syntax
from tfx_opt.text.printer import Printer, print_cast
from tfx_opt.text.reader import Reader


def extract(
    reader: Reader, source: str, indices: list[str] | None, attributes: Attributes | None, type: Type
) -> Operation:
    operands = [reader.use(source, type), *[reader.use(index, INDEX) for index in indices or ()]]
    return reader.build("tensor.extract", operands, [type.element], attributes)


def _print_extract(printer: Printer, op: Operation) -> None:
    source, *indices = op.operands
    element = f"{printer.values([source])}[{printer.values(indices)}]"
    printer.write(f"tensor.extract {element}{printer.attributes(op)} : {printer.show(source.type)}")


PRINTERS = {"tensor.cast": print_cast, "tensor.extract": _print_extract}


provide_syntax("tensor", __name__)
