"""The effects that TensorFlow computes in code, and so the op table lacks."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.ir import Attribute, Operation, Value
from tfx_opt.ir.interfaces import Access, MemoryEffect

CHECK_NUMERICS = "tf.CheckNumerics"
MUST_EXECUTE = "MustExecute"
"""The resource that an op writes to say that it has to run, though it orders nothing."""
CALLS_HOST = "_calls_host"
"""Marks a deserialized `tf.XlaCallModule` that had a `function_list`."""


def _variables(values: Iterable[Value], *accesses: Access) -> list[MemoryEffect]:
    return [
        MemoryEffect(access, "Variable", value) for value in values if is_resource(value.type) for access in accesses
    ]


def _runs_program(resource: str) -> Callable[[Operation], list[MemoryEffect]]:
    """The program is opaque, so it may read and write each variable that it is given."""
    return lambda op: [MemoryEffect("Write", resource), *_variables(op.operands, "Read", "Write")]


def _executes_and_updates(op: Operation) -> list[MemoryEffect]:
    variables = [value for value in op.operands if is_resource(value.type)]
    outputs = op.get_ints("device_var_updates_indices") or []
    updated = [value for index, value in enumerate(variables) if index >= len(outputs) or outputs[index] >= 0]
    return [MemoryEffect("Write", "TPUExecute"), *_variables(variables, "Read"), *_variables(updated, "Write")]


def _calls_module(op: Operation) -> list[MemoryEffect]:
    """A module reaches the outside only by calling back to the host."""
    calls_host = op.get_list("function_list", Attribute) or CALLS_HOST in op.attributes
    return [MemoryEffect("Write", resource) for resource in ("Send", "Recv", "XlaHostCompute") if calls_host]


BY_OP: dict[str, Callable[[Operation], list[MemoryEffect]]] = {
    "tf.TPUExecute": _runs_program("TPUExecute"),
    "tf.TPUExecuteAndUpdateVariables": _executes_and_updates,
    "tf.WriteTrainingPredictions": _runs_program("WriteTrainingPredictions"),
    "tf.XlaCallModule": _calls_module,
    "tf.XlaLaunch": _runs_program("XlaLaunch"),
    "tf._XlaRun": _runs_program("_XlaRun"),
}
