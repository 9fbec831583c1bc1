"""What XLA can compile. `scripts/generate_xla_ops.py` writes the list of ops, `xla_ops.txt`."""

from __future__ import annotations

import os
from functools import cache

from tfx_opt.dialects.tf.ops.tf_type import STRING, is_resource, subtypes_of
from tfx_opt.ir import Operation, Type


def is_compilable(op: Operation) -> bool:
    """Whether the op can stay in a cluster. An assertion can, whatever its message, because XLA drops it."""
    if op.spec.dialect != "tf" or op.name == "tf.Assert":
        return True
    return op.name in _compilable_ops() and not any(map(_holds_strings, [*op.operand_types, *op.result_types]))


def is_transferable(type: Type) -> bool:
    """Whether a value of this type can be sent between a device and its host."""
    return type.element is not STRING and not is_resource(type)


@cache
def _holds_strings(type: Type) -> bool:
    return any(part.element is STRING for part in (type, *subtypes_of(type)))


@cache
def _compilable_ops() -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), "xla_ops.txt"), encoding="ascii") as file:
        return frozenset(f"tf.{name}" for name in file.read().split())
