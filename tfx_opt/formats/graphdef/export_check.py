"""Reads an exported GraphDef again, to call it as a session would: by the names of its feeds and fetches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.execution.selection import merged_initializers
from tfx_opt.dialects.tf.ops.entry_function import FEED_DEFAULTS, entry_names
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.boundary import Boundary, Feed
from tfx_opt.formats.graphdef.files import read_graph
from tfx_opt.formats.graphdef.importer import ImportOptions, import_graph
from tfx_opt.formats.graphdef.names import legal_node_name
from tfx_opt.formats.graphdef.nodes import split_tensor_name
from tfx_opt.formats.graphdef.optional_feeds import defaults_of
from tfx_opt.interpreter.check import SemanticsCheck
from tfx_opt.interpreter.inputs import Input
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Route, Runner
from tfx_opt.ir import DiagnosticError, Operation
from tfx_opt.ir.locations import node_name

_UNREADABLE = "the exported graph cannot be run under the names of its feeds and fetches"


def check_export(
    check: SemanticsCheck, module: Operation, data: bytes, name: str, op_defs: Sequence[Proto] = ()
) -> None:
    """Compare the GraphDef `data`, the export of `module` after the pipeline, with what the pipeline was given."""
    function, runners = _exported_function(module), {}
    for symbol, runner in check.runners_to_export(module).items():
        verdict, gap = check.verdicts[symbol], f"@{symbol} is not checked across the export"
        if runner.function is not function:
            verdict.add_gap(runner.function, f"{gap}: it becomes a library function, which no session calls")
        elif input := _nameless_input(runner):
            verdict.add_gap(input.op, f"{gap}: this placeholder or variable has no name to be fed by")
        elif verdict.baseline is not None:
            runners[symbol] = runner
    if function is not None and runners:
        try:
            graph = _ExportedGraph(data, name, function, op_defs)
        except DiagnosticError as error:
            raise DiagnosticError(*function.plain_error(_UNREADABLE).diagnostics, *error.diagnostics) from None
        runners = {symbol: graph.runner_like(runner) for symbol, runner in runners.items()}
    check.compare_export(module, runners)


def _exported_function(module: Operation) -> Func | None:
    """The function that becomes the graph. The others go to its library."""
    functions = functions_in(module)
    chosen = [each for each in functions if each.symbol == "main"] or [each for each in functions if each.is_public]
    return chosen[0] if chosen else None


def _nameless_input(runner: Runner) -> Input | None:
    """A placeholder or a variable for which the exporter has to invent a name."""
    for input in [*runner.inputs.placeholders.values(), *runner.inputs.variables.values()]:
        if input.op.name != "tf.VarHandleOp" and not (input.op.get_str("shared_name") or node_name(input.op.location)):
            return input
    return None


def import_as_session(
    data: bytes,
    name: str,
    feeds: Iterable[str],
    fetches: Iterable[str],
    targets: Iterable[str] = (),
    op_defs: Sequence[Proto] = (),
) -> Module:
    """What a session would run of the GraphDef `data`. A feed that has a default keeps it."""
    boundary = Boundary(list(map(Feed, feeds)), list(fetches), list(targets), prune=True)
    graph, origin = read_graph(data, name)
    defaults = defaults_of(graph, {"main": boundary.feeds}, origin)
    module = import_graph(graph, boundary, ImportOptions(op_defs=op_defs), origin)
    module.set_attr(FEED_DEFAULTS, defaults)
    return module


class _ExportedGraph:
    """Raises `DiagnosticError` if `data` does not load, or lacks a name that `function` promises."""

    def __init__(self, data: bytes, name: str, function: Func, op_defs: Sequence[Proto]) -> None:
        self._initializers = [legal_node_name(each) for each in merged_initializers(function)]
        targets = dict.fromkeys([*self._initializers, *map(legal_node_name, entry_names(function, "control_outputs"))])
        module = import_as_session(data, name, _feeds(function), _fetches(function), targets, op_defs)
        self._main = functions_in(module)[0]
        self._program = Program(module)
        self._program.constant_calls.update(filter(_is_constant, self._main.walk("tf.PartitionedCall")))

    def runner_like(self, runner: Runner) -> Runner:
        """For the part of the graph that stands for what `runner` runs."""
        arguments = {index: input for index, input in enumerate(runner.inputs.arguments) if not input.is_foreign}
        route = Route(arguments, runner.results, runner.updates, self._initializers)
        exported = Runner(self._main, self._program, route=route)
        exported.inputs.placeholders = exported.inputs.own_placeholders()
        return exported


def _feeds(function: Func) -> Iterator[str]:
    names = entry_names(function, "inputs") or [f"input_{index}" for index in range(len(function.arguments))]
    for node, port in map(split_tensor_name, names):
        yield legal_node_name(f"{node}_{port}" if port else node)


def _fetches(function: Func) -> Iterator[str]:
    names = entry_names(function, "outputs") or [f"output_{index}" for index in range(len(function.type.results))]
    for node, port in map(split_tensor_name, names):
        yield f"{legal_node_name(node)}:{port}"


def _is_constant(call: Operation) -> bool:
    """TensorFlow takes a stateless call at its word, and folds it if its operands are constants."""
    sources = [value.op.wrapped if isinstance(value.op, Island) else None for value in call.operands]
    return all(source is not None and source.name == "tf.Const" for source in sources)
