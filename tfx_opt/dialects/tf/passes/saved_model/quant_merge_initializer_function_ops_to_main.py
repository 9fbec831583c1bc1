from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import data_operands
from tfx_opt.dialects.tf.ops.tf_saved_model import BOUND_INPUT, INITIALIZER_TYPE, initializers, session_initializer
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.dialects.tf.transforms.main_graph import add_input, add_target, copy_nodes, require_main
from tfx_opt.ir import DiagnosticError, Value
from tfx_opt.pipeline import module_pass


@module_pass("quant-merge-initializer-function-ops-to-main")
def merge_initializers(module: Module) -> None:
    """Move the nodes of the initializer functions into the graph of `@main`.

    Each initializer becomes a NoOp named `<initializer type>_<function>`, for a session to run once
    before the outputs. The arguments that it uses become inputs of `@main`.
    """
    main = require_main(module)
    graph, listing = only_graph(main), session_initializer(module)
    if graph is None or listing is None:
        return
    functions = initializers(module)
    for function in functions:
        if error := _fault(function, main):
            summary = module.plain_error("Validation on initializer functions failed.")
            raise DiagnosticError(*error.diagnostics, *summary.diagnostics)
    for function in functions:
        if source := only_graph(function):
            kind = function.get_str(INITIALIZER_TYPE)
            controls = copy_nodes(source, graph, _pass_arguments(function, main))
            add_target(graph, f"{kind}_{function.symbol}", "tf.NoOp", (), controls)
        function.erase()
    listing.set_attr("initializers", [])


def _fault(function: Func, main: Func) -> DiagnosticError | None:
    failed = f"Validation failed for the initializer function: {function.symbol}."
    graph = only_graph(function)
    if function.get_str(INITIALIZER_TYPE) is None:
        return function.plain_error(
            f"Initializer func op does not have {INITIALIZER_TYPE} attribute. Func op: {function.symbol}"
        )
    if function is main:
        return function.plain_error(f"{failed} It cannot be @main.")
    if graph is None and function.body.first is not function.body.last:
        error = function.plain_error(f"{failed} Its body is not a single tf_executor.graph.")
        return error.hint("tf-functional-to-executor-conversion makes one")
    if graph is not None and (data := data_operands(graph.fetch)):
        return graph.fetch.plain_error(
            f"{failed} All initializer function's fetches should be tf_executor::ControlType. Got: {data[0].type}."
        )
    return None


def _pass_arguments(function: Func, main: Func) -> dict[Value, Value]:
    """The argument of `@main` for each one that the initializer uses. A symbol is bound only once."""
    bound = {entry.get(BOUND_INPUT): argument for argument, entry in zip(main.arguments, main.argument_attrs())}
    mapping: dict[Value, Value] = {}
    for argument, attributes in zip(function.arguments, function.argument_attrs()):
        if BOUND_INPUT in attributes and attributes[BOUND_INPUT] in bound:
            mapping[argument] = bound[attributes[BOUND_INPUT]]
        elif argument.is_used:
            name = f"{function.get_str(INITIALIZER_TYPE)}_{argument.index}:0"
            mapping[argument] = add_input(main, argument.type, name, attributes)
    return mapping
