"""Turns the variables that a function opens by name into its arguments."""

from __future__ import annotations

from collections.abc import Hashable

from tfx_opt.analysis.calls import CallGraph, invoked_functions
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES, UNDER_CONSTRUCTION
from tfx_opt.dialects.tf.ops.variables import HANDLE, variable_name
from tfx_opt.dialects.tf.transforms.lifting.local_edits import replace_loosely
from tfx_opt.ir import FALSE, DiagnosticError, Operation, Value

RESOURCE_NAME = "tf.resource_name"


def require_one_block(function: Func) -> None:
    if (count := len(function.regions[0].blocks)) != 1:
        raise function.plain_error(f"expects function '{function.symbol}' to have 1 block, got {count}")


def caller_of(function: Func, calls: CallGraph) -> Operation | None:
    """An op that relies on the function's signature."""
    return next((user for user in calls.users(function) if function in invoked_functions(user, calls.symbols)), None)


def promotable_handles(function: Func) -> list[Operation]:
    """A variable that is not initialized has no value to pass in."""
    return [op for op in function.body.ops if op.name == HANDLE and op.attributes.get("_is_initialized") is not FALSE]


def refuse_exported(function: Func, change: str) -> DiagnosticError:
    """The error for a change to the signature that a SavedModel cannot describe."""
    error = function.plain_error(f"cannot {change} of @{function.symbol}: a SavedModel exports its signature")
    return error.hint("run tf-strip-saved-module-metadata first")


def _has_fixed_signature(function: Func) -> bool:
    module = function.parent
    return EXPORTED_NAMES in function.attributes and module is not None and UNDER_CONSTRUCTION not in module.attributes


def promote_handles(function: Func) -> list[Value]:
    """Replace the body's `tf.VarHandleOp`s with new arguments, one for each variable, and return those."""
    if _has_fixed_signature(function) and promotable_handles(function):
        raise refuse_exported(function, "make arguments of the variables")
    arguments: dict[Hashable, Value] = {}
    attributes = function.argument_attrs()
    names: list[dict[str, str]] = []
    for op in promotable_handles(function):
        name = variable_name(op)
        key = name[:2] if name else op
        if key not in arguments:
            arguments[key] = function.body.add_argument(op.result.type, op.location)
            names.append({RESOURCE_NAME: op.get_str("shared_name") or ""})
        replace_loosely(op.result, arguments[key])
        op.erase()
    if arguments:
        function.update_type()
        function.set_argument_attrs([*attributes, *names])
    return list(arguments.values())
