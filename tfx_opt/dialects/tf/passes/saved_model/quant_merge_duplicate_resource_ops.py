from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.pipeline import function_pass

_KINDS = {"tf.VarHandleOp": "variable", "tf.HashTableV2": "table", "tf.MutableHashTableV2": "table"}


@function_pass("quant-merge-duplicate-resource-ops")
def merge_duplicate_resources(function: Func) -> None:
    """Keep one node for each variable or hash table that a graph opens several times by its `shared_name`.

    Merging initializers into `@main` leaves such duplicates. A node with control inputs is left alone.
    """
    graph = only_graph(function)
    firsts: dict[tuple[str, str, str], Island] = {}
    for island in graph.nodes if graph else ():
        if not isinstance(island, Island) or island.operands or (op := island.wrapped) is None:
            continue
        if op.name not in _KINDS or not (name := op.get_str("shared_name")) or name == ANONYMOUS_NAME:
            continue
        first = firsts.setdefault((_KINDS[op.name], op.get_str("container") or "", name), island)
        if first is island:
            continue
        if first.result_types != island.result_types or first.body.ops[0].name != op.name:
            error = op.plain_error("This op has the same `shared_name` but different type with another resource op")
            raise error.note(first.location, "the other op is here")
        island.replace_with(first.results)
