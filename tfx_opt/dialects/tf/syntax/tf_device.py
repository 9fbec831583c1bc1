"""The custom syntax of `tf_device`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf.ops.tf_device import RETURN, Replicate
from tfx_opt.ir import I32, AttributeLike, DenseArrayAttr, FunctionType, Operation, Region, SymbolRefAttr, Type, Value
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.text.actions import provide_syntax
from tfx_opt.text.literals import string_value, symbol_value
from tfx_opt.text.printer import Printer, print_return_like
from tfx_opt.text.reader import Argument, Reader

_REPLICATE = "tf_device.replicate"


class Input(NamedTuple):
    operands: list[Value]
    argument: Argument
    is_packed: bool


def replicated_input(reader: Reader, names: list[str], argument: Argument) -> Input:
    return Input([reader.use_compatible(name, argument.type) for name in names], argument, is_packed=False)


def packed_input(reader: Reader, name: str, argument: Argument) -> Input:
    return Input([reader.use_compatible(name, argument.type)], argument, is_packed=True)


def replicate_head(reader: Reader, written: Sequence[Input] | None, attributes: Attributes) -> Operation:
    inputs = sorted(written or (), key=lambda item: item.is_packed)
    op = reader.build(_REPLICATE, [value for item in inputs for value in item.operands], (), attributes)
    n = op.get_int("n")
    if n is None or n < 2:
        raise reader.custom_error(_REPLICATE, f"expects 'n' to be at least 2, got {'none' if n is None else n}")
    for index, item in enumerate(inputs):
        if not item.is_packed and len(item.operands) != n:
            raise reader.custom_error(
                _REPLICATE,
                f"expects number of operands for replicated input {index} to be 'n' ({n}), got {len(item.operands)}",
            )
    packed = sum(item.is_packed for item in inputs)
    op.set_attr(OPERAND_SEGMENTS, DenseArrayAttr(I32, (len(op.operands) - packed, packed)))
    reader.entry_arguments = [item.argument for item in inputs]
    return op


def replicate(reader: Reader, op: Replicate, body: Region) -> Operation:
    end = reader.single_block(_REPLICATE, body).terminator
    if end.name != RETURN:
        raise reader.custom_error(_REPLICATE, f"expects a {RETURN} terminator")
    reader.check_result_count(_REPLICATE, op.n * len(end.operands))
    op.set_regions([body])
    op.set_results([type for type in end.operand_types for _ in range(op.n)])
    return op


def remote_run(
    reader: Reader, host: str, callee: str, names: list[str] | None, attributes: Attributes | None, type: FunctionType
) -> Operation:
    implied: dict[str, AttributeLike] = {"host": string_value(reader, host)}
    implied["callee"] = SymbolRefAttr(symbol_value(reader, callee))
    return reader.build("tf_device.remote_run", reader.uses(names, type.inputs), type.results, attributes, implied)


def send(reader: Reader, value: str, key: str, host: str, attributes: Attributes | None, type: Type) -> Operation:
    implied = {"key": string_value(reader, key), "dst_host": string_value(reader, host)}
    return reader.build("tf_device.send", [reader.use(value, type)], (), attributes, implied)


def receive(reader: Reader, key: str, host: str, attributes: Attributes | None, type: Type) -> Operation:
    implied = {"key": string_value(reader, key), "src_host": string_value(reader, host)}
    return reader.build("tf_device.receive", (), [type], attributes, implied)


def _print_replicate(printer: Printer, op: Replicate) -> None:
    arguments, returned = op.body.arguments, op.body.terminator.operands
    # The custom syntax gives the results the types of what is returned.
    if any(result.is_used and result.type is not returned[result.index // op.n].type for result in op.results):
        printer.generic(op)
        return
    inputs = []
    for argument in arguments:
        operands = printer.values(op.operands_for(argument))
        name = f"{printer.values([argument])}: {printer.show(argument.type)}"
        inputs.append(f"{operands} as {name}" if op.is_packed(argument) else f"[{operands}] as {name}")
    printer.write(f"{op.name}({', '.join(inputs)})" if inputs else op.name)
    printer.write(f"{printer.attributes(op, OPERAND_SEGMENTS)} ")
    printer.region(op.regions[0])


def _print_remote_run(printer: Printer, op: Operation) -> None:
    call = f"{op.attributes['host']} {op.attributes['callee']}({printer.values(op.operands)})"
    printer.write(f"{op.name} {call}{printer.attributes(op, 'host', 'callee')} : {printer.signature(op)}")


def _print_transfer(printer: Printer, op: Operation) -> None:
    (value,) = op.operands or op.results
    words = [op.name, *([printer.values([value])] if op.operands else [])]
    words += [str(op.attributes[name]) for name in op.spec.attributes]
    printer.write(f"{' '.join(words)}{printer.attributes(op, *op.spec.attributes)} : {printer.show(value.type)}")


PRINTERS = {
    RETURN: print_return_like,
    _REPLICATE: _print_replicate,
    "tf_device.remote_run": _print_remote_run,
    "tf_device.send": _print_transfer,
    "tf_device.receive": _print_transfer,
}


provide_syntax("tf_device", __name__)
