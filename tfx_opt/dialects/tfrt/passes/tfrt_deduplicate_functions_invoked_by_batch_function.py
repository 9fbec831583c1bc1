from __future__ import annotations

from functools import cache

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, SymbolRefAttr, SymbolTables, erase_all
from tfx_opt.pipeline import module_pass


@module_pass("tfrt-deduplicate-functions-invoked-by-batch-function")
def deduplicate_batched_functions(module: Module) -> None:
    """Make the `tf.BatchFunction` ops that share a queue, by their `shared_name`, call one function.

    It is an error if their functions differ by more than names and locations. Private copies that lose all their
    uses are erased.
    """
    symbols, contents = SymbolTables(), cache(_contents)
    first: dict[tuple[str, str], Func] = {}
    copies: dict[Func, None] = {}
    for op in module.walk("tf.BatchFunction"):
        function, name = symbols.resolve(op, op.attributes["f"]), op.get_str("shared_name")
        if not name or not isinstance(function, Func) or function.parent is not module:
            continue
        kept = first.setdefault((op.get_str("container") or "", name), function)
        if kept is not function:
            if function.is_declaration or contents(kept) != contents(function):
                error = function.plain_error("func_ops for BatchFunctionOp with the same shared name are different")
                raise error.hint(f"@{kept.symbol} also has the queue '{name}'")
            op.set_attr("f", SymbolRefAttr(kept.symbol))
            copies[function] = None
    if copies:
        calls = CallGraph(module)
        erase_all([function for function in copies if not function.is_public and not calls.use_count(function)])


def _contents(function: Func) -> list[object]:
    """Equal for functions that are the same op for op."""
    ops: list[Operation] = list(function.walk())
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [*[each for block in blocks for each in block.arguments], *[each for op in ops for each in op.results]]
    number = {item: index for index, item in enumerate([*ops, *blocks, *values])}
    described: list[object] = [[value.type for value in values]]
    described += [(number[block.parent], len(block.arguments)) for block in blocks if block.parent]
    for op in ops[1:]:
        links = [number.get(each) for each in (op.block, *op.operands, *op.successors) if each is not None]
        described.append((op.name, dict(op.attributes), op.properties, len(op.results), links))
    return described
