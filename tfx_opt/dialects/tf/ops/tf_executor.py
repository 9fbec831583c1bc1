"""TensorFlow's dataflow graph: nodes run when their data and control inputs are ready."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from tfx_opt.dialects.tf.ops.tf_type import are_broadcast_compatible, drop_ref_and_subtypes, is_ref
from tfx_opt.ir import (
    FALSE,
    UNKNOWN_LOC,
    Block,
    DiagnosticError,
    IntegerAttr,
    Location,
    Operation,
    Region,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES
from tfx_opt.ir.constraints import ANY_TENSOR, BOOL_ATTR, BOOL_TYPE, I32_TYPE, I64_ATTR, STRING_ATTR, exactly, tensor_of
from tfx_opt.ir.dialect import Dialect, spec_for
from tfx_opt.ir.interfaces import Dataflow, Forwards, RunsOnce, Wrapper
from tfx_opt.ir.spec import GRAPH_NODE, HOLDS_CONSTANTS, ONLY_RUNS_OTHERS, TERMINATOR, AttrSpec, Port, RegionSpec
from tfx_opt.ir.types import OpaqueType, TokenType

CONTROL = TokenType("!tf_executor.control")
TOKEN = OpaqueType("!tf_executor.token")
"""Ties a `NextIteration.Sink` to its `NextIteration.Source`, in place of a loop's back edge."""

SOURCE, SINK = "tf_executor.NextIteration.Source", "tf_executor.NextIteration.Sink"


class Graph(Operation):
    __slots__ = ()

    @staticmethod
    def around(body: Block, location: Location = UNKNOWN_LOC) -> Graph:
        """A graph of `body`, which must end in a fetch."""
        types = [value.type for value in data_operands(body.terminator)]
        return Graph.create("tf_executor.graph", (), types, regions=[Region(body)], location=location)

    @property
    def fetch(self) -> Operation:
        return self.body.terminator

    @property
    def nodes(self) -> list[Operation]:
        return self.body.without_terminator()

    @property
    def has_gates(self) -> bool:
        """Whether any node is not an island, and so may make values dead or put them in a frame."""
        node = self.body.first
        while node is not None and node.name == "tf_executor.island":
            node = node.next
        return node is not self.body.last


class Island(Operation):
    """Ops that run in order, as one node. Its operands are control inputs; data is captured."""

    __slots__ = ()

    @staticmethod
    def build(
        ops: Iterable[Operation],
        outputs: Sequence[Value] = (),
        controls: Iterable[Value] = (),
        location: Location = UNKNOWN_LOC,
    ) -> Island:
        """Move `ops` into a new island that yields `outputs`. It is in no graph yet, and no use changes."""
        body = Block()
        for op in ops:
            body.insert(op, None)
        # An export builds one island for each op, so this skips the checks of `create`.
        body.append(Operation(spec_for("tf_executor.yield"), list(outputs), (), NO_ATTRIBUTES, location))
        types = [*[output.type for output in outputs], CONTROL]
        island = Island(spec_for("tf_executor.island"), list(controls), types, NO_ATTRIBUTES, location)
        island.set_regions((Region(body),))
        return island

    @property
    def outputs(self) -> Sequence[Value]:
        return self.results[:-1]

    @property
    def control(self) -> Value:
        return self.results[-1]

    @property
    def yielded(self) -> Sequence[Value]:
        return self.body.terminator.operands

    @property
    def wrapped(self) -> Operation | None:
        """The island's only op, if it yields exactly that op's results."""
        body = self.regions[0].blocks[0]
        op, end = body.first, body.last
        if op is None or end is None or op.next is not end:
            return None
        return op if end.operands == (op.results or []) else None


def data_operands(node: Operation) -> list[Value]:
    return [value for value in node.operands if value.type is not CONTROL]


def control_operands(node: Operation) -> list[Value]:
    return [value for value in node.operands if value.type is CONTROL]


def sink_of(source: Operation) -> Operation:
    return source.results[1].users[0]


def inputs_of(node: Operation) -> list[Value]:
    """Every value that a node waits for: its operands, then what its ops capture. May hold repeats."""
    inputs = list(node.operands)
    if node.regions:
        graph, op = node.block, node.regions[0].blocks[0].first
        while op is not None:
            for user in op.walk() if op.regions else (op,):
                for value in user.operands:
                    if value.op is not None and value.op.block is graph:
                        inputs.append(value)
            op = op.next
    return inputs


def _verify_graph(graph: Graph) -> None:
    if graph.body.last is None:
        raise graph.error("expects a non-empty block")
    if graph.body.arguments:
        raise graph.error("expects body without any arguments")
    for node in graph.body.ops:
        if node.spec.dialect != "tf_executor":
            raise node.error("unallowed inside a tf_executor.graph region").hint("wrap it in a tf_executor.island")
        if node.name == "tf_executor.graph":
            raise node.error("unallowed directly inside another tf_executor.graph")
    fetch = graph.fetch
    if fetch.name != "tf_executor.fetch":
        raise fetch.error("invalid tf_executor.graph terminator, fetch expected")
    if len(fetch.operands) < len(graph.results):
        raise fetch.error("does not have enough operands to cover the graph returned values")
    for index, type in enumerate(fetch.operand_types):
        if type is CONTROL:
            if index < len(graph.results):
                raise fetch.error(f"operand #{index} is a control type, can't be bound to a graph result")
            break
        if index >= len(graph.results):
            raise fetch.error(f"operand #{index} does not have a graph results to bind")
        if type is not (expected := graph.results[index].type):
            raise fetch.error(f"operand #{index} type mismatch graph results ('{expected}' != '{type}')")


def _verify_island(island: Island) -> None:
    body = island.regions[0].blocks[0]
    end = body.last
    if body.arguments:
        raise island.error("expects body without any arguments")
    if end is None:
        raise island.error("expects a non-empty block")
    if end.name != "tf_executor.yield":
        raise end.error("invalid tf_executor.island terminator, yield expected")
    if len(end.operands) != len(island.results) - 1:
        raise end.error(f"has {len(end.operands)} operand, but island returns {len(island.results) - 1}")
    for yielded, output in zip(end.operands, island.results):
        if yielded.type is not output.type:
            raise end.error(f"operand #{output.index} type mismatch island results")
        if yielded.type is CONTROL:
            raise end.error(f"unexpected control type for operand #{output.index}")


def _verify_controls_come_last(node: Operation) -> None:
    types = node.operand_types
    for index in range(1, len(types)):
        if types[index - 1] is CONTROL and types[index] is not CONTROL:
            raise DiagnosticError(
                *node.error(f"found non-control operand #{index} after control operand").diagnostics,
                *node.error(
                    "failed to verify that all control inputs must appear after any non-control input"
                ).diagnostics,
            )


def _verify_forwards(node: Operation, result_names: Sequence[str] = ("result",)) -> None:
    for name, result in zip(result_names, node.results):
        if not are_broadcast_compatible(node.operands[0].type, result.type):
            raise node.error(f"failed to verify that data operand must be broadcastable to {name}")


def _verify_switch(switch: Operation) -> None:
    _verify_forwards(switch, ["true result", "false result"])  # TensorFlow's messages have the two names swapped.


def _verify_reference_is_kept(node: Operation, source: Type, output: Type) -> None:
    """A reference may decay to its value on the way through a node, but a value cannot become one."""
    if is_ref(output) and not is_ref(source):
        raise node.error(f"expects same operand and output element type but got '{source}' vs '{output}'")


def _verify_switch_n(switch: Operation) -> None:
    *outputs, _ = switch.result_types
    data = switch.operands[0].type
    if switch.get_int("num_outs") != len(outputs):
        raise switch.error(f"expect `num_outs` ({switch.get_int('num_outs')}) results but got {len(outputs)}")
    if not isinstance(data, TensorType):
        raise switch.error(f"expects data operand to have tensor type but got '{data}'")
    for output in outputs:
        if not isinstance(output, TensorType):
            raise switch.error(f"expects outputs to have tensor type but got '{output}'")
        _verify_reference_is_kept(switch, data, output)
        if not are_broadcast_compatible(drop_ref_and_subtypes(data), drop_ref_and_subtypes(output)):
            raise switch.error(
                f"expects data operand to be broadcastable with all output types but got '{data}' vs '{output}'"
            )


def _verify_merge(merge: Operation) -> None:
    _verify_controls_come_last(merge)
    if not merge.operands:
        raise merge.error("expects at least one operand")
    if merge.operands[0].type is CONTROL:
        raise merge.error("expects a non-control input")
    output = merge.results[0].type
    for operand in data_operands(merge):
        if not isinstance(operand.type, TensorType):
            raise merge.error(f"expects data operands to have tensor type but got '{operand.type}'")
        _verify_reference_is_kept(merge, operand.type, output)
        if not are_broadcast_compatible(drop_ref_and_subtypes(output), drop_ref_and_subtypes(operand.type)):
            raise merge.error(
                f"expects all operands to be broadcastable with output type but got '{operand.type}' vs '{output}'"
            )


def _verify_source(source: Operation) -> None:
    if source.results[1].use_count != 1:
        raise source.error("expects a single user for produced token")
    if sink_of(source).name != SINK:
        raise source.error("token should be consumed by a sink op")


def _verify_sink(sink: Operation) -> None:
    token, value, *_ = sink.operands
    if token.op is None:
        raise sink.error(f"expects a token directly produced by a {SOURCE} op")
    if token.op.name != SOURCE:
        raise sink.error(f"expects a token produced by a {SOURCE} op")
    if value.type is not (expected := token.op.results[0].type):
        raise sink.error(f"input type '{value.type}' mismatch the {SOURCE} output type: '{expected}'")


class _Executor(Dialect):
    def can_host(self, op: Operation) -> bool:
        return isinstance(op, Island)


class _GraphDataflow(Dataflow):
    @property
    def has_gates(self) -> bool:
        assert isinstance(self.op, Graph)
        return self.op.has_gates


class _IslandWrapper(Wrapper):
    remedy = "run tf-executor-island-coarsening or tf-standard-pipeline first"

    @property
    def wrapped(self) -> Operation | None:
        assert isinstance(self.op, Island)
        return self.op.wrapped


TF_EXECUTOR = _Executor("tf_executor", inlinable=False, evaluates=False)
TF_EXECUTOR.implement("graph", _GraphDataflow())
TF_EXECUTOR.implement("island", _IslandWrapper())
TF_EXECUTOR.implement("graph island", RunsOnce())
# These also decide whether, and in which frame, the value exists.
TF_EXECUTOR.implement("Enter Exit Switch _SwitchN LoopCond", Forwards(operand=0, opaque=True))

_CONTROL_INPUTS = Port("controlInputs", exactly(CONTROL, "control"), variadic=True)
_CONTROL_OUTPUT = Port("control", exactly(CONTROL, "control"))
_TOKEN = Port("token", exactly(TOKEN, "token"))
_BODY = [RegionSpec("body")]


_NODE: dict[str, Any] = {"parents": ["tf_executor.graph"], "traits": [GRAPH_NODE, ONLY_RUNS_OTHERS]}


def _define_node(name: str, operands: list[Port], results: list[Port], **properties: Any) -> None:
    inputs, outputs = [*operands, _CONTROL_INPUTS], [*results, _CONTROL_OUTPUT]
    TF_EXECUTOR.op(name, operands=inputs, results=outputs, **(_NODE | properties))


TF_EXECUTOR.op(
    "graph",
    op_class=Graph,
    traits=[ONLY_RUNS_OTHERS],
    results=[Port("results", variadic=True)],
    regions=_BODY,
    terminator="tf_executor.fetch",
    verify=_verify_graph,
)
TF_EXECUTOR.op(
    "fetch",
    operands=[Port("fetches", variadic=True)],
    traits=[TERMINATOR],
    parents=["tf_executor.graph"],
    verify=_verify_controls_come_last,
)
TF_EXECUTOR.op("yield", operands=[Port("fetches", variadic=True)], traits=[TERMINATOR], parents=["tf_executor.island"])
TF_EXECUTOR.op(
    "Merge",
    operands=[Port("inputs_and_control", variadic=True)],
    results=[Port("output", ANY_TENSOR), Port("value_index", tensor_of(I32_TYPE)), _CONTROL_OUTPUT],
    verify=_verify_merge,
    **_NODE,
)
TF_EXECUTOR.op(SOURCE, results=[Port("output"), _TOKEN, _CONTROL_OUTPUT], verify=_verify_source, **_NODE)
TF_EXECUTOR.op(SINK, operands=[_TOKEN, Port("input"), _CONTROL_INPUTS], verify=_verify_sink, **_NODE)
_define_node(
    "island",
    [],
    [Port("outputs", variadic=True)],
    op_class=Island,
    traits=[GRAPH_NODE, ONLY_RUNS_OTHERS, HOLDS_CONSTANTS],  # A constant outside would escape its control inputs.
    regions=_BODY,
    terminator="tf_executor.yield",
    verify=_verify_island,
)
_define_node(
    "Switch",
    [Port("data"), Port("predicate", tensor_of(BOOL_TYPE))],
    [Port("falseOutput"), Port("trueOutput")],
    verify=_verify_switch,
)
_define_node(
    "_SwitchN",
    [Port("data"), Port("index", tensor_of(I32_TYPE))],
    [Port("outputs", variadic=True)],
    attributes=[AttrSpec("num_outs", I64_ATTR)],
    verify=_verify_switch_n,
)
_define_node(
    "Enter",
    [Port("data")],
    [Port("output")],
    attributes=[
        AttrSpec("frame_name", STRING_ATTR),
        AttrSpec("is_constant", BOOL_ATTR, default=FALSE),
        AttrSpec("parallel_iterations", I64_ATTR, default=IntegerAttr(10)),
    ],
    verify=_verify_forwards,
)
_define_node("Exit", [Port("data")], [Port("output")], verify=_verify_forwards)
_define_node("LoopCond", [Port("input", tensor_of(BOOL_TYPE))], [Port("output", tensor_of(BOOL_TYPE))])
_define_node("ControlTrigger", [], [])
