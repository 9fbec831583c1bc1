"""The custom syntax of `scf`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.scf import FOR, IF, SCF, WHILE, YIELD, Structured
from tfx_opt.ir import I1, Block, FunctionType, Operation, Region, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.types import INDEX
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.core import block_argument


def branch(
    reader: Reader,
    flag: str,
    types: Sequence[Type] | None,
    then: Region,
    otherwise: Region | None,
    attributes: Attributes | None,
) -> Operation:
    for region in filter(None, (then, otherwise)):
        _end_with_yield(reader, region)
    regions = [then, otherwise or Region()]
    return _held_to_its_checks(reader.build(IF, [reader.use(flag, I1)], types or (), attributes, regions=regions))


def _end_with_yield(reader: Reader, region: Region) -> None:
    if not region.blocks:
        region.insert(Block())
    last = region.blocks[-1].last
    if last is None or TERMINATOR not in last.spec.traits:
        region.blocks[-1].append(reader.build(YIELD))


def counted_head(
    reader: Reader,
    counter: str,
    start: str,
    stop: str,
    step: str,
    variables: tuple[Sequence[Sequence[str]], Sequence[Type]] | None,
    counter_type: Type | None,
) -> Operation:
    (bindings, types), counter_type = variables or ((), ()), counter_type or INDEX
    if len(bindings) != len(types):
        raise reader.custom_error(FOR, "mismatch in number of loop-carried values and defined values")
    names = [start, stop, step, *[value for _, value in bindings]]
    op = reader.build(FOR, reader.uses(names, [*[counter_type] * 3, *types]), types)
    arguments = zip([counter, *[name for name, _ in bindings]], [counter_type, *types])
    reader.entry_arguments = [block_argument(reader, name, type, None) for name, type in arguments]
    return op


def counted_loop(reader: Reader, op: Operation, body: Region, attributes: Attributes | None) -> Operation:
    _end_with_yield(reader, body)
    op.set_regions([body])
    op.set_attrs(attributes or {})
    return op


def loop_head(reader: Reader, bindings: Sequence[Sequence[str]] | None, type: FunctionType) -> Operation:
    bindings = bindings or ()
    if len(bindings) != len(type.inputs):
        counts = f"expected {len(bindings)} got {len(type.inputs)}"
        raise reader.custom_error(WHILE, f"expected as many input types as operands ({counts})")
    op = reader.build(WHILE, reader.uses([value for _, value in bindings], type.inputs), type.results)
    reader.entry_arguments = [
        block_argument(reader, name, each, None) for (name, _), each in zip(bindings, type.inputs)
    ]
    return op


def loop(reader: Reader, op: Operation, before: Region, after: Region, attributes: Attributes | None) -> Operation:
    op.set_regions([before, after])
    op.set_attrs(attributes or {})
    return _held_to_its_checks(op)


def _held_to_its_checks(op: Operation) -> Operation:
    assert isinstance(op, Structured)
    op.was_faulty = False
    return op


def _print_branch(printer: Printer, op: Structured) -> None:
    if op.fault:
        printer.generic(op)
        return
    results = f" -> ({printer.show.join(op.result_types)})" if op.results else ""
    printer.write(f"{IF} {printer.values(op.operands)}{results}")
    for lead, region in zip((" ", " else "), op.regions):
        if region.blocks:
            end = region.entry.terminator
            printer.write(lead)
            printer.region(region, implied=None if end.operands or end.attributes else end)
    printer.write(printer.attributes(op))


def _print_loop(printer: Printer, op: Structured) -> None:
    if op.fault:
        printer.generic(op)
        return
    name, (before, after) = printer.name_of_value, op.regions
    bindings = ", ".join(f"{name(argument)} = {name(value)}" for argument, value in zip(op.body.arguments, op.operands))
    printer.write(f"{WHILE}{f' ({bindings})' if bindings else ''} : {printer.signature(op)} ")
    printer.region(before)
    printer.write(" do ")
    printer.region(after, show_entry=True)
    printer.write(printer.attributes(op, keyword=True))


hand_written("scf", __name__, {IF: _print_branch, WHILE: _print_loop})
SCF.syntax("condition", "`(` $flag `)` attr-dict ($arguments^ `:` type($arguments))?", types={"flag": I1})
SCF.syntax("yield", "attr-dict ($values^ `:` type($values))?")
