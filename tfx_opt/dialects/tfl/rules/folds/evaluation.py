"""Ops on constants, folded by their kernels. The limits are those of a TFLite file, which stores a splat in full."""

from __future__ import annotations

import math
from collections.abc import Iterable

from tfx_opt.ir import F32, UNIT, Attribute, DenseElementsAttr, ElementsAttr, Operation, TensorType, Type
from tfx_opt.ir.elements import element_bytes, is_numeric
from tfx_opt.ir.storage import quantization_of
from tfx_opt.rewrite.folding import can_evaluate, evaluate_constants
from tfx_opt.rewrite.registry import evaluator, fold
from tfx_opt.rewrite.rule_set import Constants, Folded

_SMALL_BYTES = 1 << 16
"""A result up to this size may come from operands of any size."""
_MOST_GROWTH = 2
_MOST_DIVIDED_BYTES = 1 << 27
_MOST_EXPANDED = 1 << 22
"""How many elements a kernel may expand splats to."""


@evaluator("tfl")
def evaluate(op: Operation, constants: Constants) -> Folded | None:
    tensors = [constant for constant in constants if isinstance(constant, ElementsAttr)]
    if len(tensors) != len(constants) or not can_evaluate(op) or _is_left_by_tensorflow(op):
        return None
    if any(map(quantization_of, [*op.operand_types, *op.result_types])):
        return None
    budget = max(_SMALL_BYTES, _MOST_GROWTH * _file_bytes(tensor.type for tensor in tensors))
    if _file_bytes(op.result_types) > budget:
        return None
    stored = sum(tensor.size for tensor in tensors if not tensor.is_splat)
    results = evaluate_constants(op, constants, most_elements=max(_MOST_EXPANDED, _MOST_GROWTH * stored))
    # A result's type may not have shown its size.
    if results is None or _file_bytes(each.type for each in results if isinstance(each, ElementsAttr)) > budget:
        return None
    return results


def _file_bytes(types: Iterable[Type]) -> int:
    return sum((type.size or 0) * (element_bytes(type.element) if is_numeric(type.element) else 1) for type in types)


def _is_left_by_tensorflow(op: Operation) -> bool:
    """Folding these would be right, but tests of TensorFlow's output expect them to stay."""
    if op.name in ("tfl.floor", "tfl.exp"):
        return op.result.type.element is not F32
    if op.name == "tfl.div":
        return _file_bytes(op.operand_types) > _MOST_DIVIDED_BYTES
    if op.name == "tfl.concatenation":
        return not op.result.type.has_static_shape
    return op.name == "tfl.fully_connected"  # But for one row.


@fold("tfl.fully_connected")
def weigh_one_row(op: Operation, constants: Constants) -> Attribute | None:
    """As in TensorFlow, only for one row of floats, and with sums in which large terms do not swallow small ones."""
    row, weights, bias = constants
    if not (isinstance(row, DenseElementsAttr) and isinstance(weights, DenseElementsAttr)):
        return None
    if op.get_str("fused_activation_function") != "NONE" or op.get_str("weights_format") != "DEFAULT":
        return None
    type = op.results[0].type
    if len(op.results) != 1 or not isinstance(type, TensorType) or weights.type.shape != (type.size, row.size):
        return None
    if bias is UNIT:
        bias = DenseElementsAttr.of(TensorType(type.shape, F32), [0])
    if not isinstance(bias, DenseElementsAttr) or bias.size != type.size or not 0 < weights.size <= _MOST_EXPANDED:
        return None
    if any(each.element is not F32 for each in (row.type, weights.type, bias.type, type)):
        return None
    sums = _exact_sums(row, weights, bias)
    return None if sums is None else DenseElementsAttr.of(type, sums)


def _exact_sums(row: ElementsAttr, weights: ElementsAttr, bias: ElementsAttr) -> list[float] | None:
    """None if a term is not finite. A double holds the product of two floats exactly."""
    import numpy as np

    from tfx_opt.numerics.constants import to_array

    arrays = to_array(row).reshape(-1), to_array(weights), to_array(bias).reshape(-1)
    if not all(np.isfinite(array).all() for array in arrays):
        return None
    factors = arrays[0].astype(np.float64)
    return [math.fsum([*(unit * factors).tolist(), offset]) for unit, offset in zip(arrays[1], arrays[2].tolist())]
