"""Replaces deadness within one frame by a path to each node: the choices under which it is live."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf.analysis.producers import CONTROL_TRIGGER, EXIT, LOOP_COND, MERGE, SWITCH, SWITCH_N
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, Island, control_operands, data_operands
from tfx_opt.dialects.tf.ops.tf_type import is_ref
from tfx_opt.dialects.tf.transforms.functionalize.frames import Frame
from tfx_opt.dialects.tf.transforms.functionalize.nodes import add_island, data_only, placement, refusal
from tfx_opt.ir import I32, Block, Builder, Operation, TensorType, Type, Value
from tfx_opt.rewrite.ordering import sort_by_dependence
from tfx_opt.rewrite.regions import substitute, used_values
from tfx_opt.support.walks import reachable

_ENDS = ("tf_executor.fetch", SINK, EXIT)


class Choice(NamedTuple):
    """What a Switch decides by. Switches on copies of one value share it."""

    selector: Value
    sides: int
    is_index: bool


Path = Mapping[Choice, int]
"""The side that each choice must take, outermost first."""


class Edge(NamedTuple):
    """What a value of the old graph comes to, once the Switches that it came through are gone."""

    source: Value | None
    """None for a control."""
    path: Path
    waits: Sequence[Value] = ()
    """The controls that its users inherit."""


class Liveness:
    """Rewrites a frame in place, until only islands and Merges have users, and no value is dead.

    Each Merge is left with one data operand for each side of one choice, in order.
    """

    def __init__(self, frame: Frame) -> None:
        self.nodes: list[Operation] = []
        """The islands and Merges, each after those that it uses."""
        self.paths: dict[Operation, Path] = {}
        """Also of the nodes that end the frame, unless they are never live."""
        self.choices: dict[Operation, Choice] = {}
        self.loop_tests: list[Island] = []
        self._deciders = frame.deciders
        self._edges: dict[Value, Edge] = {}
        self._never_live: dict[Value, Sequence[Value]] = {}
        """Values behind both sides of one choice, each with the values that its deadness waits for."""
        self._originals: dict[Value, Value] = {}
        """For the result of an Identity, what it is a copy of."""
        nodes = frame.block.ops
        if not sort_by_dependence(nodes):
            raise refusal(nodes[-1], "a loop before it depends on its own results")
        for node in frame.block.ops:
            self._visit(node)

    def original(self, value: Value) -> Value:
        return self._originals.get(value, value)

    def _edge(self, value: Value) -> Edge:
        if value in self._edges:
            return self._edges[value]
        path = self.paths.get(value.op, {}) if value.op else {}
        return Edge(None, path, [value]) if value.type is CONTROL else Edge(value, path)

    def _visit(self, node: Operation) -> None:
        build = Builder.before(node)
        if node.name == MERGE:
            self._visit_merge(node, build)
        elif node.name == CONTROL_TRIGGER:
            trigger = add_island(build, "tf.NoOp", (), (), placement(node), self._completions(node.operands))
            self._edges[node.results[0]] = self._edge(self._add(trigger, {}).results[0])
        elif node.name == "tf_executor.fetch":
            self._visit_fetch(node)
        elif (path := self._joint_path(inputs := used_values(node))) is None:
            self._never_live |= dict.fromkeys(node.results, inputs)
        elif node.name in (SWITCH, SWITCH_N):
            self._visit_switch(node, path, build)
        elif node.name == LOOP_COND:
            self._reconnect(node)
            test = add_island(build, "tf.Identity", data_operands(node), node.result_types[:1], {}, node.operands[1:])
            self.loop_tests.append(test)
            self._add(test, path)
            self._edges |= {old: self._edge(new) for old, new in zip(node.results, test.results)}
        elif isinstance(node, Island):
            enters = self._deciders.get(node)
            if enters is not None and self._joint_path(value for op in enters for value in op.operands) != path:
                raise refusal(node.wrapped or node, "some of the loop's inputs can be dead while the loop runs")
            self._reconnect(node)
            self._add(node, path)
            if (op := node.wrapped) is not None and op.name == "tf.Identity" and not is_ref(op.operands[0].type):
                self._originals[node.results[0]] = self.original(op.operands[0])
        elif node.name in _ENDS:
            self._reconnect(node)
            self.paths[node] = path
        else:
            raise refusal(node, "it is not a node of a branch or a loop")

    def _add(self, node: Operation, path: Path) -> Operation:
        self.nodes.append(node)
        self.paths[node] = path
        return node

    def _joint_path(self, values: Iterable[Value]) -> Path | None:
        """When all the values are live; None if they never are."""
        values = list(values)
        if any(value in self._never_live for value in values):
            return None
        joint, *others = sorted([self._edge(value).path for value in values], key=len, reverse=True) or [{}]
        for path in others:
            if path is not joint and not path.items() <= joint.items():
                if any(joint.get(choice, side) != side for choice, side in path.items()):
                    return None
                joint = {**joint, **path}
        return joint

    def _reconnect(self, node: Operation) -> None:
        """Make a node use what is behind the Switches, and wait for what they waited for."""
        edges = {value: self._edge(value) for value in used_values(node)}
        node.set_operands([*data_operands(node), *dict.fromkeys(wait for e in edges.values() for wait in e.waits)])
        substitute(node.walk(), {value: edge.source for value, edge in edges.items() if edge.source})

    def _completions(self, values: Iterable[Value]) -> list[Value]:
        """Controls that fire once the values are known, be they live or dead."""
        controls: dict[Value, None] = {}
        for value in reachable(values, lambda value: self._never_live.get(value, ())):
            if value in self._never_live:
                continue
            source, _, waits = self._edge(value)
            producer = source and source.op
            controls |= dict.fromkeys(
                [*waits, *([producer.results[-1]] if producer and producer in self.paths else [])]
            )
        return list(controls)

    def _with_type(self, edge: Edge, type: Type, build: Builder) -> Edge:
        """A node may change its data's type, and reads a reference when it does."""
        assert edge.source is not None
        if edge.source.type is type:
            return edge
        copy = self._add(add_island(build, "tf.Identity", [edge.source], [type], {}, edge.waits), edge.path).results[0]
        if not is_ref(edge.source.type):
            self._originals[copy] = self.original(edge.source)
        return Edge(copy, edge.path)

    def _visit_fetch(self, fetch: Operation) -> None:
        data = data_operands(fetch)
        if self._joint_path(data) != {}:
            raise refusal(fetch, "it takes a value that can be dead").hint("fetch a Merge of both sides of the branch")
        edges = [self._edge(value) for value in data]
        controls = [*self._completions(control_operands(fetch)), *[wait for edge in edges for wait in edge.waits]]
        fetch.set_operands([*[edge.source for edge in edges if edge.source], *dict.fromkeys(controls)])

    def _visit_switch(self, switch: Operation, path: Path, build: Builder) -> None:
        *outputs, control = switch.results
        require_values(switch)
        data, selector = (self._edge(value) for value in switch.operands[:2])
        assert selector.source is not None
        choice = Choice(self.original(selector.source), len(outputs), switch.name == SWITCH_N)
        waits = self._completions(switch.operands[1:])
        self._edges[control] = Edge(None, path, self._completions(switch.operands))
        for side, output in enumerate(outputs):
            if path.get(choice, side) != side:
                self._never_live[output] = list(switch.operands)
            elif output.is_used:
                is_read = is_ref(switch.operands[0].type)
                copy = self._with_type(
                    Edge(data.source, path, [*data.waits, *waits]) if is_read else data, output.type, build
                )
                self._edges[output] = Edge(
                    copy.source, {**path, choice: side}, list(dict.fromkeys([*copy.waits, *waits]))
                )

    def _visit_merge(self, merge: Operation, build: Builder) -> None:
        require_values(merge)
        output, index, control = merge.results
        data = data_operands(merge)
        inputs = {data.index(value): self._edge(value) for value in data if value not in self._never_live}
        if not inputs:
            self._never_live |= dict.fromkeys(merge.results, tuple(merge.operands))
            return
        waits = self._completions([*control_operands(merge), *[value for value in data if value in self._never_live]])
        merged = self._edges[output] = self._merge(merge, list(inputs.values()), output.type, waits)
        self._edges[control] = Edge(None, merged.path, completed := self._completions([output]))
        if index.is_used:
            numbers = [self._number(position, edge.path, build) for position, edge in inputs.items()]
            self._edges[index] = self._merge(merge, numbers, index.type, completed)

    def _number(self, number: int, path: Path, build: Builder) -> Edge:
        constant = build_constant(Builder(Block(), location=build.location), number, I32)
        assert constant.op is not None
        island = build.insert(Island.build([constant.op], [constant], (), build.location))
        return Edge(self._add(island, path).results[0], path)

    def _merge(self, merge: Operation, inputs: list[Edge], type: Type, waits: Sequence[Value]) -> Edge:
        """Merge by one choice at a time: a single Merge may close several nested branches."""
        build = Builder.before(merge)
        if len(inputs) == 1:
            return self._with_type(inputs[0]._replace(waits=[*inputs[0].waits, *waits]), type, build)
        for choice in inputs[0].path:
            if {edge.path.get(choice) for edge in inputs} == set(range(choice.sides)) and choice.sides > 1:
                break
        else:
            raise refusal(merge, "its inputs do not come from all the different sides of one Switch")
        groups = [[edge for edge in inputs if edge.path[choice] == side] for side in range(choice.sides)]
        sides = [group[0] if len(group) == 1 else self._merge(merge, group, type, ()) for group in groups]
        path, *others = [{key: side for key, side in edge.path.items() if key != choice} for edge in sides]
        if any(other != path for other in others):
            raise refusal(merge, "one side of its branch can be dead for a reason that the other does not share")
        controls = dict.fromkeys([*waits, *[wait for edge in sides for wait in edge.waits]])
        operands = [*[edge.source for edge in sides if edge.source], *controls]
        joined = build.op(MERGE, operands, [type, TensorType((), I32), CONTROL], placement(merge))
        self.choices[joined] = choice
        return Edge(self._add(joined, path).results[0], path)


def require_values(node: Operation) -> None:
    if any(is_ref(result.type) for result in data_only(node.results)):
        raise refusal(node, "it passes on a reference, which a function cannot take").hint(
            "build the graph with resource variables"
        )
