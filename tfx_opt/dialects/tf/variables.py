"""Reading, assigning and naming resource variables."""

from __future__ import annotations

from tfx_opt.dialects.tf_type import subtypes_of
from tfx_opt.ir import Builder, Operation, TensorType, Type, Value

READ, ASSIGN, HANDLE = "tf.ReadVariableOp", "tf.AssignVariableOp", "tf.VarHandleOp"

ANONYMOUS_NAME = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
"""The `shared_name` with which TensorFlow asks for a new resource each time."""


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
