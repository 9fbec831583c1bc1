"""Where a graph is cut to make a function of it: its feeds, fetches and control outputs."""

from __future__ import annotations

from collections.abc import Container, Sequence
from difflib import get_close_matches
from itertools import count
from typing import Literal, NamedTuple

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import dtype_of, element_of, shape_of
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.nodes import (
    ARGUMENTS,
    RESULTS,
    Body,
    Node,
    Output,
    graph_body,
    linked_body,
    split_tensor_name,
)
from tfx_opt.ir import Shape, TensorType, Type
from tfx_opt.support.walks import reachable

PLACEHOLDERS = ("Placeholder", "PlaceholderV2")


class Feed(NamedTuple):
    """A tensor, `node` or `node:1`, that becomes an argument. What is not given is as the graph declares it."""

    name: str
    element: Type | None = None
    shape: Shape | Literal["declared"] | None = "declared"


class Boundary(NamedTuple):
    feeds: Sequence[Feed] = ()
    fetches: Sequence[str] = ()
    control_outputs: Sequence[str] = ()
    """Nodes that must run."""
    prune: bool = False
    """Leave out the nodes that none of those need."""
    as_function: bool = False
    """The graph's `_Arg` and `_Retval` nodes are the arguments and results."""
    legacy_fed_inputs: bool = False
    """A `LegacyFedInput` that is fed counts as a Placeholder."""


def cut(graph: Proto, boundary: Boundary, library: Library) -> Body:
    return _cut(graph_body(graph), boundary, library)


class Cutter:
    """Cuts one graph many times. It must not be edited between the cuts.

    After the first, a cut that prunes reads only the nodes that lead to its boundary.
    """

    def __init__(self, graph: Proto, library: Library) -> None:
        self._graph = graph
        self._library = library
        self._is_first = True
        self._whole = Body(())
        self._positions: dict[Node, int] = {}

    def cut(self, boundary: Boundary) -> Body:
        tensors = [*[feed.name for feed in boundary.feeds], *boundary.fetches]
        names = [*[split_tensor_name(tensor)[0] for tensor in tensors], *boundary.control_outputs]
        is_first, self._is_first = self._is_first, False
        if boundary.prune and names and not is_first:
            if not self._positions:
                self._whole = graph_body(self._graph)
                self._positions = {node: position for position, node in enumerate(self._whole)}
            if all(name in self._whole.nodes for name in names):
                nodes = reachable([self._whole.nodes[name] for name in names], Node.sources)
                part = linked_body(node.proto for node in sorted(nodes, key=self._positions.__getitem__))
                return _cut(part, boundary, self._library, self._whole.nodes)
        return cut(self._graph, boundary, self._library)


def _cut(body: Body, boundary: Boundary, library: Library, taken: Container[str] = ()) -> Body:
    """`taken` has the names of any nodes that were left out of `body`."""
    if boundary.as_function:
        if boundary.prune or boundary.feeds or boundary.fetches:
            raise GraphError("a graph that is imported as a function takes no feeds, fetches or pruning")
        body.arguments = dict.fromkeys(_numbered(body, ARGUMENTS))
        body.result_nodes = _numbered(body, RESULTS)
        body.results = [_returned(node) for node in body.result_nodes]
    else:
        fed = _feed_all(body, boundary, library, taken)
        for name in boundary.fetches:
            body.results.append(fed.get(split_tensor_name(name)) or _tensor(body, name, "Output", library))
    if len(set(boundary.control_outputs)) != len(boundary.control_outputs):
        raise GraphError("Control outputs must be unique")
    for name in boundary.control_outputs:
        if name not in body.nodes:
            raise GraphError(f"Control output '{name}' is missing", hint=_suggestion(body, name))
        body.control_results.append(body.nodes[name])
    if boundary.prune and (roots := [*body.arguments, *[node for node, _ in body.results], *body.control_results]):
        needed = reachable(roots, Node.sources)
        body.nodes = {node.name: node for node in body if node in needed}
    return body


def _numbered(body: Body, ops: Sequence[str]) -> list[Node]:
    nodes: dict[int, Node] = {}
    for node in body:
        if node.op in ops:
            if "index" not in node.proto.attr:
                raise node.error("attribute 'index' is missing")
            if (other := nodes.setdefault(node.proto.attr["index"].i, node)) is not node:
                raise node.error(f"it has the same index as the {other.op} '{other.name}'")
    if missing := set(range(len(nodes))) - set(nodes):
        raise GraphError(f"the graph has no {ops[0]} node with the index {min(missing)}")
    return [nodes[index] for index in range(len(nodes))]


def _returned(node: Node) -> Output:
    if len(node.inputs) != 1:
        raise node.error(f"it has {len(node.inputs)} inputs, but {node.op} takes 1")
    return node.inputs[0]


def _suggestion(body: Body, name: str) -> str | None:
    close = get_close_matches(name, list(body.nodes)[-5000:], 1)
    return f"did you mean '{close[0]}'?" if close else None


def _named(body: Body, name: str, role: str) -> Node:
    if name not in body.nodes:
        raise GraphError(f"{role} {name} was not found in graph", hint=_suggestion(body, name))
    return body.nodes[name]


def _tensor(body: Body, name: str, role: str, library: Library) -> Output:
    node_name, index = split_tensor_name(name)
    node = _named(body, node_name, role)
    if node.op in RESULTS and role == "Output" and index == 0:
        return _returned(node)
    if index >= (outputs := len(node.signature(library).outputs)):
        hint = None if outputs else "a node with no outputs can be named in -tf-control-output-arrays"
        raise GraphError(f"Invalid {role.lower()} index {index} specified for node: {node_name}", hint=hint)
    return node, index


def _feed_all(body: Body, boundary: Boundary, library: Library, taken: Container[str]) -> dict[tuple[str, int], Output]:
    """Give each feed a node of its own with no inputs, which stands in for the fed tensor."""
    fed: dict[tuple[str, int], Output] = {}
    replaced: dict[Node, Node] = {}
    for feed in boundary.feeds:
        name, index = key = split_tensor_name(feed.name)
        if key in fed:
            raise GraphError(f"tensor {feed.name} is repeated in the feeds")
        node = _named(body, name, "Input")
        if node.op == "LegacyFedInput" and boundary.legacy_fed_inputs and index == 0:
            declared, outputs = TensorType(None, _legacy_element(node, feed)), 1
        else:
            _tensor(body, feed.name, "Input", library)
            declared, outputs = declared_type(node, index, library), len(node.signature(library).outputs)
        type = TensorType(declared.shape if feed.shape == "declared" else feed.shape, feed.element or declared.element)
        if node.op not in ("Placeholder", *ARGUMENTS):
            stem = f"{name}_{index}"
            names = (f"{stem}_{number}" if number else stem for number in count())
            free = (each for each in names if each not in body.nodes and each not in taken)
            stand_in = _placeholder(name if outputs == 1 else next(free), type)
            if outputs == 1:
                replaced[node] = stand_in
            node = body.nodes[stand_in.name] = stand_in
        body.arguments[node] = type
        fed[key] = (node, 0)
    if any(node.name != name for (name, _), (node, _) in fed.items()) or replaced:
        for node in body:
            node.inputs = [fed.get((source.name, index), (source, index)) for source, index in node.inputs]
            node.controls = [replaced.get(source, source) for source in node.controls]
            for source, index in node.inputs:
                if source in replaced:
                    raise node.error(f"its input '{source.name}:{index}' does not exist: that node has 1 output")
    return fed


def _placeholder(name: str, type: TensorType) -> Node:
    proto = protos.new("NodeDef", name=name, op="Placeholder")
    proto.attr["dtype"].type = dtype_of(type)
    return Node(proto)


def _legacy_element(node: Node, feed: Feed) -> Type:
    declared = node.proto.attr["output_types"].list.type if "output_types" in node.proto.attr else []
    if feed.element is None and not declared:
        raise node.error("it declares no type", hint="give one with -tf-input-data-types")
    return feed.element or element_of(declared[0])


def declared_type(node: Node, index: int, library: Library) -> TensorType:
    signature = node.signature(library)
    element, attributes = drop_ref(signature.outputs[index]), signature.attributes
    if node.op in (*PLACEHOLDERS, "PlaceholderWithDefault") and "shape" in attributes:
        return TensorType(placeholder_shape(attributes["shape"].shape, library.producer), element)
    shapes = attributes["_output_shapes"].list.shape if "_output_shapes" in attributes else ()
    return TensorType(shape_of(shapes[index]) if index < len(shapes) else None, element)


def placeholder_shape(shape: Proto, producer: int) -> Shape | None:
    """Until version 22 of the format, a Placeholder of any shape looked like a scalar."""
    return None if producer < 22 and not shape.dim else shape_of(shape)
