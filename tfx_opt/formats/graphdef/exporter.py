"""IR to GraphDef: `@main` becomes the graph, and the other functions its library."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.dialects.tf.transforms.islands import require_exportable
from tfx_opt.formats.graphdef.attributes import export_attributes
from tfx_opt.formats.graphdef.defaults import drop_added_defaults
from tfx_opt.formats.graphdef.dtypes import dtype_of, value_dtype_of
from tfx_opt.formats.graphdef.entry_writer import (
    port_attributes,
    shape_attributes,
    write_as_function,
    write_for_session,
)
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.feed_export import expose_optional_feeds
from tfx_opt.formats.graphdef.graph_writer import GraphWriter, export_error
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.names import argument_name
from tfx_opt.formats.graphdef.node_writer import NodeWriter
from tfx_opt.formats.graphdef.nodes import split_tensor_name
from tfx_opt.formats.graphdef.saved_model_state import require_self_contained
from tfx_opt.ir import I32, ArrayAttr, DictAttr, IntegerAttr, to_attribute
from tfx_opt.ir.symbols import symbol_uses
from tfx_opt.support.naming import UniqueNames

_HELD_ELSEWHERE = ("tf.gradient", "tf.signature.is_stateful", ENTRY_FUNCTION)
_CURRENT_PRODUCER = 2474  # The version of the GraphDef format that TensorFlow 2.21 writes.


class ExportOptions(NamedTuple):
    for_session: bool = False
    """Write a graph that `tf.import_graph_def` loads and a session runs, with no `_Arg` and `_Retval` nodes."""
    entry_to_library: bool = False
    """Write `@main` as a library function too, and no nodes."""
    original_function_names: bool = False
    """Name functions by their `tf._original_func_name`."""
    op_defs: Sequence[Proto] = ()
    """Of custom ops."""


def export_graph(module: Module, options: ExportOptions | None = None) -> Proto:
    """The GraphDef of a verified module, each of whose islands wraps one op. Other IR raises `DiagnosticError`."""
    return Exporter(module, options or ExportOptions(), protos.new("GraphDef")).export()


@contextmanager
def blaming(function: Func) -> Iterator[None]:
    try:
        yield
    except GraphError as error:
        raise export_error(function, error) from None
    except UnicodeError:
        raise function.error("cannot be exported: a name or a device in it is not UTF-8") from None


def _drop_lost_colocations(nodes: Proto) -> None:
    """TensorFlow refuses a node that asks to be placed with one that a pass has removed."""
    groups = {f"loc:@{node.name}".encode() for node in nodes}
    for node in nodes:
        if "_class" in node.attr:
            classes = node.attr["_class"].list.s
            classes[:] = [name for name in classes if name in groups or not name.startswith(b"loc:@")]
            if not classes:
                del node.attr["_class"]


class Exporter:
    def __init__(self, module: Module, options: ExportOptions, graph: Proto) -> None:
        """`graph` is an empty GraphDef, to fill in."""
        self._module = module
        self._options = options
        self._functions = {function.symbol: function for function in functions_in(module)}
        self._graph = graph
        self.library = Library(self._graph, options.op_defs)
        self._nodes = NodeWriter(self.library, self._rename, plain=options.for_session)
        names = UniqueNames()
        self._names = {symbol: names.claim(self._wanted_name(each), "_") for symbol, each in self._functions.items()}

    def _wanted_name(self, function: Func) -> str:
        original = function.get_str("tf._original_func_name") if self._options.original_function_names else None
        return original or function.symbol

    def _rename(self, symbol: str) -> str:
        return self._names.get(symbol, symbol)

    def export(self) -> Proto:
        if self._options.for_session and "tf_saved_model.semantics" in self._module.attributes:
            require_self_contained(self._module)
        self._require_graphs()
        entries = [] if self._options.entry_to_library else [self._entry()]
        self.write_library(entries)
        for entry in entries:
            with blaming(entry):
                self._write_entry(entry)
        if self._options.for_session:
            expose_optional_feeds(self._graph, self._module, self._rename)
            self.make_portable()
        return self._graph

    def _require_graphs(self) -> None:
        for function in self._functions.values():
            if function.is_declaration:
                raise function.error("cannot be exported: it has no body")
            require_exportable(function)

    def write_library(self, entries: Collection[Func]) -> None:
        """Write all that is not the graph's own nodes, which the `entries` are to become."""
        self._require_graphs()
        self._write_versions()
        self._graph.library.SetInParent()
        declared = []
        for function in self._callees_first():  # A call needs its callee's signature, even in a cycle of calls.
            if function not in entries:
                with blaming(function):
                    declared.append(self._declare(function))
        for writer, proto in declared:
            with blaming(writer.function):
                self._define(writer, proto)

    def entry_writer(self, function: Func, names: UniqueNames | None = None) -> GraphWriter:
        return GraphWriter(function, self._nodes, in_library=False, names=names)

    def make_portable(self) -> None:
        """Take from the finished graph what a runtime might refuse."""
        for nodes in [self._graph.node, *[function.node_def for function in self._graph.library.function]]:
            _drop_lost_colocations(nodes)
        is_old = self._graph.versions.producer < _CURRENT_PRODUCER
        drop_added_defaults(self._graph, self._module, self.library, is_old=is_old)

    def _entry(self) -> Func:
        public = [function for function in self._functions.values() if function.is_public]
        if "main" in self._functions:
            return self._functions["main"]
        if self._options.for_session and len(public) == 1:
            return public[0]
        raise self._module.plain_error("entry function `main` must be present")

    def _write_versions(self) -> None:
        versions = self._module.get_attr("tf.versions", DictAttr) or DictAttr()
        proto = self._graph.versions
        proto.producer = _CURRENT_PRODUCER
        for name, value in versions.entries:
            numbers = [
                I32.wrap(each.value)
                for each in (value if isinstance(value, ArrayAttr) else [value])
                if isinstance(each, IntegerAttr)
            ]
            if name == "bad_consumers":
                proto.bad_consumers.extend(numbers)
            elif name in ("producer", "min_consumer") and numbers:
                setattr(proto, name, numbers[0])

    def _callees_first(self) -> list[Func]:
        """What `@main` needs and then the rest, each function after its callees and before its gradient."""
        order: list[Func] = []
        seen: set[str] = set()
        pending = [(symbol, False) for symbol in reversed(["main", *self._functions])]
        while pending:
            symbol, is_finished = pending.pop()
            function = self._functions.get(symbol)
            if function is not None and is_finished:
                order.append(function)
                pending.append((function.get_symbol("tf.gradient") or "", False))
            elif function is not None and symbol not in seen:
                seen.add(symbol)
                pending.append((symbol, True))
                pending += reversed([(reference.name, False) for _, reference in symbol_uses(function)])
        return order

    def _write_entry(self, function: Func) -> None:
        writer = self.entry_writer(function)
        if self._options.for_session:
            write_for_session(writer, self._graph.node)
        else:
            write_as_function(writer, self._graph.node, self._rename)

    def _declare(self, function: Func) -> tuple[GraphWriter, Proto]:
        writer = GraphWriter(function, self._nodes, in_library=True)
        proto = self._graph.library.function.add()
        signature = proto.signature
        signature.name = self._rename(function.symbol)
        self.library.functions[signature.name] = proto
        # TensorFlow's runtime passes only values to and from a function, and refuses one that declares a reference.
        dtype = value_dtype_of if self._options.for_session else dtype_of
        for key, values, ports in (
            ("inputs", function.arguments, signature.input_arg),
            ("outputs", writer.results, signature.output_arg),
        ):
            for value, name in zip(values, writer.entry_names(key, len(values)) or [function.symbol] * len(values)):
                ports.add(name=writer.names.claim(argument_name(split_tensor_name(name)[0])), type=dtype(value.type))
        return writer, proto

    def _define(self, writer: GraphWriter, proto: Proto) -> None:
        function, signature = writer.function, proto.signature
        for argument, port, given in zip(function.arguments, signature.input_arg, function.argument_attrs()):
            writer.references[argument] = port.name
            attributes = shape_attributes(argument.type) | port_attributes(given)
            export_attributes(attributes, proto.arg_attr[argument.index].attr, self._rename)
            if isinstance(unique_id := given.get("tf._resource_arg_unique_id"), IntegerAttr):
                proto.resource_arg_unique_id[argument.index] = unique_id.value % (1 << 32)
        writer.write(proto.node_def)
        for port, value in zip(signature.output_arg, writer.results):
            proto.ret[port.name] = writer.references[value]
        for name in [writer.references[control] for control in writer.controls]:
            signature.control_output.append(name)
            proto.control_ret[name] = name
        signature.is_stateful = function.get_flag("tf.signature.is_stateful")
        if self._options.for_session:  # A function that a pass made has no such flag, and TensorFlow would fold it.
            op_defs = map(self.library.find_op, {node.op for node in proto.node_def})
            signature.is_stateful |= any(op_def is not None and op_def.is_stateful for op_def in op_defs)
        self._write_function_attributes(function, proto)

    def _write_function_attributes(self, function: Func, proto: Proto) -> None:
        attributes = {k: v for k, v in function.attributes.items() if k.startswith("tf.") and k not in _HELD_ELSEWHERE}
        if isinstance(attributes.get("tf._input_shapes"), ArrayAttr):  # Passes change arguments without updating it.
            attributes["tf._input_shapes"] = to_attribute([ShapeAttr(type.shape) for type in function.type.inputs])
        export_attributes(attributes, proto.attr, self._rename)
        if gradient := function.get_symbol("tf.gradient"):
            self._graph.library.gradient.add(function_name=proto.signature.name, gradient_func=self._rename(gradient))
