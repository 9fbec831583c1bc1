from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from functools import cache

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, FunctionLike
from tfx_opt.dialects.tf.ops import tfg
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.table import facts_of
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, SOURCE, TOKEN, Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import CONTROL_TOKEN, FuncAttr
from tfx_opt.ir import (
    FALSE,
    I32,
    ArrayAttr,
    Attribute,
    AttributeLike,
    Block,
    Builder,
    IntegerAttr,
    Operation,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Value,
)
from tfx_opt.pipeline import module_pass

_EXECUTOR_NODES = {
    **{name: name for name in ("Enter", "Exit", "LoopCond", "Merge", "Switch", "_SwitchN", "ControlTrigger")},
    **{f"Ref{name}": name for name in ("Enter", "Exit", "Merge", "Switch")},
}
_BACK_EDGES = ("tfg.NextIteration", "tfg.RefNextIteration")
_FUNCTIONAL = {f"{kind}{name}": name for kind in ("", "Stateless", "Stateful") for name in ("If", "While", "Case")}


@module_pass("tfe-legalize-tfg")
def legalize_tfg(module: Module) -> None:
    """Convert Grappler's `tfg` dialect to `tf_executor` graphs of `tf` ops.

    The `tfg.graph` becomes `@main`, and a node that is named after a function becomes a `tf.LegacyCall`.
    """
    functions = module.body.symbols
    for op in module.body:
        if op.name == tfg.GRAPH:
            _set_versions(module, op.attributes["version"])
            function = Func.build("main", (), (), private=False, location=op.location)
        elif isinstance(op, FunctionLike) and op.name == tfg.FUNC:
            function = _declare(op)
        else:
            continue
        _convert_nodes(op, function, functions)
        Builder.before(op).insert(function)
        op.erase()


def _set_versions(module: Module, version: Attribute) -> None:
    assert isinstance(version, tfg.VersionAttr)
    numbers = (version.producer, version.min_consumer, *version.bad_consumers)
    producer, min_consumer, *bad = [IntegerAttr(number, I32) for number in numbers]
    module.set_attr("tf.versions", {"producer": producer, "min_consumer": min_consumer, "bad_consumers": bad})


def _declare(old: FunctionLike) -> Func:
    if old.get_flag("generic"):
        raise old.error("is generic, so its values have no types yet")

    def foreign(attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
        return {name: value for name, value in attributes.items() if not name.startswith("tfg.")}

    returned, _ = tfg.split_controls(old.body.terminator.operands)
    function = Func.build(old.symbol, old.type.inputs[::2], [value.type for value in returned], location=old.location)
    kept = {name: value for name, value in old.attributes.items() if name not in ("arg_attrs", "res_attrs")}
    function.set_attrs(kept | {"function_type": function.attributes["function_type"]})
    function.set_argument_attrs([foreign(attributes) for attributes in old.argument_attrs()[::2]])
    function.set_result_attrs([foreign(attributes) for attributes in old.result_attrs()])
    return function


def _convert_nodes(old: Operation, function: Func, functions: Container[str]) -> None:
    """Give `function` a graph of the nodes of `old`. Each comes after its inputs, which so need no casts."""
    nodes = _in_order(old.body)
    for argument, new in zip(old.body.arguments[::2], function.arguments):
        argument.replace_uses(new)
    ready = set(old.body.arguments[1::2])  # An argument is there before any node runs.
    for user in {user: None for token in old.body.arguments[1::2] for user in token.users}:
        user.set_operands([value for value in user.operands if value not in ready])
    body = Block()
    fetches: Sequence[Value] = ()
    waiting_sinks: dict[Operation, list[Operation]] = {}
    for node in nodes:
        sinks = []
        if node.name == tfg.RETURN:
            fetches = node.operands
        elif node.name in _BACK_EDGES:
            sinks = [_split_back_edge(node, body)]
        else:
            _check_node(node)
            body.append(_executor_node(node, functions))
            node.replace_with(body.terminator)
        for sink in [*sinks, *waiting_sinks.pop(node, ())]:  # A sink goes right after the last of its inputs.
            later = next((value.op for value in sink.operands if value.op and value.op.block is not body), None)
            if later:
                waiting_sinks.setdefault(later, []).append(sink)
            else:
                body.append(sink)
                sink.set_operands(sink.operands)  # Some passes go by the order of uses.
    Builder(body, location=old.location).op("tf_executor.fetch", fetches)
    build = Builder(function.body, location=old.location)
    build.op("func.return", build.insert(Graph.around(body, old.location)).results)


def _in_order(body: Block) -> list[Operation]:
    """The nodes as written, except that each comes after its inputs. A back edge waits for nothing."""
    placed: dict[Operation, None] = {}
    entered = set()
    pending = body.ops[::-1]
    while pending:
        node = pending.pop()
        inputs = () if node.name in _BACK_EDGES else node.operands
        missing = [value.op for value in inputs if value.op is not None and value.op not in placed]
        if not missing:
            placed[node] = None
        elif node in entered:
            raise node.error("is on a cycle that has no NextIteration")
        else:
            entered.add(node)
            pending += [node, *reversed(missing)]
    return list(placed)


def _check_node(node: Operation) -> None:
    if node.spec.dialect != "tfg" or node.regions or node.name == tfg.GET_RESULT or not node.spec.registered:
        raise node.error("cannot be converted: it is not a node of a GraphDef")
    if _EXECUTOR_NODES.get(node.name.removeprefix("tfg.")) == "Merge" and len(node.results) == 3:
        node.results[1].set_type(TensorType(node.results[1].type.shape, I32))


def _split_back_edge(node: Operation, body: Block) -> Operation:
    """Add the source to `body`, and return the sink, which is in no block yet."""
    data = [value for value in node.operands if value.type not in (CONTROL, CONTROL_TOKEN)]
    if len(data) != 1 or len(node.results) != 2:
        raise node.error("expects one operand and one result")
    source = Builder(body, location=node.location).op(SOURCE, (), [data[0].type, TOKEN, CONTROL])
    output, token, control = source.results
    sink = Operation.create(SINK, [token, *node.operands], location=node.location)
    node.replace_with([output, control])
    return sink


def _executor_node(node: Operation, functions: Container[str]) -> Operation:
    inputs = node.operands
    name, types, attributes = node.name.removeprefix("tfg."), node.result_types[:-1], _attributes(node)
    if name in _EXECUTOR_NODES:
        kind = f"tf_executor.{_EXECUTOR_NODES[name]}"
        return Operation.create(kind, inputs, [*types, CONTROL], attributes, location=node.location)
    if name in functions and not facts_of(f"tf.{name}"):
        kept = {key: attributes[key] for key in ("device", "_disable_call_shape_inference") if key in attributes}
        name, attributes = "LegacyCall", {"_disable_call_shape_inference": FALSE, "f": SymbolRefAttr(name)} | kept
    elif name in _FUNCTIONAL:
        name, attributes["is_stateless"] = _FUNCTIONAL[name], name.startswith("Stateless")
    data = [value for value in inputs if value.type is not CONTROL]
    op = Operation.create(f"tf.{name}", data, types, attributes, location=node.location)
    return Island.build([op], op.results, inputs[len(data) :], node.location)


def _attributes(node: Operation) -> dict[str, AttributeLike]:
    """The `tf` dialect's spelling: `device`, and a plain symbol for a function, with its attributes beside it."""
    attributes: dict[str, AttributeLike] = {}
    for name, value in node.attributes.items():
        if isinstance(value, FuncAttr) and value.function.name:
            attributes[name] = value.function
            attributes |= {f"{name}.{key}": entry for key, entry in value.attributes.entries}
        elif isinstance(value, ArrayAttr):
            attributes[name] = [
                item.function if isinstance(item, FuncAttr) and not item.attributes.entries else item for item in value
            ]
        elif name != tfg.DEVICE:
            attributes[name] = value
    if (device := node.get_str(tfg.DEVICE)) is not None:
        attributes["device"] = _canonical_device(device)
    return attributes


@cache
def _canonical_device(device: str) -> StringAttr:
    return StringAttr(str(parse_device(device) or device))
