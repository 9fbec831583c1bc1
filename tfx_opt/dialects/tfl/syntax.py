"""The custom syntax of `tfl`: its attributes, its binary ops and `tfl.control_node`."""

from __future__ import annotations

import re

from tfx_opt.dialects.tfl.dialect import TFL
from tfx_opt.dialects.tfl.ops.attributes import CONTROL, ConstBytesAttr, SparsityAttr
from tfx_opt.dialects.tfl.ops.table import YIELD
from tfx_opt.ir import Attribute, Block, Location, Operation, Region, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import string_bytes
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.core import Tail, op_with_tail
from tfx_opt.text.syntax.elements import hex_bytes

_CONTROL_NODE = "tfl.control_node"
_BINARY = """
    add div floor_div greater greater_equal less less_equal logical_and logical_or mul not_equal pow
    squared_difference sub
"""
_BYTES = re.compile(r'<\s*const_bytes\s*:\s*("(?:[^"\\]|\\.)*+")\s*>')
_INTS = r"\[((?:-?[0-9]{1,10}(?:,-?[0-9]{1,10})*+)?)\]"
_LEVEL = r"(?:#tfl\.dimension_metadata)?(<[^<>]*+>)"
_SPARSITY = re.compile(rf"<traversal_order={_INTS},block_map={_INTS},dim_metadata=((?:{_LEVEL},?)*+)>")


def named_type(reader: Reader, name: str, body: str | None) -> Type:
    if name + (body or "") not in ("!tfl.control", "!tfl<control>"):
        raise reader.error(f"the 'tfl' dialect has no type '{name}{body or ''}'")
    return CONTROL


def named_attribute(reader: Reader, name: str, body: str | None, type: Type | None) -> Attribute:
    if name == "#tfl.sparsity_parameter":
        return _sparsity(reader, body or "")
    if name == "#tfl" and (written := _BYTES.fullmatch(body or "")):
        token = written[1]
        return ConstBytesAttr(hex_bytes(reader, token) if token.startswith('"0x') else string_bytes(reader, token))
    raise reader.error(f"the 'tfl' dialect has no attribute '{name}{body or ''}'")


def _sparsity(reader: Reader, body: str) -> Attribute:
    if not (parts := _SPARSITY.fullmatch("".join(body.split()))):
        raise reader.error("expected '<traversal_order = [...], block_map = [...], dim_metadata = <...>, ...>'")
    order, block_map = (tuple([int(number) for number in text.split(",") if number]) for text in (parts[1], parts[2]))
    levels = [
        reader.parse_fragment(f"#tfl.dimension_metadata{text}", "attribute") for text in re.findall(_LEVEL, parts[3])
    ]
    return SparsityAttr(order, block_map, tuple(levels))


def binary(reader: Reader, name: str, names: list[str], attributes: Attributes | None, type: Type) -> Operation:
    return reader.build(name, reader.uses(names, [type] * len(names)), [type], attributes)


def mixed_binary(reader: Reader, name: str, names: list[str] | None, own: Attribute | None, tail: Tail) -> Operation:
    return op_with_tail(reader, (reader.spec(name), names or []), tail.with_properties(own))


def control_node(reader: Reader, controls: list[str] | None, body: Region, attributes: Attributes | None) -> Operation:
    types = [*reader.single_block(_CONTROL_NODE, body).terminator.operand_types, CONTROL]
    operands = reader.uses(controls, [CONTROL] * len(controls or ()))
    return reader.build(_CONTROL_NODE, operands, types, attributes, regions=[body])


def controlling_node(reader: Reader, controls: list[str] | None, op: Operation, location: Location | None) -> Operation:
    body, end = Block(), reader.build(YIELD, op.results)
    body.append(op)
    body.append(end)
    node = control_node(reader, controls, Region(body), None)
    node.location = end.location = op.location = location or op.location
    return node


def _print_binary(printer: Printer, op: Operation) -> None:
    types = {*op.operand_types, *op.result_types}
    if len(types) == 1 and op.operands and len(op.results) == 1:
        printer.write(f"{op.name} {printer.values(op.operands)}{printer.attributes(op)} : {printer.show(*types)}")
    else:
        printer.write(f"{op.name}({printer.values(op.operands)}){printer.generic_tail(op)}")


def _print_control_node(printer: Printer, node: Operation) -> None:
    printer.write(f"{node.name}({printer.values(node.operands)}) " if node.operands else f"{node.name} ")
    op, end = node.body.first, node.body.terminator
    holds_one_op = op is not None and op.next is end and list(end.operands) == list(op.results)
    # The short form has room for one location only.
    if op and holds_one_op and not node.attributes and not end.attributes and node.location is op.location:
        printer.write("controls ")
        printer.generic(op)
    else:
        printer.region(node.regions[0])
        printer.write(printer.attributes(node))


hand_written(
    "tfl", __name__, {_CONTROL_NODE: _print_control_node} | dict.fromkeys(TFL.qualified(_BINARY), _print_binary)
)
