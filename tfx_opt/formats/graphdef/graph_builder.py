"""Builds the body of one function from its nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SOURCE, TOKEN, Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import RESOURCE, drop_ref, drop_subtypes, is_ref
from tfx_opt.formats.graphdef.attributes import Rename, import_attribute
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library, Signature
from tfx_opt.formats.graphdef.node_forms import NodeForm, full_device, is_executor_node, node_form
from tfx_opt.formats.graphdef.node_locations import NodeLocations
from tfx_opt.formats.graphdef.nodes import Body, Node
from tfx_opt.formats.graphdef.ordering import Ordering
from tfx_opt.formats.graphdef.result_types import control_flow_types, declared_types, listed_shapes
from tfx_opt.ir import Attribute, Block, Builder, ElementsAttr, Location, Operation, Region, TensorType, Type, Value
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES, Attributes
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.locations import UNKNOWN_LOC
from tfx_opt.support.walks import reachable

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.shapes import KnownValues

_ISLAND, _YIELD = spec_for("tf_executor.island"), spec_for("tf_executor.yield")


class Context(NamedTuple):
    """What the functions of one import share."""

    library: Library
    locations: NodeLocations | None
    rename: Rename
    infer_call: Callable[[str, tuple[Type, ...]], Sequence[Type]] | None
    """The result types of a function for some argument types. Without it, no shapes are inferred."""
    use_output_shapes: bool
    forms: dict[tuple[Signature, str], NodeForm]
    """By signature and device, for the nodes that name no function and so do not depend on `rename`."""


class GraphBuilder:
    """The ops stand in islands of a `tf_executor.graph`. With `may_lift`, they do so only where it matters."""

    def __init__(self, body: Body, ordering: Ordering, function: str, context: Context, *, may_lift: bool) -> None:
        self._body = body
        self._function = function
        self._context = context
        self._ordering = ordering
        self._is_lifted = may_lift and _is_straight_line(body)
        self._block = Block()
        self._outputs: dict[Node, Sequence[Value]] = {}
        self._control: dict[Node, Value] = {}
        self._loop_merges: list[tuple[Node, Operation]] = []
        self._call_forms: dict[tuple[Signature, str], NodeForm] = {}
        self._constants: dict[tuple[int, Attribute], Attributes] = {}

    def build(self) -> Block:
        """The function's entry block: its arguments, the graph or its ops, and a return."""
        body, entry = self._body, self._block if self._is_lifted else Block()
        for node, type in body.arguments.items():
            self._outputs[node] = [entry.add_argument(type or self._declared_argument_type(node))]
        skipped = {*body.arguments, *body.result_nodes}
        for node in self._ordering.by_device:
            try:
                if node in skipped:
                    full_device(node.device)
                else:
                    self._add(node)
            except GraphError as error:
                raise error.in_node(node.name) from None
        for node, merge in self._loop_merges:
            merge.set_operands([*self._checked_operands(node), *self._controls(node.controls)])
        awaited = [*body.control_results, *[source for node in body.result_nodes for source in node.controls]]
        controls = [self._control[node] for node in dict.fromkeys(awaited) if node in self._control]
        results = [self._output(node, index) for node, index in body.results]
        build = Builder(entry)
        if not self._is_lifted:
            Builder(self._block).op("tf_executor.fetch", [*results, *controls])
            results = list(build.insert(Graph.around(self._block)).results)
        build.op("func.return", results)
        return entry

    def _declared_argument_type(self, node: Node) -> Type:
        library = self._context.library
        return declared_types(node.signature(library), library.producer)[0]

    def _add(self, node: Node) -> None:
        context = self._context
        signature = node.signature(context.library)
        names_function = signature.has_function_attribute or node.op in context.library.functions
        forms = self._call_forms if names_function else context.forms
        form = forms.get((signature, node.device))
        if form is None:
            form = forms[signature, node.device] = node_form(signature, node.device, context.library, context.rename)
        if len(node.inputs) != len(signature.inputs):
            raise GraphError(f"it has {len(node.inputs)} inputs, but this {node.op} takes {len(signature.inputs)}")
        location = context.locations.of(node, self._function) if context.locations else UNKNOWN_LOC
        if form.kind is not None:
            self._add_executor_node(node, signature, form, location)
        elif node.op == "Const":
            self._add_op(node, self._constant(node, signature, form, location))
        else:
            self._add_op(node, self._typed_op(node, signature, form, location))

    def _constant(self, node: Node, signature: Signature, form: NodeForm, location: Location) -> Operation:
        value = node.proto.attr.get("value")
        tensor = None if value is None else import_attribute(value, self._context.rename)
        if not isinstance(tensor, ElementsAttr):
            raise GraphError("attribute 'value' must be a tensor")
        if tensor.type.element is not signature.outputs[0]:
            raise GraphError(f"its value is a {tensor.type}, but its dtype is {signature.outputs[0]}")
        key = (id(form), tensor)
        if key not in self._constants:
            self._constants[key] = MappingProxyType(form.attributes | {"value": tensor})
        return Operation(form.spec, [], [tensor.type], self._constants[key], location)

    def _typed_op(self, node: Node, signature: Signature, form: NodeForm, location: Location) -> Operation:
        context = self._context
        operands = self._checked_operands(node)
        if inferred := form.inferred.get(tuple([operand.type for operand in operands])):
            op = Operation(form.spec, operands, inferred, form.attributes, location)
        else:
            op = Operation(form.spec, operands, form.types, form.all_attributes, location)
            is_function = node.op in context.library.functions
            if op.results and (context.infer_call or not (operands or is_function)):
                self._infer(op, form)
        # Nothing else may know the shape of a variable that comes in as an argument.
        if context.use_output_shapes or (context.infer_call and node.op == "ReadVariableOp"):
            for result, shape in zip(op.results, listed_shapes(signature, "_output_shapes")):
                if shape is not None:
                    result.set_type(TensorType(shape, result.type.element))
        op.set_attrs(form.attributes)
        return op

    def _infer(self, op: Operation, form: NodeForm) -> None:
        from tfx_opt.dialects.tf import shapes

        if form.callee is None or self._context.infer_call is None:
            if shapes.refine_results(op, self._known_values):
                form.inferred[tuple(op.operand_types)] = op.result_types
            return
        for result, type in zip(op.results, self._context.infer_call(form.callee, tuple(op.operand_types))):
            result.set_type(shapes.meet(result.type, type))

    @cached_property
    def _known_values(self) -> KnownValues:
        from tfx_opt.dialects.tf.shapes import KnownValues

        return KnownValues()

    def _add_op(self, node: Node, op: Operation) -> None:
        if self._is_lifted:
            self._block.append(op)
            self._outputs[node] = op.results
            return
        inside = Block()
        inside.append(op)
        inside.append(Operation(_YIELD, list(op.results), (), NO_ATTRIBUTES, op.location))
        controls = self._controls(node.controls) if node.controls else []
        island = Island(_ISLAND, controls, [*op.result_types, CONTROL], NO_ATTRIBUTES, op.location)
        island.set_regions([Region(inside)])
        self._append(node, island)

    def _add_executor_node(self, node: Node, signature: Signature, form: NodeForm, location: Location) -> None:
        assert form.kind is not None
        is_loop = form.kind == "Merge" and len(node.forward_sources()) < len(node.sources())
        operands = [] if is_loop else self._checked_operands(node)
        controls = [] if is_loop else self._controls(node.controls)
        if form.kind == "NextIteration":
            source = Operation(spec_for(SOURCE), [], [operands[0].type, TOKEN, CONTROL], form.attributes, location)
            self._block.insert(source, before=self._block.first)
            self._block.append(
                Operation(form.spec, [source.results[1], *operands, *controls], (), form.attributes, location)
            )
            self._outputs[node], self._control[node] = source.results[:1], source.results[-1]
            return
        types = form.types
        if self._context.infer_call:
            types = control_flow_types(form.kind, signature, [operand.type for operand in operands], is_loop)
        op = Operation(form.spec, [*operands, *controls], [*types, CONTROL], form.attributes, location)
        self._append(node, op)
        if is_loop:
            self._loop_merges.append((node, op))

    def _append(self, node: Node, op: Operation) -> None:
        self._block.append(op)
        self._outputs[node], self._control[node] = op.results[:-1], op.results[-1]

    def _output(self, node: Node, index: int) -> Value:
        outputs = self._outputs.get(node, ())
        if index >= len(outputs):
            raise GraphError(f"'{node.name}:{index}' does not exist: that node has {len(outputs)} output(s)")
        return outputs[index]

    def _checked_operands(self, node: Node) -> list[Value]:
        library = self._context.library
        try:
            operands = [self._output(source, index) for source, index in node.inputs]
        except GraphError as error:
            raise node.error(f"its input {error}") from None
        for (source, index), operand, expected in zip(node.inputs, operands, node.signature(library).inputs):
            if operand.type.element is not expected:
                is_fed = source in self._body.arguments
                given = operand.type.element if is_fed else source.signature(library).outputs[index]
                if not _is_passable(given, expected):
                    reason = f"its input '{source.name}:{index}' is of {given}, but must be of {expected}"
                    raise node.error(reason, None if is_fed else _frozen_variable_hint(source, expected))
        return operands

    def _controls(self, sources: list[Node]) -> list[Value]:
        """Arguments are always ready, so nothing waits for them."""
        awaited = [source for source in dict.fromkeys(sources) if source in self._control]
        if len(awaited) > 1:
            awaited.sort(key=self._ordering.by_file.__getitem__)
        return [self._control[source] for source in awaited]


def _is_straight_line(body: Body) -> bool:
    """Whether every node runs, once: there is no TF1 control flow, and a result needs each."""
    ends = [*[node for node, _ in body.results], *body.control_results, *body.result_nodes]
    needed = reachable(ends, Node.sources)
    return all(node in body.arguments or (node in needed and not is_executor_node(node.op)) for node in body)


def _is_passable(given: Type, expected: Type) -> bool:
    return expected in (given, drop_ref(given), drop_subtypes(given))


def _frozen_variable_hint(source: Node, expected: Type) -> str | None:
    """Freezing replaces variables with constants, and leaves the nodes that need them to be variables."""
    if not (is_ref(expected) or expected is RESOURCE):
        return None
    while source.op in ("Identity", "Switch", "Enter") and source.inputs:
        source = source.inputs[0][0]
    if source.op != "Const":
        return None
    return (
        f"'{source.name}' was a variable, and was frozen into a constant although this node needs a variable; "
        "freeze the model in inference mode (training=False), or leave the node out with -tf-output-arrays and "
        "-tf-prune-unused-nodes"
    )
