"""GraphDef to IR: a module with the graph as `@main`, and the library functions that it needs."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import set_entry_names
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.attributes import import_attribute
from tfx_opt.formats.graphdef.boundary import Boundary, Cutter
from tfx_opt.formats.graphdef.default_boundary import complete
from tfx_opt.formats.graphdef.defaults import spelled_in_graph
from tfx_opt.formats.graphdef.dtypes import element_of, shape_of
from tfx_opt.formats.graphdef.errors import GraphError, Origin
from tfx_opt.formats.graphdef.graph_builder import Context, GraphBuilder
from tfx_opt.formats.graphdef.legacy import name_shared_resources
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.node_locations import NodeLocations
from tfx_opt.formats.graphdef.nodes import ARGUMENTS, Body, Node, function_body
from tfx_opt.formats.graphdef.ordering import Ordering
from tfx_opt.ir import (
    I32,
    UNIT,
    Attribute,
    Diagnostic,
    DiagnosticError,
    IntegerAttr,
    Region,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
)
from tfx_opt.ir.locations import NameLoc, fuse
from tfx_opt.ir.verifier import verify

if TYPE_CHECKING:
    from tfx_opt.dialects.tfr.definitions import Definitions

_IN_THE_TYPE = ("_output_shapes", "_handle_dtypes", "_handle_shapes")
_MOST_CALLS = 1000  # A recursive function may make new argument types for ever.


class ImportOptions(NamedTuple):
    infer_shapes: bool = True
    use_output_shapes: bool = False
    """Believe the nodes' `_output_shapes`."""
    upgrade_legacy: bool = False
    """Turn TF1 control flow into If and While, and name shared resources. This edits the GraphDef."""
    original_function_names: bool = False
    """Record each function's name in the library, since its symbol gets a suffix."""
    op_defs: Sequence[Proto] = ()
    """Of custom ops."""
    debug_info: Proto | None = None
    """Stack traces, in place of those in the graph."""
    lift: bool = False
    """Make no graph and islands for a function in which every node simply runs."""
    definitions: Definitions | None = None
    """Of custom ops, which they replace. This edits the GraphDef."""

    def for_model(self, meta_graph: Proto) -> ImportOptions:
        """A model records its ops' OpDefs, which have the defaults that its nodes leave out."""
        recorded = meta_graph.meta_info_def.stripped_op_list.op
        defined = [each for each in recorded if self.definitions and self.definitions.of(f"tf.{each.name}")]
        return self._replace(upgrade_legacy=True, op_defs=[*defined, *self.op_defs])


def import_graph(
    graph: Proto, boundary: Boundary | None = None, options: ImportOptions | None = None, origin: Origin | None = None
) -> Module:
    """The verified module of a GraphDef. A fault in the graph raises `DiagnosticError`."""
    importer = Importer(graph, options, origin)
    importer.add_entry("main", boundary or Boundary())
    return importer.finish()


class Importer:
    """Makes any number of public functions from one graph. They share the library's functions."""

    def __init__(self, graph: Proto, options: ImportOptions | None = None, origin: Origin | None = None) -> None:
        self.module = Module.empty()
        self._graph = graph
        self._options = options = options or ImportOptions()
        self._origin = origin or Origin()
        try:
            self.library = Library(graph, options.op_defs)
            if options.definitions:
                from tfx_opt.formats.graphdef.defined_ops import describe_defined_ops

                describe_defined_ops(graph, self.library, options.definitions)
        except GraphError as error:
            raise self._origin.diagnose(error) from None
        self.module.spelled_attributes.update(spelled_in_graph(graph))
        if options.upgrade_legacy:
            name_shared_resources(graph, self.library)
        self._cutter = Cutter(graph, self.library)
        self._symbols: dict[str, str] = {}
        self._taken = {"main", *self.library.functions}
        self._suffixes: Counter[str] = Counter()
        self._pending: deque[tuple[str, dict[str, Attribute]]] = deque()
        self._call_types: dict[tuple[str, tuple[Type, ...]], Sequence[Type]] = {}
        self._bodies: dict[str, tuple[Body, Ordering]] = {}
        infer_call = self._infer_call if options.infer_shapes else None
        locations = NodeLocations(options.debug_info or graph.debug_info)
        self._context = Context(self.library, locations, self.symbol_of, infer_call, options.use_output_shapes, {})
        versions = graph.versions
        self.module.set_attr(
            "tf.versions",
            {
                "bad_consumers": [IntegerAttr(version, I32) for version in versions.bad_consumers],
                "min_consumer": IntegerAttr(versions.min_consumer, I32),
                "producer": IntegerAttr(versions.producer, I32),
            },
        )

    def completed(self, boundary: Boundary) -> Boundary:
        """With defaults for what it leaves out: Placeholders are fed, and nodes that nothing uses are fetched."""
        try:
            return complete(self._graph, boundary, self.library)
        except GraphError as error:
            raise self._origin.diagnose(error) from None

    def add_entry(self, symbol: str, boundary: Boundary) -> Func:
        """Add the part of the graph within `boundary`, as a public function."""
        self._taken.add(symbol)
        try:
            body = self._cutter.cut(boundary)
            function = self._build(symbol, body, Ordering(list(body)), "", private=False)
        except GraphError as error:
            raise self._origin.diagnose(error) from None
        names = {
            "control_outputs": boundary.control_outputs,
            "inputs": [node.name for node in body.arguments]
            if boundary.as_function
            else [f.name for f in boundary.feeds],
            "outputs": [node.name for node in body.result_nodes] or boundary.fetches,
        }
        if boundary.as_function or any(names.values()):
            set_entry_names(function, **names)
        return function

    def symbol_of(self, name: str) -> str:
        """The symbol of a library function, which `finish` imports."""
        if name not in self._symbols:
            function = self.library.function(name)
            while (symbol := f"{name}{self._suffixes[name]}") in self._taken:
                self._suffixes[name] += 1
            self._taken.add(symbol)
            self._symbols[name] = symbol
            self._pending.append((name, self._function_attributes(function)))
        return self._symbols[name]

    def finish(self) -> Module:
        """Import the functions that the entries need, and verify the module."""
        while self._pending:
            name, attributes = self._pending.popleft()
            try:
                function = self._build(self._symbols[name], *self._declared_body(name), name, private=True)
            except GraphError as error:
                raise self._origin.diagnose(error.in_function(name)) from None
            function.set_attrs(function.attributes | attributes)
        try:
            verify(self.module)
            if self._options.upgrade_legacy and self._has_executor_nodes():
                from tfx_opt.dialects.tf.transforms.functionalize import functionalize_control_flow

                functionalize_control_flow(self.module)
                verify(self.module)
            if self._options.definitions:
                self._options.definitions.decompose(self.module)
        except DiagnosticError as error:
            for diagnostic in error.diagnostics:
                self._place(diagnostic)
            raise
        return self.module

    def _has_executor_nodes(self) -> bool:
        return any(not isinstance(node, Island) for graph in self.module.walk(Graph) for node in graph.nodes)

    def _place(self, diagnostic: Diagnostic) -> None:
        """Put the file in front of an op's own location."""
        names = [part.name for part in diagnostic.location.walk() if isinstance(part, NameLoc)]
        node, _, function = names[-1].partition("@") if names else ("", "", "")
        diagnostic.location = fuse([self._origin.locate(function, node), diagnostic.location])

    def _function_attributes(self, function: Proto) -> dict[str, Attribute]:
        name = function.signature.name
        attributes = {f"tf.{key}": import_attribute(value, self.symbol_of) for key, value in function.attr.items()}
        if self._options.original_function_names:
            attributes.setdefault("tf._original_func_name", StringAttr(name))
        if function.signature.is_stateful:
            attributes["tf.signature.is_stateful"] = UNIT
        if gradient := self.library.gradients.get(name):
            attributes["tf.gradient"] = SymbolRefAttr(self.symbol_of(gradient))
        return attributes

    def _function_body(self, name: str) -> tuple[Body, Ordering]:
        """A function is built once for each way that it is called, but read once. The caller may set its arguments."""
        if name not in self._bodies:
            body = function_body(self.library.function(name), self.library)
            self._bodies[name] = body, Ordering(list(body))
        body, ordering = self._bodies[name]
        return copy(body), ordering

    def _declared_body(self, name: str) -> tuple[Body, Ordering]:
        function = self.library.function(name)
        body, ordering = self._function_body(name)
        if "_input_shapes" in function.attr:
            arguments = function.signature.input_arg
            shapes = [shape_of(shape) for shape in function.attr["_input_shapes"].list.shape] or [None] * len(arguments)
            if len(shapes) != len(arguments):
                raise GraphError(f"it has {len(arguments)} arguments, but {len(shapes)} shapes in '_input_shapes'")
            types = [TensorType(shape, element_of(argument.type)) for shape, argument in zip(shapes, arguments)]
            body.arguments = dict(zip(body.arguments, types))
        return body, ordering

    def _build(self, symbol: str, body: Body, ordering: Ordering, name: str, *, private: bool) -> Func:
        entry = GraphBuilder(body, ordering, name, self._context, may_lift=self._options.lift).build()
        results = entry.terminator.operand_types
        function = Func.build(symbol, entry.argument_types, results, private=private, body=Region(entry))
        function.set_argument_attrs([self._port_attributes(node) for node in body.arguments])
        function.set_result_attrs([self._port_attributes(node) for node in body.result_nodes])
        self.module.body.append(function)
        return function

    def _port_attributes(self, node: Node) -> dict[str, Attribute]:
        attributes: dict[str, Attribute] = {"tf.device": StringAttr(node.device)} if node.device else {}
        if node.op in ARGUMENTS or node.inputs:
            for name, value in sorted(node.proto.attr.items()):
                if name.startswith("_") and name not in _IN_THE_TYPE:
                    attributes[f"tf.{name}"] = import_attribute(value, self.symbol_of)
        return attributes

    def _infer_call(self, name: str, types: tuple[Type, ...]) -> Sequence[Type]:
        """Build the callee on the side, for these argument types."""
        key = (name, types)
        if key not in self._call_types:
            self._call_types[key] = ()  # What a recursive call gets.
            try:
                body, ordering = self._function_body(name)
                if len(types) == len(body.arguments) and len(self._call_types) < _MOST_CALLS:
                    body.arguments = dict(zip(body.arguments, map(drop_ref, types)))
                    aside = self._context._replace(locations=None, rename=str)
                    entry = GraphBuilder(body, ordering, name, aside, may_lift=True).build()
                    self._call_types[key] = entry.terminator.operand_types
            except GraphError:
                pass  # Reported when the function itself is imported.
        return self._call_types[key]
