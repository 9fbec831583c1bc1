from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, FunctionLike
from tfx_opt.dialects.tf.ops import tfg
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.table import facts_of
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, SOURCE, TOKEN, Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import FuncAttr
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
    SymbolRefAttr,
    SymbolTable,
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
    functions = SymbolTable(module)
    for op in module.body:
        if op.name == tfg.GRAPH:
            version = tfg.version_of(op.attributes["version"])
            assert version is not None
            producer, min_consumer, *bad = [IntegerAttr(n, I32) for n in (*version[:2], *version.bad_consumers)]
            module.set_attr("tf.versions", {"producer": producer, "min_consumer": min_consumer, "bad_consumers": bad})
            function = Func.build("main", (), (), private=False, location=op.location)
        elif isinstance(op, FunctionLike) and op.name == tfg.FUNC:
            function = _declare(op)
        else:
            continue
        _Conversion(op, function, functions).run()
        Builder.before(op).insert(function)
        op.erase()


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


class _Conversion:
    """Builds the body of `function` from the nodes of `old`."""

    def __init__(self, old: Operation, function: Func, functions: SymbolTable) -> None:
        self.old, self.function, self.functions = old, function, functions
        self.body = Block()
        # The tokens of arguments get no entry: an argument is ready before any node runs.
        self.values: dict[Value, Value] = dict(zip(old.body.arguments[::2], function.arguments))
        self.waiting_sinks: dict[Operation, list[Operation]] = {}
        self.tokens: dict[Operation, Value] = {}

    def run(self) -> None:
        returned: list[Value] = []
        for node in self._in_order():
            if node.name == tfg.RETURN:
                returned = list(node.operands)
            elif node.name in _BACK_EDGES:
                self._add_source(node)
            else:
                self._add_node(node)
            for back_edge in self.waiting_sinks.pop(node, ()):
                self._add_sink(back_edge)
        Builder(self.body, location=self.old.location).op("tf_executor.fetch", self._converted(returned))
        build = Builder(self.function.body, location=self.old.location)
        build.op("func.return", build.insert(Graph.around(self.body, self.old.location)).results)

    def _in_order(self) -> list[Operation]:
        """The nodes as written, except that each comes after its inputs. A back edge waits for nothing."""
        placed: dict[Operation, None] = {}
        entered = set()
        pending = self.old.body.ops[::-1]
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

    def _converted(self, values: list[Value]) -> list[Value]:
        return [self.values[value] for value in values if value in self.values]

    def _add_source(self, node: Operation) -> None:
        data, _ = tfg.split_controls(node.operands)
        if len(data) != 1 or len(node.results) != 2:
            raise node.error("expects one operand and one result")
        source = Builder(self.body, location=node.location).op(SOURCE, (), [data[0].type, TOKEN, CONTROL])
        output, self.tokens[node], control = source.results
        self.values |= {node.results[0]: output, node.results[1]: control}
        self._add_sink(node)

    def _add_sink(self, node: Operation) -> None:
        """The sink goes right after the last of its inputs."""
        if later := next((value.op for value in node.operands if value.op and value not in self.values), None):
            self.waiting_sinks.setdefault(later, []).append(node)
        else:
            operands = [self.tokens[node], *self._converted(list(node.operands))]
            Builder(self.body, location=node.location).op(SINK, operands)

    def _add_node(self, node: Operation) -> None:
        if node.spec.dialect != "tfg" or node.regions or node.name == tfg.GET_RESULT or not node.spec.registered:
            raise node.error("cannot be converted: it is not a node of a GraphDef")
        data, controls = map(self._converted, tfg.split_controls(node.operands))
        name, types, attributes = node.name.removeprefix("tfg."), node.result_types[:-1], _attributes(node)
        if name in _EXECUTOR_NODES:
            kind = f"tf_executor.{_EXECUTOR_NODES[name]}"
            if kind == "tf_executor.Merge" and len(types) == 2:
                types[1] = TensorType(types[1].shape, I32)
            new = Operation.create(kind, [*data, *controls], [*types, CONTROL], attributes, location=node.location)
        else:
            if name in self.functions.symbols and not facts_of(f"tf.{name}"):
                kept = {
                    key: attributes[key] for key in ("device", "_disable_call_shape_inference") if key in attributes
                }
                name, attributes = (
                    "LegacyCall",
                    {"_disable_call_shape_inference": FALSE, "f": SymbolRefAttr(name)} | kept,
                )
            elif name in _FUNCTIONAL:
                name, attributes["is_stateless"] = _FUNCTIONAL[name], name.startswith("Stateless")
            op = Operation.create(f"tf.{name}", data, types, attributes, location=node.location)
            new = Island.build([op], op.results, controls, node.location)
        self.body.append(new)
        self.values.update(zip(node.results, new.results))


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
        attributes["device"] = str(parse_device(device) or device)
    return attributes
