"""The nodes of a GraphDef or of a FunctionDef, with their inputs looked up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library, Signature
from tfx_opt.ir import Type

Output = tuple["Node", int]

ARGUMENTS, RESULTS = ("_Arg", "_DeviceArg"), ("_Retval", "_DeviceRetval")
MERGES, NEXT_ITERATIONS = ("Merge", "RefMerge", "_XlaMerge"), ("NextIteration", "RefNextIteration")

PARTITIONED_CALL_NODES = ("PartitionedCall", "StatefulPartitionedCall")


class Node:
    __slots__ = ("proto", "name", "op", "device", "inputs", "controls", "_signature")

    def __init__(self, proto: Proto) -> None:
        self.proto = proto
        self.name: str = proto.name
        self.op: str = proto.op
        self.device: str = proto.device
        self.inputs: list[Output] = []
        self.controls: list[Node] = []
        self._signature: Signature | None = None

    def signature(self, library: Library) -> Signature:
        """Worked out on demand, so that a node that is pruned may be of any op."""
        if self._signature is None:
            try:
                self._signature = library.signature(self.proto)
            except GraphError as error:
                raise error.in_node(self.name) from None
        return self._signature

    def sources(self) -> list[Node]:
        return [source for source, _ in self.inputs] + self.controls

    def forward_sources(self) -> list[Node]:
        """The nodes that this one waits for, without a loop's back edges."""
        if self.op in MERGES:
            return [source for source in self.sources() if source.op not in NEXT_ITERATIONS]
        return self.sources()

    def error(self, reason: str, hint: str | None = None) -> GraphError:
        return GraphError(reason, node=self.name, hint=hint)


class Body:
    """What becomes one function: nodes in the order of the file, and which of them are its arguments and results."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes: dict[str, Node] = {}
        for node in nodes:
            if not node.name:
                raise GraphError(f"a node of the op '{node.op}' has no name")
            if self.nodes.setdefault(node.name, node) is not node:
                raise node.error("its name is not unique")
        self.arguments: dict[Node, Type | None] = {}
        """Without a type, an argument has the one that its node declares."""
        self.results: list[Output] = []
        self.result_nodes: list[Node] = []
        """The `_Retval` of each result, if the graph has those."""
        self.control_results: list[Node] = []

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes.values())


def split_tensor_name(name: str) -> tuple[str, int]:
    """`node:1`, where `:0` may be left out."""
    node, colon, index = name.rpartition(":")
    return (node, int(index)) if colon and index.isascii() and index.isdigit() and len(index) < 10 else (name, 0)


def graph_body(graph: Proto) -> Body:
    return linked_body(graph.node)


def linked_body(protos: Iterable[Proto]) -> Body:
    body = Body(map(Node, protos))
    nodes = body.nodes
    for node in body:
        for name in node.proto.input:
            if name in nodes:
                node.inputs.append((nodes[name], 0))
            elif name.startswith("^"):
                node.controls.append(_source(body, node, name[1:], name))
            else:
                source, index = split_tensor_name(name)
                node.inputs.append((_source(body, node, source, name), index))
    return body


def _source(body: Body, user: Node, name: str, spelling: str) -> Node:
    if name not in body.nodes:
        raise user.error(f"its input '{spelling}' is not a node of the graph")
    return body.nodes[name]


def function_body(function: Proto, library: Library) -> Body:
    signature = function.signature
    arguments = [_argument(function, index) for index in range(len(signature.input_arg))]
    body = Body([*arguments, *map(Node, function.node_def)])
    body.arguments = dict.fromkeys(arguments)
    for node in body:
        for name in node.proto.input:
            if name.startswith("^"):
                node.controls.append(_source(body, node, name[1:], name))
            elif outputs := _function_outputs(body, name, library):
                node.inputs += outputs
            else:
                raise node.error(f"its input '{name}' is neither an argument nor an output of a node of the function")
    for result in signature.output_arg:
        name = function.ret.get(result.name, "")
        if len(outputs := _function_outputs(body, name, library)) != 1:
            raise GraphError(f"its result '{result.name}' is '{name}', which is not one tensor of the function")
        body.results += outputs
    for name in function.control_ret.values():
        if name not in body.nodes:
            raise GraphError(f"its control output '{name}' is not a node of the function")
    controls = set(function.control_ret.values())
    body.control_results = [node for node in body if node.name in controls]
    return body


def _argument(function: Proto, index: int) -> Node:
    argument = function.signature.input_arg[index]
    if argument.type_attr or argument.number_attr or argument.type_list_attr:
        raise GraphError(f"the type of its argument '{argument.name}' depends on an attribute, so it has no one type")
    proto = protos.new("NodeDef", name=argument.name, op="_Arg")
    if index in function.arg_attr:
        proto.attr.MergeFrom(function.arg_attr[index].attr)
    if index in function.resource_arg_unique_id:
        proto.attr["_resource_arg_unique_id"].i = function.resource_arg_unique_id[index]
    proto.attr["T"].type = argument.type
    return Node(proto)


def _function_outputs(body: Body, name: str, library: Library) -> list[Output]:
    """`argument`, `node:output:index`, or `node:output` for a whole list; nothing if there is no such tensor."""
    node_name, _, rest = name.partition(":")
    node = body.nodes.get(node_name)
    if node is None or node in body.arguments:
        return [(node, 0)] if node is not None and rest in ("", "0") else []
    signature = node.signature(library)
    output, index = split_tensor_name(rest)
    if output == rest:
        return [(node, i) for i, each in enumerate(signature.output_names()) if each.startswith(f"{output}:")]
    position = signature.output_index(output, index)
    return [] if position is None else [(node, position)]
