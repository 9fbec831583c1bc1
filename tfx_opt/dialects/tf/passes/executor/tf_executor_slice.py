from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.dependencies import Dependencies
from tfx_opt.dialects.tf.analysis.node_names import NodeNames, argument_names
from tfx_opt.dialects.tf.analysis.producers import needed_by
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.entry_function import set_entry_names
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, Graph
from tfx_opt.dialects.tf.ops.tf_saved_model import BOUND_INPUT, INDEX_PATH, exported_names, initializers
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.ir import Value, erase_all, to_attribute
from tfx_opt.pipeline import module_pass
from tfx_opt.support.walks import reachable

_ADVICE = "slice a graph with one op to an island, as tf-dialect-to-executor-v2 produces"


@module_pass("tf-executor-slice")
def slice_graph(module: Module, *, inputs: tuple[str, ...] = (), outputs: tuple[str, ...] = ()) -> None:
    """Keep only the subgraph between the named nodes.

    `inputs` become the function's first arguments, and `outputs` its results. Give each as `name`,
    `name:1` or a line number. Other arguments stay only if the outputs need them. With no `outputs`,
    the graph keeps its own.

    In a function with no graph, such as a SavedModel's signature, an op also needs the earlier ops whose
    effects it may see. A signature's new inputs and outputs get their names as keys.
    """
    names = NodeNames(module)
    fed, fetched = ({name: names.value(name) for name in group} for group in (inputs, outputs))
    if not fed and not fetched:
        raise module.plain_error("tf-executor-slice needs inputs=... or outputs=... to name where to cut")
    function = _owner(module, fed | fetched)
    graph = only_graph(function)
    if fetched:
        _fetch_only(function, graph, fetched)
    _feed(function, fed)
    if graph is None:
        _prune_block(module, function, keep_effects=not fetched, fed=list(fed.values()))
    else:
        live = needed_by([graph.fetch])
        erase_all(node for node in graph.nodes if node not in live)
    _tidy_arguments(function, list(fed))


def _owner(module: Module, values: dict[str, Value]) -> Func:
    first = next(iter(values.values()))
    assert first.block is not None
    function = module.body.ancestor_of(first.block.parent)
    assert isinstance(function, Func)
    graph = only_graph(function)
    if graph is None and (len(function.regions[0].blocks) > 1 or any(function.walk(Graph))):
        raise function.plain_error(f"@{function.symbol} is not a single graph").hint(_ADVICE)
    if function in initializers(module):
        raise function.plain_error(f"@{function.symbol} cannot be sliced, because it is an initializer")
    if callers := CallGraph(module).users(function):
        error = callers[0].plain_error(f"@{function.symbol} cannot be sliced, because it is used here")
        raise error.hint("inline moves the nodes of a called function into its caller")
    for name, value in values.items():
        is_node = value.block is function.body or (graph is not None and value.block is graph.body)
        if value.type is CONTROL or isinstance(value.op, Graph) or not is_node:
            problem = f"'{name}' is not an output of a node in the graph of @{function.symbol}"
            raise (value.op or function).plain_error(problem).hint(_ADVICE)
    return function


def _fetch_only(function: Func, graph: Graph | None, fetched: dict[str, Value]) -> None:
    function.erase_results(range(len(function.type.results)))
    if graph is not None:
        graph.fetch.set_operands(fetched.values())
        graph.set_results(graph.fetch.operand_types)
    function.body.terminator.set_operands(fetched.values() if graph is None else graph.results)
    function.update_type()
    set_entry_names(function, outputs=fetched, control_outputs=())
    if exported_names(function):
        function.set_result_attrs([{INDEX_PATH: [name]} for name in fetched])


def _prune_block(module: Module, function: Func, *, keep_effects: bool, fed: Sequence[Value]) -> None:
    erase_all({value.op: None for value in fed if value.op is not None and not value.op.is_used})
    effects = SideEffects(module)
    roots = [function.body.terminator, *(effects.sinks(function) if keep_effects else ())]
    live = reachable(roots, Dependencies(function.body, effects).of)
    erase_all(op for op in function.body.ops if op not in live)


def _feed(function: Func, fed: dict[str, Value]) -> None:
    """Add an argument for each value. Nothing waits for a node that is fed."""
    for name, value in fed.items():
        if not value.is_used:
            raise (value.op or function).plain_error(f"nothing uses the input '{name}', or it is given twice")
        value.replace_uses(function.body.add_argument(value.type, (value.op or function).location))
    tokens = {value.op.results[-1] for value in fed.values() if value.op is not None}
    for node in {user: None for token in tokens if token.type is CONTROL for user in token.users}:
        node.set_operands([value for value in node.operands if value not in tokens])
    function.update_type()


def _tidy_arguments(function: Func, fed: list[str]) -> None:
    count = len(function.arguments) - len(fed)
    names, attributes = [*argument_names(function)[:count], *fed], function.argument_attrs()
    if exported_names(function):
        attributes[count:] = [{INDEX_PATH: to_attribute([name])} for name in fed]
    kept = [*function.arguments[count:], *[argument for argument in function.arguments[:count] if argument.is_used]]
    named = [argument.index for argument in kept if BOUND_INPUT not in attributes[argument.index]]
    set_entry_names(function, inputs=[names[index] or f"arg{index}" for index in named])
    attributes = [attributes[argument.index] for argument in kept]
    function.body.set_arguments(kept)
    function.update_type()
    function.set_argument_attrs(attributes)
