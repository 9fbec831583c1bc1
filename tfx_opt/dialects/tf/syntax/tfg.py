"""The custom syntax of `tfg`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import FunctionLike
from tfx_opt.dialects.func import syntax as func
from tfx_opt.dialects.tf.ops import tfg
from tfx_opt.dialects.tf.ops.tf_type import CONTROL_TOKEN, OPAQUE_TENSOR
from tfx_opt.ir import (
    UNIT,
    Attribute,
    AttributeLike,
    Block,
    DictAttr,
    FunctionType,
    IntegerAttr,
    IntegerType,
    Location,
    Operation,
    Region,
    SymbolRefAttr,
    Type,
    Value,
)
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES, Attributes
from tfx_opt.ir.attributes import spell_entries
from tfx_opt.ir.spelling import quote
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import string_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Argument, Reader
from tfx_opt.text.syntax import core
from tfx_opt.text.syntax.attributes import named

_LABELS = {"device": tfg.DEVICE, "assigned_device": tfg.ASSIGNED_DEVICE, "name": tfg.NODE_NAME}
_WORD = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)


def graph(reader: Reader, name: str, body: str, attributes: Attributes | None, region: Region) -> Operation:
    if not region.blocks:
        region.insert(Block())
    return reader.build(tfg.GRAPH, (), (), attributes, {"version": named(reader, name, body, None)}, [region])


def function_head(
    reader: Reader,
    visibility: str | None,
    generic: str | None,
    symbol: str,
    parameters: Sequence[func.Parameter],
    results: Sequence[func.Result] | None,
    attributes: Attributes | None,
) -> Operation:
    paired: list[func.Parameter] = []
    for argument, written in parameters:
        if not argument.name:
            raise reader.custom_error(tfg.FUNC, "expected a name for every argument")
        paired += [(argument, written), (Argument(f"{argument.name}.ctl", CONTROL_TOKEN, argument.location), None)]
    function = func.head(reader, func.header(reader, tfg.FUNC, visibility, symbol, paired, results, attributes))
    if generic:
        function.set_attr("generic", UNIT)
    return function


def node(
    reader: Reader,
    word: str,
    data: list[str] | None,
    controls: list[str] | None,
    labels: Sequence[tuple[str, str]],
    attributes: Attributes | None,
    types: Sequence[Type] | None,
) -> Operation:
    signature = FunctionType(tuple(types or ()), ())
    if types and len(types) == 1 and isinstance(types[0], FunctionType):
        signature = types[0]
    operands = [*reader.uses(data, signature.inputs), *[reader.use(name, CONTROL_TOKEN) for name in controls or ()]]
    implied = {_LABELS[keyword]: string_value(reader, text) for keyword, text in labels}
    name = word if word.startswith("tfg.") else f"tfg.{word}"
    return reader.build(name, operands, [*signature.results, CONTROL_TOKEN], attributes, implied)


def get_result(reader: Reader, value: str, name: str, number: str, attributes: Attributes | None) -> Operation:
    implied: dict[str, AttributeLike] = {"name": string_value(reader, name)}
    implied["number"] = IntegerAttr(int(number), IntegerType(32, "ui"))
    return reader.build(tfg.GET_RESULT, [reader.use(value, OPAQUE_TENSOR)], [OPAQUE_TENSOR], attributes, implied)


def returning(
    reader: Reader,
    data: list[str] | None,
    controls: Sequence[tuple[str, Attributes | None]] | None,
    attributes: Attributes | None,
    types: Sequence[Type] | None,
) -> Operation:
    operands = [*reader.uses(data, types or ()), *[reader.use(name, CONTROL_TOKEN) for name, _ in controls or ()]]
    implied = {"control_ret_attrs": [written or NO_ATTRIBUTES for _, written in controls or ()]}
    return reader.build(tfg.RETURN, operands, (), attributes, implied)


def terminator(reader: Reader, op: Operation, location: Location | None) -> None:
    core.statement(reader, None, op, location)


def _entries(printer: Printer, attributes: Mapping[str, Attribute]) -> str:
    return f" {spell_entries(attributes.items(), printer.show)}" if attributes else ""


def _types(printer: Printer, values: Sequence[Value]) -> str:
    return printer.show.join([value.type for value in values])


def _print_graph(printer: Printer, op: Operation) -> None:
    printer.write(f"{op.name} {op.attributes['version']}{printer.attributes(op, 'version', keyword=True)} ")
    printer.region(op.regions[0])


def _print_function(printer: Printer, function: FunctionLike) -> None:
    words = [function.name, function.get_str("sym_visibility"), "generic" if function.get_flag("generic") else None]
    head = f"{' '.join(filter(None, words))} {SymbolRefAttr(function.symbol)}("
    parameters = [
        printer.argument(argument, _entries(printer, attributes))
        for argument, attributes in list(zip(function.arguments, function.argument_attrs()))[::2]
    ]
    line = f"\n{printer.indent}"
    printer.write(head + f", {line}{' ' * len(head)}".join(parameters) + ")")
    if function.type.results:
        pairs = zip(function.type.results, function.result_attrs())
        results = [printer.show(type) + _entries(printer, attributes) for type, attributes in pairs]
        printer.write(f"{line}     -> (" + f", {line}{' ' * 9}".join(results) + ")")
    implied = ("sym_name", "sym_visibility", "generic", "function_type", "arg_attrs", "res_attrs")
    printer.write(f"{line}{printer.attributes(function, *implied, keyword=True)} ")
    printer.region(function.regions[0])


def _print_return(printer: Printer, op: Operation) -> None:
    data, controls = tfg.split_controls(op.operands)
    dicts = op.get_list("control_ret_attrs", DictAttr) or []
    tokens = [printer.values([value]) + _entries(printer, entry.to_dict()) for value, entry in zip(controls, dicts)]
    printer.write(f"return({printer.values(data)})" if data else "return")
    printer.write((f" [{', '.join(tokens)}]" if tokens else "") + printer.attributes(op, "control_ret_attrs"))
    printer.write(f" : {_types(printer, data)}" if data else "")


def _print_node(printer: Printer, op: Operation) -> None:
    word = op.name if op.name.count(".") > 1 else op.name.removeprefix("tfg.")
    if op.parent is None or op.parent.name not in (tfg.GRAPH, tfg.FUNC) or not _WORD.fullmatch(word):
        printer.generic(op)
        return
    data, controls = tfg.split_controls(op.operands)
    if op.name == tfg.GET_RESULT:
        field = f"{op.attributes['name']} : {op.get_int('number')}"
        printer.write(f"{word}({printer.values(data)}) {field}{printer.attributes(op, 'name', 'number')}")
        return
    labels = {keyword: text for keyword, name in _LABELS.items() if (text := op.get_str(name)) is not None}
    printer.write(word + (f"({printer.values(data)})" if data else ""))
    printer.write(f" [{printer.values(controls)}]" if controls else "")
    printer.write("".join([f" {keyword}({quote(text)})" for keyword, text in labels.items()]))
    printer.write(printer.attributes(op, *[_LABELS[keyword] for keyword in labels]))
    if results := op.results[:-1]:
        printer.write(f" : ({_types(printer, data)}) -> ({_types(printer, results)})")
    elif data:
        printer.write(f" : {_types(printer, data)}")


# An op that is not listed is a node.
hand_written(
    "tfg", __name__, {tfg.GRAPH: _print_graph, tfg.FUNC: _print_function, tfg.RETURN: _print_return, "tfg": _print_node}
)
