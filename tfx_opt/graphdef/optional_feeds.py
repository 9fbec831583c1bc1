"""`PlaceholderWithDefault` nodes: tensors that may be fed, and that have a value if they are not."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.entry_function import feed_defaults
from tfx_opt.graphdef.boundary import Feed
from tfx_opt.graphdef.dtypes import dtype_of, shape_of
from tfx_opt.graphdef.errors import GraphError, Origin
from tfx_opt.graphdef.nodes import split_tensor_name
from tfx_opt.graphdef.tensors import export_tensor, import_tensor
from tfx_opt.ir import ElementsAttr
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.protos import Proto
from tfx_opt.rewrite.naming import UniqueNames

_OP = "PlaceholderWithDefault"


def settle_unfed(graph: Proto, feeds: Collection[Feed]) -> None:
    """The user has chosen all the feeds, so each other optional one is its default, and passes may fold it."""
    fed = {split_tensor_name(feed.name)[0] for feed in feeds}
    for node in graph.node:
        if node.op == _OP and node.name not in fed and "dtype" in node.attr:
            node.op = "Identity"
            node.attr["T"].CopyFrom(node.attr["dtype"])
            del node.attr["dtype"]
            node.attr.pop("shape", None)


def defaults_of(graph: Proto, feeds: Iterable[Feed], origin: Origin) -> dict[str, ElementsAttr]:
    """The defaults of the optional ones among `feeds`, by node. An argument can keep only a constant one."""
    nodes = {node.name: node for node in graph.node}
    defaults = {}
    for name in dict.fromkeys(split_tensor_name(feed.name)[0] for feed in feeds):
        if name in nodes and nodes[name].op == _OP:
            if (value := _constant_default(nodes[name], nodes)) is not None:
                defaults[name] = value
            else:
                origin.advise(
                    f"the input '{name}' must now be fed, since its default is not a constant",
                    "to keep it optional, name the outputs with -tf-output-arrays in place of the signature",
                )
    return defaults


def _constant_default(node: Proto, nodes: dict[str, Proto]) -> ElementsAttr | None:
    source: Proto | None = node
    for _ in nodes:  # More steps than nodes would be a cycle.
        source = nodes.get(split_tensor_name(source.input[0])[0]) if source and len(source.input) == 1 else None
        if source is None or source.op != "Identity":
            break
    if source is None or source.op != "Const" or source.input or "value" not in source.attr:
        return None
    try:
        return import_tensor(source.attr["value"].tensor)
    except GraphError as error:
        raise error.in_node(source.name) from None


def restore_defaults(graph: Proto, module: Module) -> None:
    """In the export of `module`, make optional again the Placeholders whose defaults it records."""
    defaults = feed_defaults(module)
    placeholders = [node for node in graph.node if node.name in defaults and node.op == "Placeholder"]
    names = UniqueNames(node.name for node in graph.node) if placeholders else UniqueNames()
    for node in placeholders:
        value, shape = defaults[node.name], shape_of(node.attr["shape"].shape)
        if dtype_of(value.type) == node.attr["dtype"].type and shapes_are_compatible(value.type.shape, shape):
            constant = graph.node.add(name=names.claim(f"{node.name}/input", "_"), op="Const")
            constant.attr["dtype"].type = dtype_of(value.type)
            export_tensor(value, constant.attr["value"].tensor, in_full=True)
            node.op = _OP
            node.input.append(constant.name)
