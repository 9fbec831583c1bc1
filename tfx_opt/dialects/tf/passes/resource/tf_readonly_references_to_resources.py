from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_type import ResourceType, drop_ref
from tfx_opt.dialects.tf.ops.variables import HANDLE, build_read
from tfx_opt.ir import Builder, Operation, TensorType
from tfx_opt.ir.locations import node_name
from tfx_opt.pipeline import function_pass

_COLOCATIONS, _PREFIX = "_class", "loc:@"


@function_pass("tf-readonly-references-to-resources")
def references_to_resources(function: Func) -> None:
    """Turn each TF1 reference variable into a resource variable of the same name, and its identities into reads.

    Any other use of a variable is an error. The two kinds of variable do not share their values, so whatever
    initializes the variable must be converted too.
    """
    variables = list(function.walk("tf.VariableV2"))
    for variable in variables:
        for user in variable.users:
            if user.name != "tf.Identity":
                raise variable.error(f"expects all users to be 'tf.Identity', but got user {user.name}")
    for variable in variables:
        if variable.is_used:
            _convert(variable)
        variable.erase()


def _convert(variable: Operation) -> None:
    held = drop_ref(variable.result.type)
    assert isinstance(held, TensorType)
    names = {"container": variable.get_str("container") or "", "shared_name": _name(variable)}
    names[DEVICE] = variable.get_str(DEVICE) or ""
    handle = Builder.before(variable).op(HANDLE, (), [TensorType((), ResourceType((held,)))], names).result
    for identity in variable.users:
        identity.replace_with([build_read(Builder.before(identity), handle, drop_ref(identity.result.type))])


def _name(variable: Operation) -> str:
    """The name that the runtime uses. Colocation is the last resort, as an optimizer's slot names its variable."""
    if name := variable.get_str("shared_name") or node_name(variable.location):
        return name
    holder = next((op for op in (variable, *variable.users) if _COLOCATIONS in op.attributes), None)
    if holder is None:
        raise variable.error("has no '_class' and 'shared_name' attributes")
    names = [entry.removeprefix(_PREFIX) for entry in holder.get_strs(_COLOCATIONS) or () if entry.startswith(_PREFIX)]
    if len(names) != 1:
        wanted = "only one named location" if names else "variable name"
        raise variable.error(f"expects {wanted} in '_class' attribute, but got {holder.attributes[_COLOCATIONS]}")
    return names[0]
