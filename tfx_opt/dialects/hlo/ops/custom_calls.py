"""The targets of `custom_call` that are no foreign code."""

from __future__ import annotations

import re
from collections.abc import Sequence

ANNOTATIONS = ("Sharding", "LayoutConstraint", "annotate_device_placement", "MoveToHost", "MoveToDevice")
"""They give back their operand."""
SHAPE_ASSERTION = "shape_assertion"


def assertion_message(template: str, sizes: Sequence[int]) -> str:
    """`{0}`, `{1}`, ... stand for the operands after the condition."""
    texts = {f"{{{index}}}": str(size) for index, size in enumerate(sizes)}
    return re.sub(r"\{[0-9]+\}", lambda match: texts.get(match[0], match[0]), template)
