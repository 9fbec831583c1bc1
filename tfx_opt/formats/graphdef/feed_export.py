"""Gives the export of a SavedModel one node for each optional feed, under the name that it had."""

from __future__ import annotations

from collections import Counter

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION, feed_defaults
from tfx_opt.dialects.tf.ops.tf_saved_model import SEMANTICS
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.attributes import Rename
from tfx_opt.formats.graphdef.dtypes import dtype_of, shape_of
from tfx_opt.formats.graphdef.names import argument_name, preferred_name
from tfx_opt.formats.graphdef.nodes import PARTITIONED_CALL_NODES
from tfx_opt.formats.graphdef.optional_feeds import OPTIONAL_FEED, constant_default, make_identity
from tfx_opt.formats.graphdef.tensors import export_tensor
from tfx_opt.ir import ElementsAttr
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.support.naming import UniqueNames


def expose_optional_feeds(graph: Proto, module: Module, rename: Rename) -> None:
    """Edit `graph`, the export of `module`. Only a feed whose default is a constant can be moved or shared."""
    if SEMANTICS not in module.attributes:
        return
    feeds = _Feeds(graph)
    feeds.restore_defaults(feed_defaults(module))
    feeds.share_copies({preferred_name(op) for op in module.walk(f"tf.{OPTIONAL_FEED}")})
    signatures = {rename(each.symbol) for each in functions_in(module) if ENTRY_FUNCTION in each.attributes}
    functions = {each.signature.name: each for each in graph.library.function if each.signature.name in signatures}
    calls = [(node, node.attr["f"].func.name) for node in graph.node if node.op in PARTITIONED_CALL_NODES]
    counts = Counter(callee for _, callee in calls)
    for call, callee in calls:
        if callee in functions and counts[callee] == 1:
            feeds.hoist(call, functions[callee])


class _Feeds:
    def __init__(self, graph: Proto) -> None:
        self._graph = graph
        self._nodes = {node.name: node for node in graph.node}
        self._names = UniqueNames(self._nodes)

    def restore_defaults(self, defaults: dict[str, ElementsAttr]) -> None:
        """A feed that a signature lists was an argument, and so has been written as a Placeholder."""
        for name, value in defaults.items():
            node = self._nodes.get(name)
            if node is None or node.op != "Placeholder" or node.attr["dtype"].type != dtype_of(value.type):
                continue
            if shapes_are_compatible(value.type.shape, shape_of(node.attr["shape"].shape)):
                node.op = OPTIONAL_FEED
                node.input.append(self._add_default(name, value))

    def share_copies(self, own_names: set[str]) -> None:
        """Each signature that was inlined brought its own copy: `rate`, `rate__1` and so on."""
        for name, node in self._nodes.items():
            first = name.rpartition("__")[0]
            if node.op != OPTIONAL_FEED or name in own_names or first not in own_names:
                continue
            if self._is_feed_of(first, constant_default(node, self._nodes)):
                make_identity(node)
                node.input[0] = first

    def hoist(self, call: Proto, function: Proto) -> None:
        """No node of a function can be fed, so a signature that was not inlined takes its feeds as arguments."""
        nodes = {node.name: node for node in function.node_def}
        ports = [*function.signature.input_arg, *function.signature.output_arg]
        names = UniqueNames([*nodes, *[port.name for port in ports]])
        for node in function.node_def:
            if node.op != OPTIONAL_FEED or (value := constant_default(node, nodes)) is None:
                continue
            outer = node.name if self._is_feed_of(node.name, value) else self._add_feed(node, value)
            dtype, argument = node.attr["dtype"].type, names.claim(argument_name(node.name), "_")
            call.input.insert(len(function.signature.input_arg), outer)
            call.attr["Tin"].list.type.append(dtype)
            function.signature.input_arg.add(name=argument, type=dtype)
            if "_input_shapes" in function.attr:
                function.attr["_input_shapes"].list.shape.append(node.attr["shape"].shape)
            make_identity(node)
            node.input[0] = argument

    def _is_feed_of(self, name: str, default: ElementsAttr | None) -> bool:
        node = self._nodes.get(name)
        if default is None or node is None or node.op != OPTIONAL_FEED:
            return False
        return constant_default(node, self._nodes) is default

    def _add_feed(self, like: Proto, default: ElementsAttr) -> str:
        node = self._add(like.name, OPTIONAL_FEED)
        for name in ("dtype", "shape"):
            node.attr[name].CopyFrom(like.attr[name])
        node.input.append(self._add_default(node.name, default))
        return str(node.name)

    def _add_default(self, feed: str, value: ElementsAttr) -> str:
        constant = self._add(f"{feed}/input", "Const")
        constant.attr["dtype"].type = dtype_of(value.type)
        export_tensor(value, constant.attr["value"].tensor, in_full=True)
        return str(constant.name)

    def _add(self, name: str, op: str) -> Proto:
        node = self._graph.node.add(name=self._names.claim(name, "_"), op=op)
        self._nodes[node.name] = node
        return node
