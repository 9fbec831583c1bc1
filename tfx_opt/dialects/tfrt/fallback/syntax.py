"""The custom syntax of the fallback ops. Those that name a TensorFlow op write its attributes as dictionaries."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tfx_opt.dialects.tfrt import CHAIN, COST
from tfx_opt.dialects.tfrt.fallback.ops import (
    CORERT,
    CREATE,
    EXECUTE,
    EXECUTE_SEQ,
    FALLBACK,
    FROM_HANDLE,
    TO_HANDLE,
    as_pairs,
    from_pairs,
)
from tfx_opt.ir import I64, AttributeLike, IntegerAttr, Operation, Type
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.attributes import spell_entries
from tfx_opt.ir.spec import Port
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import scalar_value, string_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader

_SIGNATURE = "operands attr-dict `:` functional-type(operands, results)"

for _dialect in (FALLBACK, CORERT):
    _dialect.syntax("const_dense_tensor", "$value attr-dict")
    _dialect.syntax("const_string_tensor", "attr-dict")
FALLBACK.syntax("const_tensor_proto", "$serialized_tensor_proto attr-dict")
FALLBACK.syntax(f"{TO_HANDLE} {FROM_HANDLE} copy_if_small get_resource", _SIGNATURE)
FALLBACK.syntax("predicate", "$input attr-dict")
FALLBACK.syntax("set_resource", "$in_op_chain `,` $arg attr-dict")
CORERT.syntax("get_op_handler", "$in_op_chain $op_handler_name attr-dict")
CORERT.syntax("tensorhandle_to_int32", "$input attr-dict")


class _Start(NamedTuple):
    """An op's name, and the operands that come before TensorFlow's."""

    name: str
    operands: Sequence[str]


class _Named(NamedTuple):
    operands: Sequence[str]
    attributes: dict[str, AttributeLike]


def _start(name: str, reader: Reader, operands: Sequence[str] = ()) -> _Start:
    return _Start(name, operands)


plain = partial(_start, EXECUTE)
chained = partial(_start, EXECUTE_SEQ)
allocating = partial(_start, f"{EXECUTE}.allocator")
chained_allocating = partial(_start, f"{EXECUTE_SEQ}.allocator")
on_handler = partial(_start, "corert.executeop")
chained_on_handler = partial(_start, "corert.executeop.seq")


def named(
    reader: Reader, name: str, operands: list[str] | None, values: Attributes | None, functions: Attributes | None
) -> _Named:
    attributes: dict[str, AttributeLike] = {"op_name": string_value(reader, name)}
    attributes["op_attrs"] = as_pairs((values or {}).items())
    attributes["op_func_attrs"] = as_pairs((functions or {}).items())
    return _Named(operands or [], attributes)


def placed(reader: Reader, device: str, op: _Named) -> _Named:
    return _with(op, device=string_value(reader, device))


def _with(op: _Named, **attributes: AttributeLike) -> _Named:
    return _Named(op.operands, op.attributes | attributes)


def _integer(reader: Reader, token: str) -> IntegerAttr:
    return IntegerAttr(scalar_value(reader, token, I64))


def execute(reader: Reader, start: _Start, key: str, cost: str, op: _Named, count: str | None) -> Operation:
    op = _with(op, op_key=_integer(reader, key), **{COST: _integer(reader, cost)})
    return execute_on_handler(reader, start, op, count)


def execute_on_handler(reader: Reader, start: _Start, op: _Named, count: str | None) -> Operation:
    spec = reader.spec(start.name)
    if len(start.operands) != (leading := len(spec.operands) - 1):
        raise reader.custom_error(start.name, f"expects {leading} values in its first parentheses")
    result_count = _integer(reader, count or "0").value
    if result_count < 0:
        raise reader.custom_error(start.name, "cannot have a negative number of results")
    reader.check_result_count(start.name, result_count)
    operands = reader.uses([*start.operands, *op.operands], _types(spec.operands, len(op.operands)))
    return reader.build(start.name, operands, _types(spec.results, result_count), implied=op.attributes)


def _types(ports: Sequence[Port], count: int) -> list[Type]:
    """The last port has `count` values."""
    return [port.constraint.only for port in (*ports[:-1], *[ports[-1]] * count) if port.constraint.only]


def create(reader: Reader, chain: list[str], key: str, op: _Named, count: str) -> Operation:
    if op.operands:
        raise reader.custom_error(CREATE, "takes no operands but its chain")
    op = _with(op, op_key=_integer(reader, key), num_args=_integer(reader, count))
    return reader.build(CREATE, reader.uses(chain, [CHAIN]), [CHAIN], implied=op.attributes)


def _print(printer: Printer, op: Operation) -> None:
    attributes, show = op.attributes, printer.show
    if len(attributes) != len(op.spec.attributes):  # The syntax has no place for others.
        printer.generic(op)
        return
    leading = len([port for port in op.spec.operands if not port.variadic])
    words = [f"{op.name}({printer.values(op.operands[:leading])})" if leading else op.name]
    words += [f"{word}({op.get_int(name)})" for word, name in (("key", "op_key"), ("cost", COST)) if name in attributes]
    if "device" in attributes:
        words.append(f"device({show(attributes['device'])})")
    words.append(f"{show(attributes['op_name'])}({printer.values(op.operands[leading:])})")
    values, functions = from_pairs(attributes["op_attrs"]), from_pairs(attributes["op_func_attrs"])
    if values or functions:
        words.append(spell_entries(values or (), show))
    if functions:
        words.append(spell_entries(functions, show))
    if op.name == CREATE:
        words.append(f"num_args({op.get_int('num_args')})")
    elif count := len(op.result_groups()[-1]):
        words.append(f": {count}")
    printer.write(" ".join(words))


_EXECUTING = [EXECUTE, EXECUTE_SEQ, f"{EXECUTE}.allocator", f"{EXECUTE_SEQ}.allocator"]
hand_written(
    "fallback", __name__, dict.fromkeys([CREATE, *_EXECUTING, "corert.executeop", "corert.executeop.seq"], _print)
)
