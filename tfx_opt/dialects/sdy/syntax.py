"""The custom syntax of `sdy`, in which an attribute is written without the text that surrounds it elsewhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.sdy import SDY
from tfx_opt.ir import Attribute, FunctionType, Operation, Region
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.attributes import OpaqueAttr
from tfx_opt.ir.spec import OpSpec
from tfx_opt.text.assembly.elements import Element, Parsed, Values
from tfx_opt.text.hooks import DIRECTIVES, hand_written
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Argument, Reader

_MANUAL = "sdy.manual_computation"
_OF_MANUAL = ("in_shardings", "out_shardings", "manual_axes")
_SURROUNDINGS = {
    "mesh": ("#sdy.mesh", ""),
    "sharding": ("#sdy.sharding", ""),
    "in_shardings": ("#sdy.sharding_per_value<", ">"),
    "out_shardings": ("#sdy.sharding_per_value<", ">"),
    "manual_axes": ("#sdy<manual_axes", ">"),
}
_OPENING_BRACKETS = {"mesh": "<", "sharding": "<", "in_shardings": "[", "out_shardings": "[", "manual_axes": "{"}


def _in_full(name: str, text: str) -> Attribute:
    return OpaqueAttr(text.join(_SURROUNDINGS[name]))


def _in_short(op: Operation, name: str) -> str:
    """Empty for an attribute that is not of the usual form."""
    text, (start, end) = str(op.attributes[name]), _SURROUNDINGS[name]
    is_usual = text.startswith(start + _OPENING_BRACKETS[name]) and text.endswith(">")
    return text.removeprefix(start).removesuffix(end) if is_usual else ""


@DIRECTIVES("ShardyBody")
class ShortAttribute(Element):
    rule = "opaque_body"

    def __init__(self, spec: OpSpec, name: str) -> None:
        self.name = name
        self.attributes = [name]

    def read(self, reader: Reader, parsed: Parsed, child: str) -> None:
        parsed.attributes[self.name] = _in_full(self.name, child)

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        return bool(_in_short(op, self.name))

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return _in_short(op, self.name)


SDY.syntax("mesh", "symbol($sym_name) `=` custom<ShardyBody>($mesh) attr-dict")
SDY.syntax(
    "sharding_constraint reshard",
    "$input custom<ShardyBody>($sharding) attr-dict `:` type($result)",
    types={"input": "result"},
)
SDY.syntax("sharding_group", "$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)")
SDY.syntax("return", "attr-dict ($values^ `:` type($values))?")


def manual_head(
    reader: Reader, names: list[str] | None, ins: str, outs: str, axes: str, arguments: Sequence[Argument]
) -> Sequence[Any]:
    reader.entry_arguments = arguments
    return names, {name: _in_full(name, text) for name, text in zip(_OF_MANUAL, (ins, outs, axes))}


def manual(
    reader: Reader, head: Sequence[Any], body: Region, attributes: Attributes | None, type: FunctionType
) -> Operation:
    names, own = head
    return reader.build(_MANUAL, reader.uses(names, type.inputs), type.results, attributes, own, [body])


def _print_manual(printer: Printer, op: Operation) -> None:
    if not all(_in_short(op, name) for name in _OF_MANUAL):
        printer.generic(op)
        return
    own = " ".join([f"{name}={_in_short(op, name)}" for name in _OF_MANUAL])
    arguments = ", ".join(map(printer.argument, op.body.arguments))
    printer.write(f"{_MANUAL}({printer.values(op.operands)}) {own} ({arguments}) ")
    printer.region(op.regions[0])
    printer.write(f"{printer.attributes(op, *_OF_MANUAL)} : {printer.signature(op)}")


hand_written("sdy", __name__, {_MANUAL: _print_manual})
