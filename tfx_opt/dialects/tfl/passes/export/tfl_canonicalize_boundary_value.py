from __future__ import annotations

import math

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import DenseElementsAttr, FloatType
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass


@module_pass("tfl-canonicalize-boundary-value")
def clamp_infinities(module: Module) -> None:
    """Replace each infinity in a constant with the largest finite number of its type and sign.

    Some accelerators have no infinities. This is a hazard, so `--safe` changes nothing.
    """
    for op in module.walk():
        constant = constant_of(op.results[0]) if len(op.results) == 1 else None
        clamped = _clamped(constant) if isinstance(constant, DenseElementsAttr) else None
        if clamped and take_hazard(op, "an infinity becomes the largest finite number"):
            op.set_attr("value", clamped)


def _clamped(constant: DenseElementsAttr) -> DenseElementsAttr | None:
    element = constant.type.element
    if not isinstance(element, FloatType) or element.format.specials != "ieee" or element.width not in (8, 16, 32, 64):
        return None
    bits = np.frombuffer(constant.data, f"<u{element.width // 8}")
    is_infinite = (bits == element.format.encode(math.inf)) | (bits == element.format.encode(-math.inf))
    # In IEEE's formats the largest finite number comes just before the infinity of its sign.
    return DenseElementsAttr(constant.type, (bits - is_infinite).tobytes()) if is_infinite.any() else None
