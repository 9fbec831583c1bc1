"""When one value may take the place of an equal one."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes import meet
from tfx_opt.ir import Type, Value
from tfx_opt.rewrite.worklist import can_replace


def can_take_type(value: Value, type: Type) -> bool:
    """Stricter than `can_replace`: nothing that is known may be lost, as a loop's condition needs a scalar."""
    return type.element is value.type.element and meet(type, value.type) is type and can_replace(value, type)
