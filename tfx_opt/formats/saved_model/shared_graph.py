"""The one graph of a SavedModel, into which each signature and initializer is written."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME, ShapeAttr, is_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.attributes import export_attributes
from tfx_opt.formats.graphdef.entry_writer import hide_shapes_of_buckets
from tfx_opt.formats.graphdef.exporter import Exporter
from tfx_opt.formats.graphdef.graph_writer import GraphWriter, op_of
from tfx_opt.formats.graphdef.names import legal_node_name, preferred_name
from tfx_opt.formats.graphdef.optional_feeds import OPTIONAL_FEED
from tfx_opt.formats.saved_model.restoring import resource_key
from tfx_opt.ir import AttributeLike, ElementsAttr, Type, to_attribute
from tfx_opt.support.naming import UniqueNames
from tfx_opt.support.walks import reachable

_FEEDS = ("Placeholder", "PlaceholderV2", OPTIONAL_FEED)


class SharedGraph:
    """A node that equals an earlier one is left out. So the signatures share their weights, their feeds, and the
    nodes that open their variables, but never an effect: a session runs each signature on its own.
    """

    def __init__(self, exporter: Exporter, promised: Iterable[str]) -> None:
        """The names that are `promised` to feeds and fetches are given to no other node."""
        self._exporter = exporter
        self._promised = set(map(legal_node_name, promised))
        self._names = UniqueNames(self._promised)
        self._draft = protos.new("GraphDef")
        self.nodes: dict[str, Proto] = {}
        self._firsts: dict[Hashable, str] = {}

    def add(self, name: str, op: str, inputs: Sequence[str] = (), **attributes: AttributeLike) -> str:
        """Add a node, and return the name that it has got."""
        node = self._draft.node.add(op=op, input=inputs)
        converted = {key: to_attribute(value) for key, value in attributes.items()}
        export_attributes(converted, node.attr, str, in_full=True)
        name = legal_node_name(name)
        key = protos.encode(node) if op == "Const" else (name, protos.encode(node))
        if key not in self._firsts:
            self._firsts[key] = self._name(node, name)
        return self._firsts[key]

    def _name(self, node: Proto, wanted: str) -> str:
        name = node.name = wanted if wanted in self._promised else self._names.claim(wanted, "_")
        self._promised.discard(wanted)
        self.nodes[name] = node
        return name

    def add_constant(self, name: str, value: ElementsAttr) -> str:
        return self.add(name, "Const", dtype=value.type.element, value=value)

    def add_feed(self, name: str, type: Type, default: ElementsAttr | None = None) -> str:
        inputs = [] if default is None else [self.add_constant(f"{name}/input", default)]
        op = OPTIONAL_FEED if inputs else "Placeholder"
        return self.add(name, op, inputs, dtype=type.element, shape=ShapeAttr(type.shape))

    def add_function(self, function: Func, arguments: Sequence[str]) -> GraphWriter:
        """Add the nodes of its graph. What is returned says which tensor each value has become."""
        writer = self._exporter.entry_writer(function, self._names)
        writer.references.update(zip(function.arguments, arguments, strict=True))
        start = len(self._draft.node)
        writer.write(self._draft.node)
        hide_shapes_of_buckets(writer, self._draft.node)
        self.nodes.update({node.name: node for node in self._draft.node[start:]})
        twins: dict[str, str] = {}
        for island in [node for node in writer.graph.nodes if isinstance(node, Island)]:
            name, op = writer.references[island.control], op_of(island)
            proto = self.nodes[name]
            proto.input[:] = [_renamed(input, twins) for input in proto.input]
            if not any(map(is_ref, op.operand_types)):  # What such a node reads depends on when it runs.
                own_name = preferred_name(op)
                key = self._identity(proto, own_name)
                if proto.op in _FEEDS and own_name in self._promised:  # A signature lists this feed.
                    self._firsts[key] = self._name(self.nodes.pop(name), own_name)
                twins[name] = self._firsts.setdefault(key, name)
        for proto in self._draft.node[start:]:  # A loop's nodes, and added ones, are not in order.
            proto.input[:] = [_renamed(input, twins) for input in proto.input]
        writer.references.update({value: _renamed(name, twins) for value, name in writer.references.items()})
        return writer

    def _identity(self, node: Proto, own_name: str) -> Hashable:
        """Equal for nodes of which either will do."""
        op_def, key = self._exporter.library.find_op(node.op), resource_key(node)
        if key and node.attr["shared_name"].s not in (b"", ANONYMOUS_NAME.encode()) and not node.input:
            return key, node.device
        if op_def is None or op_def.is_stateful:
            return str(node.name)
        name, node.name = node.name, ""
        content = protos.encode(node)
        node.name = name
        return (own_name, content) if node.op in _FEEDS else content

    def needed_by(self, roots: Iterable[str]) -> list[Proto]:
        """The nodes that these tensors or nodes need, in the order in which they were added."""
        needed = reachable(map(node_of, roots), lambda name: map(node_of, self.nodes[name].input))
        return [node for name, node in self.nodes.items() if name in needed]


def node_of(input: str) -> str:
    return input.removeprefix("^").partition(":")[0]


def _renamed(input: str, names: dict[str, str]) -> str:
    node = node_of(input)
    return input.replace(node, names[node], 1) if node in names else input
