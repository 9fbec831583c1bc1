"""The functions at which a module's execution starts, and the partitioned calls that they lead to."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.analysis.calls import functions_reached
from tfx_opt.analysis.nodes import payload
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.ir import Operation, SymbolTables

PARTITIONED_CALLS = ("tf.PartitionedCall", "tf.StatefulPartitionedCall")
"""The calls that TensorFlow's runtime places and runs as graphs of their own. For any call at all, ask `Call`."""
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
    functions = functions_reached(roots, symbols, lambda op: op.name in PARTITIONED_CALLS and stop_at(op))
    return [op for function in functions for op in function.walk() if op.name in PARTITIONED_CALLS]
