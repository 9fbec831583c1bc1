"""What sets a TF1 graph apart."""

from __future__ import annotations

from functools import cache

from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.nodes import MERGES

_SHARED_BY_NODE_NAME = ("Variable", "VariableV2", "BatchFunction")


def has_tf1_control_flow(graph: Proto) -> bool:
    scopes = [graph.node, *[function.node_def for function in graph.library.function]]
    return any(node.op in ("Switch", "RefSwitch", *MERGES) for nodes in scopes for node in nodes)


def name_shared_resources(graph: Proto, library: Library) -> None:
    """A resource with no `shared_name` goes by its node's name, which passes do not keep. Write that name in."""

    @cache
    def is_shared_by_node_name(op: str) -> bool:
        op_def = library.find_op(op)
        declared = {attribute.name for attribute in op_def.attr} if op_def else set()
        return "shared_name" in declared and (op in _SHARED_BY_NODE_NAME or "use_node_name_sharing" in declared)

    scopes = [("", graph.node), *[(f"@{name}", function.node_def) for name, function in library.functions.items()]]
    for suffix, nodes in scopes:
        for node in nodes:
            if is_shared_by_node_name(node.op):
                is_plain = node.op in _SHARED_BY_NODE_NAME
                shared_name = node.attr["shared_name"]
                shared_name.s = shared_name.s or (node.name if is_plain else node.name + suffix).encode()
