"""Reading, assigning and naming resource variables."""

from __future__ import annotations

from collections.abc import Hashable

from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME, subtypes_of
from tfx_opt.ir import Builder, Operation, TensorType, Type, Value
from tfx_opt.ir.interfaces import Likeness

READ, ASSIGN, HANDLE = "tf.ReadVariableOp", "tf.AssignVariableOp", "tf.VarHandleOp"
SETTERS = (ASSIGN, "tf.Assign", "tf.LookupTableImportV2", "tf.LookupTableImport")
"""The ops that replace all that a variable or a table holds, as restoring a checkpoint does."""


def value_type_of(handle: Value) -> TensorType | None:
    """The type that a handle's own type says that its variable has."""
    subtypes = subtypes_of(handle.type)
    return subtypes[0] if len(subtypes) == 1 else None


def variable_name(op: Operation) -> tuple[str, str, str] | None:
    """The container, name and device by which a `tf.VarHandleOp` finds its variable. None if it makes a new one."""
    container, name, device = [op.get_str(key) or "" for key in ("container", "shared_name", "device")]
    return None if name == ANONYMOUS_NAME else (container, name, device)


def build_read(build: Builder, handle: Value, type: Type) -> Value:
    return build(READ, handle, type=type)


def build_assign(build: Builder, handle: Value, value: Value) -> Operation:
    return build.op(ASSIGN, [handle, value], (), {"validate_shape": False})


def variable_key(handle: Value) -> Hashable:
    """Equal for handles that are plainly to one variable: through identities and casts, or by name."""
    handle = origin_of(handle, Likeness.SAME_RESOURCE)
    opener = handle.defined_by(HANDLE)
    return (opener and variable_name(opener)) or handle
