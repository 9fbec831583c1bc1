"""Finding the loops of a graph, and the nodes of each."""

from __future__ import annotations

from tfx_opt.dialects.tf.analysis.producers import ENTER, EXIT, MERGE, SWITCH, needed_by
from tfx_opt.dialects.tf.ops.computed_effects import MUST_EXECUTE
from tfx_opt.dialects.tf.ops.tf_executor import SINK, SOURCE, Graph, Island, inputs_of
from tfx_opt.dialects.tf.transforms.functionalize.nodes import refusal
from tfx_opt.ir import Block, Operation, erase_all


class Frame:
    """`block` holds the frame's own nodes, with its Enters and Exits, and is in no region."""

    def __init__(self, parent: Frame | None) -> None:
        self.parent = parent
        self.block = Block()
        self.children: dict[str | None, Frame] = {}
        self.deciders: dict[Operation, list[Operation]] = {}
        """For each inner loop that has become a node, the Enters that its condition depends on."""


def prune_control_flow(graph: Graph) -> None:
    """Erase what is downstream of control flow and never runs, which an If or a While would make run.

    In a graph with no fetches, any node may be fetched later. There, only unused pivots go.
    """
    nodes = graph.nodes
    downstream: set[Operation] = set()
    for node in nodes:
        if not isinstance(node, Island) or any(value.op in downstream for value in inputs_of(node)):
            downstream.add(node)
    roots = [node for node in nodes if (_must_execute(node) if graph.fetch.operands else not _is_plumbing(node))]
    needed = needed_by([graph.fetch, *roots])
    erase_all(node for node in nodes if node in downstream and node not in needed)


def _must_execute(node: Operation) -> bool:
    return any(resource == MUST_EXECUTE for op in node.walk() for _, resource in op.spec.effects)


def _is_plumbing(node: Operation) -> bool:
    if isinstance(node, Island):
        op = node.wrapped
        return op is not None and op.name == "tf.Identity" and bool(op.operands[0].defined_by(SWITCH))
    return node.name not in (MERGE, EXIT)


def split_into_frames(graph: Graph) -> list[Frame]:
    """Empty the graph into frames, each listed before those inside it."""
    frames = [root := Frame(None)]
    homes: dict[Operation, Frame] = {}
    results_in: dict[Operation, Frame] = {}
    for node in graph.body.ops:
        if node.name == SOURCE:
            continue  # It lives where its Merge does.
        producers = [value.op for value in inputs_of(node) if value.op is not None]
        sources = [op for op in producers if op.name == SOURCE and node.name != SINK]
        if sources and node.name != MERGE:
            raise refusal(node, "only a Merge may follow a NextIteration")
        frame, *others = dict.fromkeys(results_in[op] for op in producers if op in results_in) or [root]
        if others:
            raise refusal(node, "its inputs come from different frames")
        if node.name == ENTER:
            name = node.get_str("frame_name")
            if name not in frame.children:
                frames.append(frame.children.setdefault(name, Frame(frame)))
            frame = frame.children[name]
        elif frame is root and (sources or node.name in (EXIT, SINK)):
            raise refusal(node, "no Enter leads to it")
        homes |= dict.fromkeys([*sources, node], frame)
        results_in[node] = frame.parent if node.name == EXIT and frame.parent else frame
    if homes[graph.fetch] is not root:
        raise refusal(graph.fetch, "it takes a value from inside a loop, without an Exit")
    for node in graph.body.ops:
        if node not in homes:
            raise refusal(node, "no Merge follows it")
        homes[node].block.append(node)
    return frames
