"""Puts values from outside a module, such as a checkpoint's, into the variables that it names."""

from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME, are_cast_compatible
from tfx_opt.dialects.tf.ops.variables import HANDLE, build_assign
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.initializers import ensure_restore_initializer
from tfx_opt.ir import UNIT, Builder, ElementsAttr, Operation, StringAttr, SymbolRefAttr, SymbolTable, Value
from tfx_opt.ir.locations import NameLoc

VariableValues = Mapping[str, ElementsAttr | None]
"""By shared name, what each variable holds once the model is restored. None is for one that was never assigned."""


def handles_by_name(root: Operation) -> dict[str, list[Operation]]:
    """The ops that open each named variable. A name that several containers have is left out."""
    found: dict[str, list[Operation]] = {}
    for handle in root.walk(HANDLE):
        found.setdefault(handle.get_str("shared_name") or "", []).append(handle)
    return {
        name: handles
        for name, handles in found.items()
        if name not in ("", ANONYMOUS_NAME) and len({handle.get_str("container") for handle in handles}) == 1
    }


def mark_initialized_variables(function: Func, values: VariableValues | None) -> None:
    """Say in `_is_initialized` whether each handle's variable has a value."""
    for handle in function.walk(HANDLE):
        if values is None:
            handle.advise("there is no session, so nothing says whether this variable has a value")
        else:
            handle.set_attr("_is_initialized", values.get(handle.get_str("shared_name") or "") is not None)


def initialize_variables(module: Operation, values: VariableValues) -> None:
    """Make the `restore_op` initializer start by assigning each variable that has a value."""
    for name in (handles := handles_by_name(module)):
        if name not in values:
            raise module.plain_error(f"Can't find variable {name} in session")
    initializer = ensure_restore_initializer(module, "SessionInitializerFunction", "SessionInitializerFunction")
    first = initializer.body.first
    for name, (handle, *_) in handles.items():
        if (value := values[name]) is not None:
            build = Builder(initializer.body, first, handle.location)
            opened = build.insert(handle.clone()).result
            build_assign(build, opened, build("arith.constant", type=value.type, value=value))


def lift_variables(module: Operation, values: VariableValues | None) -> None:
    """Bind each argument that has a `tf.resource_name` to a new global tensor, which holds that variable's value."""
    table, first = SymbolTable(module), module.body.first
    tensors: dict[str, Operation] = {}

    def tensor_for(name: str) -> Operation:
        if values is None:
            raise module.error("no session provided")
        if (value := values.get(name)) is None:
            raise module.error(f"has no value for the variable '{name}'")
        if name not in tensors:
            attributes = {"sym_name": StringAttr(name), "is_mutable": UNIT, "value": value}
            tensors[name] = Operation.create(sm.GLOBAL_TENSOR, attributes=attributes, location=NameLoc(name))
            tensors[name].set_attr("type", value.type)
            table.insert(tensors[name], first)
        return tensors[name]

    for function in functions_in(module):
        dicts = function.argument_attrs()
        for argument, attributes in zip(function.arguments if sm.exported_names(function) else (), dicts):
            if isinstance(name := attributes.get(sm.RESOURCE_NAME), StringAttr):
                tensor = tensor_for(name.value)
                del attributes[sm.RESOURCE_NAME]
                attributes[sm.BOUND_INPUT] = SymbolRefAttr(tensor.get_str("sym_name") or "")
                _retype_argument(function, argument, tensor)
        if dicts != function.argument_attrs():
            function.update_type()
            function.set_argument_attrs(dicts)


def _retype_argument(function: Func, argument: Value, tensor: Operation) -> None:
    old, new = argument.type, sm.bound_type(tensor)
    if not are_cast_compatible(old, new):
        raise function.plain_error(f"argument {argument.index} is a '{old}', but its variable needs a '{new}'")
    argument.set_type(new)
    for user, index in argument.uses:
        if user.spec.dialect != "tf" or user.name == "tf.Yield":
            user.set_operand(index, cast_to(Builder.before(user), argument, old))
