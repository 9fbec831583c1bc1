"""Running a part of a function, as a session does when it is asked for some of a graph's fetches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tfx_opt.analysis.nodes import name_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.producers import needed_by
from tfx_opt.dialects.tf.execution.wiring import Wiring
from tfx_opt.dialects.tf.ops.tf_executor import Graph, control_operands
from tfx_opt.dialects.tf.ops.tf_saved_model import INITIALIZER_TYPES, SAVE_OP, SEMANTICS
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.interpreter.extension import Selection
from tfx_opt.interpreter.missing import matters_only_for_results
from tfx_opt.ir import Operation, Value
from tfx_opt.support.walks import reachable


def merged_initializers(function: Func) -> list[str]:
    """The nodes of a SavedModel's graph that a session runs once before any fetch, in that order."""
    graph = only_graph(function)
    if graph is None or not _is_in_saved_model(function):
        return []
    names = _named_controls(graph)
    return [name for kind in INITIALIZER_TYPES for name in names if name.startswith(f"{kind}_")]


def select_node(function: Func, name: str) -> Selection:
    """What it takes to run one of the controls that the function's graph fetches."""
    graph = only_graph(function)
    assert graph is not None
    return Selection(plans={graph: Wiring(graph, [_named_controls(graph)[name]])})


def select_results(function: Func, indices: Sequence[int] | None, initializers: Sequence[str]) -> Selection:
    """What these results need, or all if None, and the effects that belong to no result and to no initializer."""
    graph = only_graph(function)
    named = _named_controls(graph) if graph and (initializers or _is_in_saved_model(function)) else {}
    apart = {named[name] for name in [*initializers, SAVE_OP] if name in named}
    if len(function.regions[0].blocks) > 1 or (indices is None and not apart):
        return Selection()
    returned = function.body.terminator.operands
    if graph is not None:
        returned = [graph.fetch.operands[value.index] if value.op is graph else value for value in returned]
    chosen = returned if indices is None else [returned[index] for index in indices]
    if graph is None:
        return Selection(left_out=_unneeded_ops(function, returned, chosen))
    owned = needed_by(_producers(returned))
    effects = [value for value in control_operands(graph.fetch) if value.op not in owned and value not in apart]
    return Selection(plans={graph: Wiring(graph, [*chosen, *effects])})


def _is_in_saved_model(function: Func) -> bool:
    return function.parent is not None and SEMANTICS in function.parent.attributes


def _named_controls(graph: Graph) -> dict[str, Value]:
    named = {}
    for value in control_operands(graph.fetch):
        if value.op is not None and (name := name_of(value.op)):
            named[name] = value
    return named


def _producers(values: Iterable[Value]) -> list[Operation]:
    return [value.op for value in values if value.op is not None]


def _unneeded_ops(function: Func, returned: Sequence[Value], chosen: Sequence[Value]) -> set[Operation]:
    def sources(op: Operation) -> list[Operation]:
        return _producers(value for user in op.walk() for value in user.operands if value.block is function.body)

    ops = function.body.without_terminator()
    owned = reachable(_producers(returned), sources)
    effects = [op for op in ops if op not in owned and not matters_only_for_results(op)]
    return set(ops).difference(reachable([*_producers(chosen), *effects], sources))
