from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers
from tfx_opt.dialects.tf.transforms.passing_down import pass_from_callers, takes_more_operands
from tfx_opt.ir import Operation, Value
from tfx_opt.pipeline import module_pass

_TABLES = ("tf.HashTable", "tf.HashTableV2", "tf.MutableHashTableV2")


Key = tuple[str, str]


@module_pass("quant-lift-hashtable-ops-as-args")
def lift_hash_tables(module: Module) -> None:
    """Open each hash table in the public function, and pass it down to the functions that use it.

    Only the tables that an initializer also opens are lifted, and only through partitioned calls.
    """
    calls = CallGraph(module)
    initializing = calls.reachable_from(initializers(module))
    initialized = {key for function in initializing for op in function.walk() if (key := _key(op))}
    left_alone = {*initializing, *calls.recursive_functions()}
    for function in calls.bottom_up():
        callers = calls.users(function)
        if function.is_public or function in left_alone or not all(map(takes_more_operands, callers)):
            continue
        arguments: dict[tuple[Key, object], Value] = {}
        for table in function.walk():
            if (key := _key(table)) is not None and key in initialized and not isinstance(table.parent, Island):
                if (key, table.result.type) not in arguments:
                    arguments[key, table.result.type] = pass_from_callers(table, function, callers, "hash_table")
                table.replace_with([arguments[key, table.result.type]])


def _key(op: Operation) -> Key | None:
    name = op.get_str("shared_name") if op.name in _TABLES and len(op.results) == 1 and not op.operands else None
    return (op.get_str("container") or "", name) if name else None
