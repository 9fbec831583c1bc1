"""`PlaceholderWithDefault` nodes: tensors that may be fed, and that have a value if they are not."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.boundary import Feed
from tfx_opt.formats.graphdef.errors import GraphError, Origin
from tfx_opt.formats.graphdef.nodes import split_tensor_name
from tfx_opt.formats.graphdef.tensors import import_tensor
from tfx_opt.ir import ElementsAttr

OPTIONAL_FEED = "PlaceholderWithDefault"


def settle_unfed(graph: Proto, feeds: Collection[Feed]) -> None:
    """The user has chosen all the feeds, so each other optional one is its default, and passes may fold it."""
    fed = {split_tensor_name(feed.name)[0] for feed in feeds}
    for node in graph.node:
        if node.op == OPTIONAL_FEED and node.name not in fed and "dtype" in node.attr:
            make_identity(node)


def defaults_of(
    graph: Proto, signatures: Mapping[str, Sequence[Feed]], origin: Origin
) -> dict[str, dict[str, ElementsAttr]]:
    """The defaults of each signature's optional feeds, by node. An argument can keep only a constant one."""
    nodes = {node.name: node for node in graph.node}
    defaults: dict[str, dict[str, ElementsAttr]] = {}
    for signature, feeds in signatures.items():
        for name in [split_tensor_name(feed.name)[0] for feed in feeds]:
            if name not in nodes or nodes[name].op != OPTIONAL_FEED:
                continue
            if (value := constant_default(nodes[name], nodes)) is not None:
                defaults.setdefault(signature, {})[name] = value
            else:
                origin.advise(
                    f"the input '{name}' must now be fed to '{signature}', since its default is not a constant",
                    "to keep it optional, name the outputs with -tf-output-arrays in place of the signature",
                )
    return defaults


def constant_default(feed: Proto, nodes: Mapping[str, Proto]) -> ElementsAttr | None:
    """`nodes` are those of the feed's graph or function."""
    source: Proto | None = feed
    for _ in nodes:  # More steps than nodes would be a cycle.
        source = nodes.get(source.input[0].partition(":")[0]) if source and len(source.input) == 1 else None
        if source is None or source.op != "Identity":
            break
    if source is None or source.op != "Const" or source.input or "value" not in source.attr:
        return None
    try:
        return import_tensor(source.attr["value"].tensor)
    except GraphError as error:
        raise error.in_node(source.name) from None


def make_identity(feed: Proto) -> None:
    feed.op = "Identity"
    feed.attr["T"].CopyFrom(feed.attr["dtype"])
    del feed.attr["dtype"]
    feed.attr.pop("shape", None)
