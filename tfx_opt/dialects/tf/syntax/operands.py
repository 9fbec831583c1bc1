"""Operands whose written type is only roughly theirs."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import are_broadcast_compatible
from tfx_opt.ir import Type, Value
from tfx_opt.text.reader import Reader


def use_compatible(reader: Reader, name: str, type: Type) -> Value:
    """For the few syntaxes that TensorFlow prints with one type, even if an operand's shape differs from it."""
    value = reader.defined(name)
    is_alike = value is not None and value.type is not type and are_broadcast_compatible(value.type, type)
    return value if value and is_alike else reader.use(name, type)
