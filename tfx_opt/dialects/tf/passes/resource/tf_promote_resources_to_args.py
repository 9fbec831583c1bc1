from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import handles
from tfx_opt.dialects.tf.ops.tf_saved_model import BOUND_INPUT, EXPORTED_NAMES
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ, value_type_of
from tfx_opt.dialects.tf.transforms.lifting.lifter import lift_to_top
from tfx_opt.dialects.tf.transforms.lifting.local_edits import replace_loosely
from tfx_opt.dialects.tf.transforms.promotion import (
    RESOURCE_NAME,
    caller_of,
    promotable_handles,
    promote_handles,
    refuse_exported,
    require_one_block,
)
from tfx_opt.ir import Operation, Value, to_attribute
from tfx_opt.pipeline import module_pass


@module_pass("tf-promote-resources-to-args")
def promote_resources(module: Module, *, functions: tuple[str, ...] = ()) -> None:
    """Make `@main`, or the named `functions`, take the values of its variables and return those that it assigns.

    An argument's `tf.aliasing_output` is the index of the result that holds its new value. A variable from a
    `tf.VarHandleOp` is named by `tf.resource_name`, and has no argument if its old value is never read.
    """
    calls = analysis_of(module, CallGraph)
    for function in calls.functions:
        if function.symbol in (functions or ("main",)):
            require_one_block(function)
            if not function.returns:
                raise function.plain_error(f"expects function '{function.symbol}' to have a MLIR ReturnOp")
            lift_to_top(module, function)
            for handle in promotable_handles(function):
                _require_plain_users(handle.result, function, handle, "users")
            named = promote_handles(function)
            if handles(function.arguments) and (caller := caller_of(function, calls)):
                raise caller.error(f"calls @{function.symbol}, whose signature would change").hint("run inline first")
            _pass_values(function, set(named))


def _pass_values(function: Func, named: set[Value]) -> None:
    variables = handles(function.arguments)
    if not variables:
        return
    arguments, results = function.argument_attrs(), function.result_attrs()
    if any(BOUND_INPUT in arguments[variable.index] for variable in variables):
        raise refuse_exported(function, "pass by value the bound variables")
    for variable in variables:
        _give_value_type(function, variable)
    is_read, final = _forward_values(function, variables)
    if final and EXPORTED_NAMES in function.attributes:
        raise refuse_exported(function, "return the assigned variables")
    end = function.body.terminator
    unread = {variable.index for variable in named if variable not in is_read}
    for variable in variables:
        if variable in final:
            is_output_only = variable.index in unread
            arguments[variable.index]["tf.aliasing_output"] = to_attribute(len(results))
            results.append({RESOURCE_NAME: arguments[variable.index][RESOURCE_NAME]} if is_output_only else {})
            end.add_operands([final[variable]])
    function.update_type()
    function.set_argument_attrs(arguments)
    function.set_result_attrs(results)
    function.erase_arguments(unread)


def _give_value_type(function: Func, variable: Value) -> None:
    type = value_type_of(variable)
    if type is None:
        raise function.plain_error(
            f"expects resource type of argument {variable.index} to have one subtype, got '{variable.type.element}'"
        ).hint("tf-shape-inference may find it")
    _require_plain_users(variable, function, function, f"users of resource argument {variable.index}")
    variable.set_type(type)


def _require_plain_users(variable: Value, function: Func, blamed: Operation, subject: str) -> None:
    others = {user.name for user in variable.users if user.name not in (READ, ASSIGN) or user.parent is not function}
    if others:
        error = blamed.plain_error(f"expects {subject} to be '{READ}' or '{ASSIGN}', got [{', '.join(sorted(others))}]")
        raise error.hint("tf-device-decompose-resource-ops turns most other ops on variables into these")


def _forward_values(function: Func, variables: list[Value]) -> tuple[set[Value], dict[Value, Value]]:
    """Erase the reads and assignments. Return the variables that are read, and the last value of the assigned."""
    promoted, is_read = set(variables), set()
    final: dict[Value, Value] = {}
    for op in [op for op in function.body.ops if op.name in (READ, ASSIGN) and op.operands[0] in promoted]:
        variable = op.operands[0]
        if op.name == READ:
            is_read.add(variable)
            replace_loosely(op.result, final.get(variable, variable))
        else:
            final[variable] = op.operands[1]
        op.erase()
    return is_read, final
