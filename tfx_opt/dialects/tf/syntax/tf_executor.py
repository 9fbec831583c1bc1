"""The custom syntax of `tf_executor`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, SOURCE, TOKEN, Graph, Island, data_operands
from tfx_opt.dialects.tf.ops.tf_type import are_broadcast_compatible
from tfx_opt.dialects.tf.syntax.operands import use_compatible
from tfx_opt.ir import (
    I1,
    I32,
    I64,
    AttributeLike,
    Block,
    FunctionType,
    Location,
    Operation,
    Region,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES, Attributes
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.forms import Form
from tfx_opt.text.hooks import PrintFunction, hand_written
from tfx_opt.text.literals import scalar_value, string_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.core import Tail, op_with_tail, whole_op_head

_PREDICATE, _INDEX = TensorType((), I1), TensorType((), I32)
_ISLAND, _YIELD = spec_for("tf_executor.island"), spec_for("tf_executor.yield")


def named_type(reader: Reader, name: str, body: str | None) -> Type:
    for type in (CONTROL, TOKEN):
        if type.text == name and body is None:
            return type
    raise reader.error(f"unknown tf_executor type: {name.removeprefix('!tf_executor.')}{body or ''}")


def _inputs(reader: Reader, names: list[str] | None, data: Sequence[Type] = ()) -> list[Value]:
    """Operands with the types in `data`, and after those control inputs."""
    return reader.uses(names, [*data, *[CONTROL] * (len(names or ()) - len(data))])


def _only(reader: Reader, op_name: str, types: Sequence[Type]) -> Type:
    if len(types) != 1:
        raise reader.custom_error(op_name, " expects only a single data type")
    return types[0]


def graph(reader: Reader, body: Region, attributes: Attributes | None) -> Operation:
    fetch = reader.single_block("tf_executor.graph", body).terminator
    if fetch.name != "tf_executor.fetch":
        raise reader.custom_error("tf_executor.graph", "expects a tf_executor.fetch terminator")
    return reader.build(
        "tf_executor.graph", (), [value.type for value in data_operands(fetch)], attributes, regions=[body]
    )


def island(reader: Reader, controls: list[str] | None, body: Region, attributes: Attributes | None) -> Operation:
    types = [*reader.single_block(_ISLAND.name, body).terminator.operand_types, CONTROL]
    return reader.build(_ISLAND.name, _inputs(reader, controls), types, attributes, regions=[body])


def wrapping_island(reader: Reader, controls: list[str] | None, op: Operation, location: Location | None) -> Operation:
    op.location = location = location or op.location
    operands = _inputs(reader, controls) if controls else []
    key = (_ISLAND, op.form, len(operands))  # Islands around ops that are alike are alike, and so are their yields.
    if key not in reader.memo:
        reader.memo[key] = [*op.result_types, CONTROL], Form(), Form()
    types, island_form, end_form = reader.memo[key]
    end = Operation(_YIELD, [*op.results], (), NO_ATTRIBUTES, location, op.origin)
    island = Island(_ISLAND, operands, types, NO_ATTRIBUTES, location, op.origin)
    island.form, end.form = island_form, end_form
    island.set_regions((Region(Block.around(op, end)),))
    return island


def wrapper_line(reader: Reader, line: tuple[str, Tail, int]) -> Operation:
    """`%a = tf_executor.island(%b) wraps "name"(%c) `, and a tail."""
    lead, tail, start = line
    results, _, rest = lead.partition(" = tf_executor.island")
    controls, _, head = rest.partition(" wraps ")
    reader.start += len(lead) - len(head)
    op = op_with_tail(reader, whole_op_head(reader, head[:-1]), tail)
    reader.start = start + len(results) + 3
    island = wrapping_island(reader, controls[1:-1].split(", ") if len(controls) > 2 else None, op, None)
    reader.start = start
    return reader.place(island, results)


def locate_wrapper(reader: Reader, island: Operation, location: Location) -> Operation:
    for op in (island, *island.body.ops):
        op.location = location
    return island


def terminator(reader: Reader, name: str, operands: list[Value] | None, attributes: Attributes | None) -> Operation:
    return reader.build(name, operands or (), (), attributes)


def switch(reader: Reader, names: list[str], types: Sequence[Type], attributes: Attributes | None) -> Operation:
    name = "tf_executor.Switch"
    type = _only(reader, name, types)
    full = type if isinstance(type, FunctionType) else FunctionType((type, _PREDICATE), (type, type, CONTROL))
    if len(names) < 2 or len(full.inputs) < 2:
        raise reader.custom_error(name, " expects a single data type and a predicate")
    return reader.build(name, _inputs(reader, names, full.inputs), full.results, attributes)


def switch_n(
    reader: Reader,
    names: list[str],
    count: str,
    controls: list[str] | None,
    types: Sequence[Type],
    attributes: Attributes | None,
) -> Operation:
    name = "tf_executor._SwitchN"
    type = _only(reader, name, types)
    reader.check_result_count(name, int(count))
    if len(names) != 2:
        raise reader.custom_error(name, "expects a data operand and an index")
    operands = [
        use_compatible(reader, names[0], type),
        use_compatible(reader, names[1], _INDEX),
        *_inputs(reader, controls),
    ]
    return reader.build(name, operands, [*[type] * int(count), CONTROL], attributes, {"num_outs": int(count)})


def merge(reader: Reader, names: list[str], types: Sequence[Type], attributes: Attributes | None) -> Operation:
    type = _only(reader, "tf_executor.Merge", types)
    full = type if isinstance(type, FunctionType) else FunctionType((type, type), (type, _INDEX, CONTROL))
    return reader.build("tf_executor.Merge", _inputs(reader, names, full.inputs), full.results, attributes)


def forward(
    reader: Reader,
    name: str,
    names: list[str],
    types: Sequence[Type],
    attributes: Attributes | None,
    implied: dict[str, AttributeLike] | None = None,
) -> Operation:
    type = _only(reader, name, types)
    full = type if isinstance(type, FunctionType) else FunctionType((type,), (type, CONTROL))
    if name == "tf_executor.Exit" and full is not type:
        full = FunctionType((use_compatible(reader, names[0], type).type,), full.results)
    return reader.build(name, _inputs(reader, names, full.inputs), full.results, attributes, implied)


def enter(
    reader: Reader,
    names: list[str],
    frame: str,
    iterations: str | None,
    constant: str | None,
    types: Sequence[Type],
    attributes: Attributes | None,
) -> Operation:
    implied: dict[str, AttributeLike] = {"frame_name": string_value(reader, frame), "is_constant": bool(constant)}
    if iterations:
        implied["parallel_iterations"] = scalar_value(reader, iterations, I64)
    return forward(reader, "tf_executor.Enter", names, types, attributes, implied)


def source(reader: Reader, type: Type, attributes: Attributes | None) -> Operation:
    return reader.build(SOURCE, (), [type, TOKEN, CONTROL], attributes)


def sink(reader: Reader, token: str, names: list[str], type: Type, attributes: Attributes | None) -> Operation:
    return reader.build(SINK, _inputs(reader, [token, *names], [TOKEN, type]), (), attributes)


def control_trigger(reader: Reader, names: list[str] | None, attributes: Attributes | None) -> Operation:
    return reader.build("tf_executor.ControlTrigger", _inputs(reader, names), [CONTROL], attributes)


def _print_graph(printer: Printer, graph: Graph) -> None:
    printer.write("tf_executor.graph ")
    printer.region(graph.regions[0])
    printer.write(printer.attributes(graph))


def _print_island(printer: Printer, island: Island) -> None:
    head = f"tf_executor.island({printer.values(island.operands)})" if island.operands else "tf_executor.island"
    op = None if island.attributes else island.wrapped
    # The short form has room for one location only.
    if op is not None and op.next is not None and island.location is op.location is op.next.location:
        printer.write(f"{head} wraps ")
        printer.generic(op)
    else:
        printer.write(f"{head} ")
        printer.region(island.regions[0])
        printer.write(printer.attributes(island))


def _print_terminator(printer: Printer, op: Operation) -> None:
    key = (_print_terminator, printer.form_of(op))
    if key not in printer.memo:
        types = f" : {printer.show.join(op.operand_types)}" if op.operands else ""
        printer.memo[key] = f"{op.name} " if op.operands else op.name, f"{types}{printer.attributes(op)}"
    head, tail = printer.memo[key]
    printer.write(f"{head}{printer.values(op.operands)}{tail}")


def _print_node(printer: Printer, node: Operation, is_short: bool, middle: str = "") -> None:
    types = printer.show(node.results[0].type) if is_short else printer.signature(node)
    attributes = printer.attributes(node, *node.spec.attributes)
    printer.write(f"{node.name} {printer.values(node.operands)}{middle} : {types}{attributes}")


def _print_switch(printer: Printer, switch: Operation) -> None:
    data, predicate, *_ = switch.operand_types
    _print_node(printer, switch, switch.result_types[:2] == [data, data] and predicate is _PREDICATE)


def _print_switch_n(printer: Printer, switch: Operation) -> None:
    data, index, *controls = switch.operands
    outputs = switch.result_types[:-1]
    if len(set(outputs)) != 1 or not are_broadcast_compatible(data.type, outputs[0]):
        printer.generic(switch)
        return
    printer.write(f"{switch.name} {printer.values([data, index])} of {len(outputs)}")
    printer.write(f" ({printer.values(controls)})" if controls else "")
    printer.write(f" : {printer.show(outputs[0])}{printer.attributes(switch, 'num_outs')}")


def _print_merge(printer: Printer, merge: Operation) -> None:
    output, index, _ = merge.results
    is_uniform = [value.type for value in data_operands(merge)] == [output.type] * 2
    _print_node(printer, merge, is_uniform and (index.type is _INDEX or not index.is_used))


def _print_enter(printer: Printer, enter: Operation) -> None:
    iterations = enter.get_int("parallel_iterations")
    middle = f" frame {enter.attributes['frame_name']}"
    middle += "" if iterations == 10 else f" parallel_iterations {iterations}"
    middle += " constant " if enter.get_flag("is_constant") else ""
    _print_node(printer, enter, enter.operands[0].type is enter.results[0].type, middle)


def _print_loop_cond(printer: Printer, node: Operation) -> None:
    _print_node(printer, node, node.operands[0].type is node.results[0].type)


def _print_exit(printer: Printer, node: Operation) -> None:
    _print_node(printer, node, is_short=True)


def _print_source(printer: Printer, source: Operation) -> None:
    printer.write(f"{SOURCE} : {printer.show(source.results[0].type)}{printer.attributes(source)}")


def _print_sink(printer: Printer, sink: Operation) -> None:
    token, *inputs = sink.operands
    printer.write(f"{SINK}[{printer.values([token])}] {printer.values(inputs)}")
    printer.write(f" : {printer.show(inputs[0].type)}{printer.attributes(sink)}")


def _print_control_trigger(printer: Printer, op: Operation) -> None:
    printer.write(f"{op.name} {printer.values(op.operands)}{printer.attributes(op)}")


_PRINTERS: dict[str, PrintFunction] = {
    "tf_executor.graph": _print_graph,
    "tf_executor.island": _print_island,
    "tf_executor.fetch": _print_terminator,
    "tf_executor.yield": _print_terminator,
    "tf_executor.Switch": _print_switch,
    "tf_executor._SwitchN": _print_switch_n,
    "tf_executor.Merge": _print_merge,
    "tf_executor.Enter": _print_enter,
    "tf_executor.Exit": _print_exit,
    "tf_executor.LoopCond": _print_loop_cond,
    "tf_executor.ControlTrigger": _print_control_trigger,
    SOURCE: _print_source,
    SINK: _print_sink,
}

hand_written("tf_executor", __name__, _PRINTERS)
