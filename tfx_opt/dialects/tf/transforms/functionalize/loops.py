"""Turns one frame into a `tf.While` in the frame around it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf.analysis.producers import ENTER, EXIT, LOOP_COND, MERGE
from tfx_opt.dialects.tf.ops.tf_executor import SOURCE, control_operands, data_operands, sink_of
from tfx_opt.dialects.tf.transforms.functionalize.conditionals import Structurer
from tfx_opt.dialects.tf.transforms.functionalize.frames import Frame
from tfx_opt.dialects.tf.transforms.functionalize.liveness import Choice, Liveness, require_values
from tfx_opt.dialects.tf.transforms.functionalize.nodes import (
    GraphFunction,
    Library,
    add_island,
    data_only,
    has_effects,
    placement,
    refusal,
)
from tfx_opt.ir import UNIT, AttributeLike, Builder, Operation, Value


class _Variable(NamedTuple):
    enter: Operation
    merge: Operation
    source: Operation
    sink: Operation


def collapse_loop(frame: Frame, library: Library) -> None:
    """The frames inside this one must have been collapsed already."""
    assert frame.parent is not None
    enters, exits, tests = ([op for op in frame.block if op.name == name] for name in (ENTER, EXIT, LOOP_COND))
    if len(tests) != 1:
        raise refusal(enters[0], f"its frame has {len(tests)} LoopCond nodes, where a loop has one")
    variables = _find_variables(frame, enters)
    constants = [enter for enter in enters if enter.get_flag("is_constant")]
    entry = [*enters, *[op for variable in variables for op in (variable.merge, variable.source)]]
    for op in entry:
        op.detach()  # What is left sees their results as arguments.
    liveness = Liveness(frame)
    if not liveness.loop_tests or liveness.paths[liveness.loop_tests[0]]:
        raise refusal(tests[0], "it can be dead while the loop runs")
    goes_on = Choice(liveness.loop_tests[0].results[0], sides=2, is_index=False)
    _require_path(liveness, [variable.sink for variable in variables], {goes_on: 1}, "the loop goes on")
    _require_path(liveness, exits, {goes_on: 0}, "the loop ends")

    structurer, decided = Structurer(liveness, library), frozenset([goes_on])
    head, body = _split(liveness, structurer, goes_on)
    carried = [variable.merge.results[0] for variable in variables] + [enter.results[0] for enter in constants]
    following = [variable.sink.operands[1] for variable in variables]
    known = {*carried, *[result for node in liveness.nodes for result in node.results]}
    used = [*following, *[value for node in liveness.nodes for value in structurer.needs(node, decided)]]
    captured = list(dict.fromkeys(value for value in data_only(used) if value not in known))
    carried += captured

    location = tests[0].location
    test, step = GraphFunction(carried, location), GraphFunction(carried, location)
    structurer.emit(head, [goes_on.selector], test.build, test.scope)
    structurer.emit(
        _with_head_copies(body, following, liveness, structurer, decided), following, step.build, step.scope, decided
    )
    next_values = [step.scope[value] for value in [*following, *carried[len(variables) :]]]
    operands = [enter.operands[0] for enter in [*[variable.enter for variable in variables], *constants]] + captured
    attributes: dict[str, AttributeLike] = {
        **placement(tests[0]),
        "is_stateless": test.is_stateless and step.is_stateless,
        "parallel_iterations": max(enters[0].get_int("parallel_iterations") or 0, 1),
        "cond": library.add("cond", test, [test.scope[goes_on.selector]]),
        "body": library.add("body", step, next_values),
    }
    if not all(variable.merge.results[0].type.has_static_shape for variable in variables):
        attributes["shape_invariant"] = UNIT  # The shapes may change, so those of the inputs prove nothing.

    build = Builder(frame.parent.block, location=location)
    controls = [control for enter in enters for control in control_operands(enter)]
    loop = add_island(build, "tf.While", operands, [value.type for value in carried], attributes, controls)
    frame.parent.deciders[loop] = _enters_of_test(head, variables, structurer)
    _replace_exits(exits, dict(zip(carried, loop.outputs)), liveness, build)
    for op in entry:
        frame.block.append(op)


def _find_variables(frame: Frame, enters: Sequence[Operation]) -> list[_Variable]:
    variables = []
    for merge in frame.block:
        if merge.name == MERGE and (sources := [op for value in merge.operands if (op := value.defined_by(SOURCE))]):
            starts = [op for value in data_operands(merge) if (op := value.defined_by(ENTER))]
            if len(merge.operands) != 2 or not starts or starts[0].get_flag("is_constant") or merge.results[1].is_used:
                raise refusal(merge, "a loop's Merge must join just an Enter and a NextIteration, with no index used")
            require_values(merge)
            variables.append(_Variable(starts[0], merge, sources[0], sink_of(sources[0])))
    merges = {variable.merge for variable in variables}
    for enter in enters:
        require_values(enter)
        if not enter.get_flag("is_constant") and not merges.issuperset(enter.users):
            raise refusal(enter, "it is not constant, so only the Merge of a loop variable may use it")
    if not variables:
        raise refusal(enters[0], "its frame has no NextIteration")
    return variables


def _require_path(liveness: Liveness, nodes: Iterable[Operation], path: dict[Choice, int], when: str) -> None:
    for node in nodes:
        if liveness.paths.get(node) != path:
            raise refusal(node, f"it must be live exactly when {when}")


def _split(liveness: Liveness, structurer: Structurer, goes_on: Choice) -> tuple[list[Operation], list[Operation]]:
    """The nodes of the condition, which run once more than the loop does, and those of the body."""
    body: dict[Operation, None] = {}
    roots: list[Operation] = [liveness.loop_tests[0]]
    for node in liveness.nodes:
        side = liveness.paths[node].get(goes_on)
        if side == 0 or liveness.choices.get(node) == goes_on:
            if liveness.original(node.results[0]) is node.results[0]:
                raise refusal(node, "only an Exit may follow the end of a loop")
        elif side == 1 or any(value.op in body for value in structurer.needs(node, ())):
            if side is None and has_effects(node):
                raise refusal(node, "it follows the loop's body, but also runs when the loop ends")
            body[node] = None
        elif has_effects(node):
            roots.append(node)
    return _with_ancestors(roots, liveness, lambda node: structurer.needs(node, ())), list(body)


def _with_head_copies(
    body: list[Operation], results: list[Value], liveness: Liveness, structurer: Structurer, decided: frozenset[Choice]
) -> list[Operation]:
    """The body, and the nodes of the condition whose values it uses, which it has to compute again."""
    roots = [*body, *[value.op for value in results if value.op and value.op in liveness.paths]]
    nodes = _with_ancestors(roots, liveness, lambda node: data_only(structurer.needs(node, decided)))
    own = set(body)
    if repeated := [node for node in nodes if node not in own and has_effects(node)]:
        raise refusal(repeated[0], "it has effects, and both the condition and the body of a loop use its result")
    return nodes


def _with_ancestors(
    roots: list[Operation], liveness: Liveness, needs: Callable[[Operation], list[Value]]
) -> list[Operation]:
    found = set(roots)
    for node in reversed(liveness.nodes):
        if node in found:
            found.update(value.op for value in needs(node) if value.op)
    return [node for node in liveness.nodes if node in found]


def _enters_of_test(head: list[Operation], variables: list[_Variable], structurer: Structurer) -> list[Operation]:
    """If one of these is dead then so is the whole loop, as a `tf.While` is if any input is."""
    enters = {variable.merge: variable.enter for variable in variables}
    producers = [enters.get(value.op, value.op) for node in head for value in structurer.needs(node, ()) if value.op]
    return [op for op in producers if op.name == ENTER]


def _replace_exits(exits: list[Operation], finals: dict[Value, Value], liveness: Liveness, build: Builder) -> None:
    for exit in exits:
        if (final := finals.get(liveness.original(exit.operands[0]))) is None:
            raise refusal(exit, "it must take a loop variable")
        build.location = exit.location
        exit.replace_with(add_island(build, "tf.Identity", [final], exit.result_types[:1], placement(exit)).results)
