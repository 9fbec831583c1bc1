"""The feeds and fetches that `tf.entry_function` names, and merging other graphs into `@main`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf_executor import Graph, Island
from tfx_opt.dialects.tf_saved_model import BOUND_INPUT
from tfx_opt.ir import AttributeLike, Builder, DictAttr, Operation, StringAttr, SymbolTable, Type, Value
from tfx_opt.ir.locations import NameLoc

ENTRY_FUNCTION = "tf.entry_function"


def require_main(module: Operation) -> Func:
    main = SymbolTable(module).get("main")
    if not isinstance(main, Func) or main.is_declaration:
        raise module.plain_error("Main function op not found.").hint("quant-insert-main-function makes it")
    return main


def entry_names(function: Func, key: str) -> list[str]:
    """The tensors that a function lists as its "inputs" or "outputs"."""
    entry = function.get_attr(ENTRY_FUNCTION, DictAttr)
    names = entry.get(key) if entry else None
    return [name for name in names.value.split(",") if name] if isinstance(names, StringAttr) else []


def add_input(function: Func, type: Type, name: str, attributes: Mapping[str, AttributeLike]) -> Value:
    """Add an argument that the tensor `name` feeds. It comes last, but a bound input stays behind all others."""
    dicts: list[Mapping[str, AttributeLike]] = [*function.argument_attrs()]
    position = len(dicts) if BOUND_INPUT in attributes else sum([BOUND_INPUT not in entry for entry in dicts])
    others = list(function.arguments)
    argument = function.body.add_argument(type, NameLoc(name.partition(":")[0]))
    function.body.set_arguments([*others[:position], argument, *others[position:]])
    function.update_type()
    function.set_argument_attrs([*dicts[:position], attributes, *dicts[position:]])
    if entry := function.get_attr(ENTRY_FUNCTION, DictAttr):
        names = entry_names(function, "inputs")
        names.insert(position, name)
        function.set_attr(ENTRY_FUNCTION, {**entry.to_dict(), "inputs": ",".join(names)})
    return argument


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
