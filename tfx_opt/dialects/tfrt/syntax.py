"""The custom syntax of `tfrt` and `tfrt_test`.

The ops with regions are written by hand: a region's arguments have the names of the operands that they stand for.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.tfrt import CHAIN, CONSTANT_TYPES, PRINTED_TYPES, TFRT
from tfx_opt.dialects.tfrt.testing import TFRT_TEST
from tfx_opt.dialects.tfrt.verifiers import passed_operands
from tfx_opt.ir import I1, I32, Block, FunctionType, Operation, Region, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Argument, Reader

_IF, _REPEAT, _PARALLEL_FOR, _ASYNC = "tfrt.if", "tfrt.repeat.i32", "tfrt.parallel_for.i32", "tfrt_test.do.async"
_CALL = "`(` $arguments `)` attr-dict"
_SIGNATURE = "`:` functional-type($arguments, results)"

TFRT.syntax(" ".join([f"constant.{type}" for type in CONSTANT_TYPES]), "$value attr-dict")
TFRT.syntax("constant.complex64 constant.complex128", "$real `,` $imaginary attr-dict")
TFRT.syntax("add.i32 add.i64 add.f32 add.f64 mul.i32 mul.i64 div.i32 div.i64", "$lhs `,` $rhs attr-dict")
TFRT.syntax("equal.i32 equal.i64 and.i1", "$lhs `,` $rhs attr-dict")
TFRT.syntax(" ".join([f"print.{type}" for type in PRINTED_TYPES]), "$value `,` $chain attr-dict")
TFRT.syntax("new.chain", "attr-dict")
TFRT.syntax("merge.chains", "$inputs attr-dict `:` type($inputs)")
TFRT.syntax("get_device", "$chain attr-dict")
TFRT.syntax("return", "attr-dict ($values^ `:` type($values))?")
TFRT.syntax("call", f"$callee {_CALL} {_SIGNATURE}")
TFRT.syntax("once", f"$function {_CALL} {_SIGNATURE}")
TFRT.syntax("cond", f"$cond $a_true_fn $b_false_fn {_CALL} {_SIGNATURE}")
TFRT.syntax("case", f"$branch_index $branches {_CALL} {_SIGNATURE}")
TFRT.syntax("while", f"$cond $body_fn {_CALL} `parallel_iterations` `(` $parallel_iterations `)` {_SIGNATURE}")
TFRT.syntax("parallel_call.i32", f"$start `to` $end `fixed` $block_size $callee {_CALL} (`:` type($arguments)^)?")
TFRT_TEST.syntax("count3.i32 count3.i64 get_string", "$value attr-dict")
TFRT_TEST.syntax("test_cost", "$arguments attr-dict `:` type($arguments)")


def named_type(reader: Reader, name: str, body: str | None) -> Type | None:
    """Any other type is kept as text."""
    return CHAIN if name + (body or "") in ("!tfrt.chain", "!tfrt<chain>") else None


class _Head(NamedTuple):
    """An op up to its first region, and the arguments of each of its regions."""

    op: Operation
    arguments: Sequence[Argument]


def _head(reader: Reader, name: str, names: Sequence[str], type: FunctionType, attributes: Attributes | None) -> _Head:
    op = reader.build(name, reader.uses(names, type.inputs), type.results, attributes)
    name_of = {value: written.removesuffix("#0") for value, written in zip(op.operands, names)}
    arguments = [Argument(name_of[value], value.type, reader.here()) for value in passed_operands(op)]
    return _open_region(reader, _Head(op, arguments))


def _open_region(reader: Reader, head: _Head) -> _Head:
    reader.entry_arguments, reader.hides_names = head.arguments, True
    return head


def if_head(reader: Reader, names: list[str], attributes: Attributes | None, type: FunctionType) -> _Head:
    return _head(reader, _IF, names, FunctionType((I1, *type.inputs), type.results), attributes)


def repeat_head(reader: Reader, names: list[str], attributes: Attributes | None, types: Sequence[Type] | None) -> _Head:
    variables = tuple(types or ())
    return _head(reader, _REPEAT, names, FunctionType((I32, *variables), variables), attributes)


def parallel_head(
    reader: Reader, start: str, end: str, rest: list[str], attributes: Attributes | None, types: Sequence[Type] | None
) -> _Head:
    type = FunctionType((I32, I32, I32, *(types or ())), (CHAIN,))
    return _head(reader, _PARALLEL_FOR, [start, end, *rest], type, attributes)


def async_head(reader: Reader, names: list[str] | None, attributes: Attributes | None, type: FunctionType) -> _Head:
    return _head(reader, _ASYNC, names or [], type, attributes)


def else_head(reader: Reader, head: _Head, then: Region) -> _Head:
    head.op.set_regions([then])
    return _open_region(reader, head)


def last_region(reader: Reader, head: _Head, region: Region) -> Operation:
    op = head.op
    regions = [*op.regions, region]
    if len(regions) < len(op.spec.regions):  # An `else` that does nothing may be left out.
        if op.results:
            raise reader.custom_error(op.name, "expected 'else' in 'tfrt.if' with results")
        regions.append(Region(Block([argument.type for argument in head.arguments], op.location)))
    for each in regions:
        reader.single_block(op.name, each)
    op.set_regions(regions)
    return op


def _print_with_regions(printer: Printer, op: Operation) -> None:
    passed = passed_operands(op)
    if len(set(passed)) < len(passed):  # Two arguments would have one name.
        printer.generic(op)
        return
    operands = printer.values(op.operands)
    if op.name == _PARALLEL_FOR:
        start, end = map(printer.name_of_value, op.operands[:2])
        operands = f"{start} to {end} fixed {printer.values(op.operands[2:])}"
    types = printer.show.join([value.type for value in op.operand_groups()[-1]])
    if op.name in (_IF, _ASYNC):
        types = f"({types}) -> ({printer.show.join(op.result_types)})"
    printer.write(f"{op.name} {operands}".rstrip() + printer.attributes(op, keyword=True))
    printer.write(f" : {types}" if types else "")
    for lead, region in zip((" ", " else "), op.regions):
        end_op = region.entry.terminator
        if region is op.regions[0] or region.entry.first is not end_op or end_op.operands or end_op.attributes:
            printer.write(lead)
            printer.shadow(region.entry.arguments, passed)
            printer.region(region)


hand_written("tfrt", __name__, dict.fromkeys((_IF, _REPEAT, _PARALLEL_FOR, _ASYNC), _print_with_regions))
