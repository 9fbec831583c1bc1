"""Chooses the feeds and fetches of a graph where the user gives none."""

from __future__ import annotations

from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.boundary import PLACEHOLDERS, Boundary, Feed
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.nodes import ARGUMENTS, MERGES, RESULTS, Body, Node, graph_body, split_tensor_name
from tfx_opt.formats.graphdef.ordering import Ordering
from tfx_opt.support.walks import reachable


def complete(graph: Proto, boundary: Boundary, library: Library) -> Boundary:
    """Fill in the side that is not given: Placeholders are the feeds, and nodes that nothing uses the fetches."""
    has_outputs = bool(boundary.fetches or boundary.control_outputs)
    if boundary.as_function or (boundary.feeds and has_outputs):
        return boundary
    body = graph_body(graph)
    if not (boundary.feeds or has_outputs) and any(node.op in (*ARGUMENTS, *RESULTS) for node in body):
        return boundary._replace(as_function=True, prune=False)
    if not boundary.feeds:
        names = [split_tensor_name(name)[0] for name in (*boundary.fetches, *boundary.control_outputs)]
        roots = [body.nodes[name] for name in names if name in body.nodes]
        needed = reachable(roots, Node.sources) if has_outputs else dict.fromkeys(body)
        placeholders = [node for node in body if node.op in PLACEHOLDERS and node in needed]
        boundary = boundary._replace(feeds=[Feed(node.name) for node in placeholders])
    if has_outputs:
        return boundary
    fetches, controls = [], []
    for node in _last_nodes(body):
        outputs = 1 if node.op in (*MERGES, *RESULTS) else len(node.signature(library).outputs)
        fetches += [f"{node.name}:{index}" if index else node.name for index in range(outputs)]
        controls += [] if outputs else [node.name]
    return boundary._replace(fetches=fetches, control_outputs=controls)


def _last_nodes(body: Body) -> list[Node]:
    """The nodes that nothing uses, but for those inside a loop or a branch, which cannot be fetched."""
    depths: dict[Node, int] = {}
    for node in Ordering(list(body)).by_file:
        sources, op = node.forward_sources(), node.op.removeprefix("Ref")
        opens = op == "Enter" or (op in ("Switch", "_SwitchN") and all(each.op != "LoopCond" for each in sources))
        closes = op == "Exit" or (op == "Merge" and len(sources) == len(node.sources()))
        depths[node] = max(max([depths[source] for source in sources], default=0) + opens - closes, 0)
    used = {source for node in body for source in node.sources()}
    return [node for node in body if node not in used and not depths[node] and node.op not in PLACEHOLDERS]
