"""Merging other graphs into that of `@main`, with the inputs that they need."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION, entry_names, set_entry_names
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.ops.tf_saved_model import BOUND_INPUT, FILE_PREFIX, INDEX_PATH, PATH_TYPE
from tfx_opt.ir import AttributeLike, Builder, DictAttr, Operation, SymbolTable, Type, Value, to_attribute
from tfx_opt.ir.locations import NameLoc


def require_main(module: Operation) -> Func:
    main = SymbolTable(module).get("main")
    if not isinstance(main, Func) or main.is_declaration:
        raise module.plain_error("Main function op not found.").hint("quant-insert-main-function makes it")
    return main


def add_input(function: Func, type: Type, name: str, attributes: Mapping[str, AttributeLike]) -> Value:
    """Add an argument that the tensor `name` feeds. It comes last, but a bound input stays behind all others."""
    dicts: list[Mapping[str, AttributeLike]] = [*function.argument_attrs()]
    position = len(dicts) if BOUND_INPUT in attributes else sum([BOUND_INPUT not in entry for entry in dicts])
    others = list(function.arguments)
    argument = function.body.add_argument(type, NameLoc(name.partition(":")[0]))
    function.body.set_arguments([*others[:position], argument, *others[position:]])
    function.update_type()
    function.set_argument_attrs([*dicts[:position], attributes, *dicts[position:]])
    if function.get_attr(ENTRY_FUNCTION, DictAttr):
        names = entry_names(function, "inputs")
        names.insert(position, name)
        set_entry_names(function, inputs=names)
    return argument


def file_prefix(function: Func) -> Value:
    """The argument that takes a checkpoint's path, which is added if the function lacks it."""
    path = to_attribute([FILE_PREFIX])
    for argument, attributes in zip(function.arguments, function.argument_attrs()):
        if attributes.get(INDEX_PATH) is path:
            return argument
    return add_input(function, PATH_TYPE, f"{FILE_PREFIX}:0", {INDEX_PATH: path})


def copy_nodes(source: Graph, target: Graph, arguments: Mapping[Value, Value]) -> list[Value]:
    """Add copies of a graph's nodes to another, and return what it fetches there."""
    mapping = dict(arguments)
    for node in source.nodes:
        Builder.before(target.fetch).insert(node.clone(mapping))
    return [mapping[value] for value in source.fetch.operands]


def add_target(graph: Graph, node_name: str, op_name: str, operands: Sequence[Value], after: Sequence[Value]) -> None:
    """Fetch a new NoOp or Identity that waits for `after`, so that a session can run all that by one name."""
    location = NameLoc(node_name)
    op = Operation.create(op_name, operands, [value.type for value in operands], location=location)
    island = Builder.before(graph.fetch).insert(Island.build([op], op.results, after, location))
    graph.fetch.add_operands([island.control])
