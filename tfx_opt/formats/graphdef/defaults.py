"""Keeps an export from spelling out the defaults that its input left out.

A runtime refuses an attribute that is newer than itself, even at its default, and the IR fills defaults in. Other
readers need attributes that TensorFlow does not. So an attribute at its default is written if the input had it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from tfx_opt.dialects.builtin import Module, SpelledAttributes
from tfx_opt.dialects.tf.ops.markers import ALWAYS_SPELLED
from tfx_opt.dialects.tf.ops.table import derived_attributes
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.library import Library

_ADDED_TO_OLD_OPS = frozenset({
    "Tk", "Truncate", "allowed_devices", "bad_indices_policy", "batch_dims", "debug_name", "dilations",
    "explicit_paddings", "exponential_avg_factor", "grad_a", "grad_b", "grad_x", "grad_y", "half_pixel_centers",
    "incompatible_shape_error", "index_type", "output_type",
})  # fmt: skip


def spelled_in_graph(graph: Proto) -> SpelledAttributes:
    return _collect((node.op, node.name, frozenset(node.attr)) for node in all_nodes(graph))


def _spelled_in_text(module: Module, is_old: bool) -> SpelledAttributes:
    """Printed IR has every default, so it cannot show which of them an old graph lacked: the likely ones go."""
    unlikely = _ADDED_TO_OLD_OPS if is_old else frozenset()
    kinds = {(op.name, frozenset(op.attributes)) for op in module.walk() if op.origin is not None}
    found = []
    for name, attributes in kinds:
        op = name.partition(".")[2]
        spelled = attributes.union(derived_attributes(name)) - unlikely
        found += [(op, None, spelled), (f"Stateless{op}", None, spelled)]
    return _collect(found)


def _collect(nodes: Iterable[tuple[str, str | None, frozenset[str]]]) -> SpelledAttributes:
    spelled: SpelledAttributes = {}
    shared: dict[frozenset[str], frozenset[str]] = {}
    for op, name, attributes in nodes:
        for key in ((op, name), (op, None)):
            common = spelled.get(key, attributes) & attributes
            spelled[key] = shared.setdefault(common, common)
    return {(op, name): names for (op, name), names in spelled.items() if name is None or names != spelled[op, None]}


def drop_added_defaults(graph: Proto, module: Module, library: Library, *, is_old: bool) -> None:
    """`graph` is the export of `module`, and `is_old` if its producer is an earlier TensorFlow."""

    @cache
    def defaults_of(op: str) -> dict[str, bytes]:
        op_def = library.find_op(op)
        declared = [item for item in op_def.attr if item.HasField("default_value")] if op_def else []
        return {item.name: item.default_value.SerializeToString() for item in declared}

    spelled = module.spelled_attributes or _spelled_in_text(module, is_old)
    always = module.get_strs(ALWAYS_SPELLED) or ()
    for node in all_nodes(graph):
        kept = (spelled.get((node.op, node.name)) or spelled.get((node.op, None), frozenset())).union(always)
        for name, default in defaults_of(node.op).items():
            if name not in kept and name in node.attr and node.attr[name].SerializeToString() == default:
                del node.attr[name]


def all_nodes(graph: Proto) -> Iterator[Proto]:
    yield from graph.node
    for function in graph.library.function:
        yield from function.node_def
