"""The custom syntax of `tf_device`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.func.syntax import RETURN_FORMAT
from tfx_opt.dialects.tf.ops.tf_device import RETURN, TF_DEVICE, Replicate
from tfx_opt.dialects.tf.syntax.operands import use_compatible
from tfx_opt.ir import I32, DenseArrayAttr, Operation, Region, Value
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Argument, Reader

_REPLICATE = "tf_device.replicate"


class Input(NamedTuple):
    operands: list[Value]
    argument: Argument
    is_packed: bool


def replicated_input(reader: Reader, names: list[str], argument: Argument) -> Input:
    return Input([use_compatible(reader, name, argument.type) for name in names], argument, is_packed=False)


def packed_input(reader: Reader, name: str, argument: Argument) -> Input:
    return Input([use_compatible(reader, name, argument.type)], argument, is_packed=True)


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


hand_written("tf_device", __name__, {_REPLICATE: _print_replicate})
TF_DEVICE.syntax("return", RETURN_FORMAT)
TF_DEVICE.syntax("remote_run", "$host $callee `(` operands `)` attr-dict `:` functional-type(operands, results)")
TF_DEVICE.syntax("send", "$value $key $dst_host attr-dict `:` type($value)")
TF_DEVICE.syntax("receive", "$key $src_host attr-dict `:` type($result)")
