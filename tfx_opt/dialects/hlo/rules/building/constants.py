"""New constants."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from tfx_opt.dialects.hlo.rules.building.drafts import hlo
from tfx_opt.dialects.hlo.rules.building.operands import require, tensor
from tfx_opt.ir import I1, I32, ComplexType, DenseElementsAttr, FloatType, IntegerType, Type, Value


def splat(shape: Iterable[int], number: complex, element: Type) -> Value:
    if isinstance(element, IntegerType):
        require(lowest(element) <= number.real <= highest(element), f"{number} does not fit '{element}'")
    type = tensor(shape, element)
    return hlo.constant(value=DenseElementsAttr.of(type, [number]), type=type)


def scalar(number: complex, element: Type) -> Value:
    return splat((), number, element)


def ints(numbers: Iterable[int], element: Type = I32) -> Value:
    numbers = list(numbers)
    require(all(lowest(element) <= each <= highest(element) for each in numbers), f"a size does not fit '{element}'")
    type = tensor([len(numbers)], element)
    return hlo.constant(value=DenseElementsAttr.of(type, numbers), type=type)


def constant(array: Any, element: Type) -> Value:
    """From a numpy array, or from nested lists."""
    import numpy as np

    type = tensor(np.shape(array), element)
    return hlo.constant(value=DenseElementsAttr.of(type, np.ravel(array).tolist()), type=type)


def highest(element: Type) -> float:
    require(not isinstance(element, ComplexType), "complex numbers have no order")
    if isinstance(element, FloatType):
        return math.inf
    assert isinstance(element, IntegerType)
    return (1 << (element.width if element.is_unsigned or element is I1 else element.width - 1)) - 1


def lowest(element: Type) -> float:
    if isinstance(element, IntegerType) and (element.is_unsigned or element is I1):
        return 0
    return -highest(element) - 1
