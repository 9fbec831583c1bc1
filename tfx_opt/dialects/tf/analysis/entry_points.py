"""The functions at which a module's execution starts, and the partitioned calls that they lead to."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.analysis.calls import referenced_functions
from tfx_opt.analysis.nodes import payload
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.ir import Operation, SymbolTables

PARTITIONED_CALLS = ("tf.PartitionedCall", "tf.StatefulPartitionedCall")
SIGNATURE_CALL = "_runs_signature"
"""On a call in `@main` that stands for one of several signatures, which a session runs at different times."""


def is_signature_call(node: Operation) -> bool:
    return SIGNATURE_CALL in payload(node).attributes


def entry_functions(module: Operation) -> list[Func]:
    markers = {"tf.entry_function", "tf_saved_model.initializer_type"}
    return [function for function in functions_in(module) if not markers.isdisjoint(function.attributes)]


def partitioned_calls_from(
    roots: list[Func], symbols: SymbolTables, stop_at: Callable[[Operation], bool]
) -> list[Operation]:
    """The partitioned calls that `roots` reach, without following those that satisfy `stop_at`."""
    calls: list[Operation] = []
    pending, seen = list(roots), set(roots)
    while pending:
        for op in pending.pop().walk():
            if op.name in PARTITIONED_CALLS:
                calls.append(op)
                if stop_at(op):
                    continue
            new = [function for function in referenced_functions(op, symbols) if function not in seen]
            seen.update(new)
            pending += new
    return calls
