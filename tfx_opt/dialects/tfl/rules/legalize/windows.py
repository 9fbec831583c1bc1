"""The layout, strides and padding of an op that slides a window."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.dialects.tf.rules.lowering.steps import Term, require
from tfx_opt.dialects.tfl.rules.legalize.conversion import PLAIN, permuted
from tfx_opt.ir import I32, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import OpExpression


def has_channels_first(node: Operation) -> bool:
    require(node.get_str("data_format") != "NCHW_VECT_C", "TFLite has no layout NCHW_VECT_C")
    return (node.get_str("data_format") or "").startswith("NC")


def spatial(node: Operation, name: str) -> list[int]:
    """An attribute that has a number for each axis, without those of the batch and the channels."""
    numbers = node.get_ints(name) or []
    require(len(numbers) == len(node.get_str("data_format") or ""), f"its {name} do not match its layout")
    channels = numbers.pop(1 if has_channels_first(node) else -1)
    require(numbers.pop(0) == channels == 1, f"TFLite needs its {name} to be 1 along the batch and the channels")
    return numbers


def _padding(node: Operation) -> str:
    require(node.get_str("padding") != "EXPLICIT", "TFLite has this op only with SAME or VALID padding")
    return node.get_str("padding") or ""


def with_channels_last(node: Operation, draft: Draft, x: Value, layer: Callable[[Value], OpExpression]) -> Term:
    """`layer` of `x`, between transposes if the op has its channels first."""
    if not has_channels_first(node):
        return layer(x)
    rank, type = len(node.get_str("data_format") or ""), node.result.type
    order = (0, *range(2, rank), 1)
    require(type.rank in (None, rank), "its result does not match its layout")
    inner = TensorType(type.shape and tuple([type.shape[axis] for axis in order]), type.element)
    y = draft(layer(draft(permuted(x, order))).typed(inner))
    return permuted(y, (0, rank - 1, *range(1, rank - 1)))


def sliding_of(node: Operation, axes: str) -> dict[str, object]:
    strides = {f"stride_{axis}": stride for axis, stride in zip(axes, spatial(node, "strides"))}
    return {**strides, "padding": _padding(node), **PLAIN}


def explicit_paddings(node: Operation) -> DenseElementsAttr:
    """Before and after each axis."""
    widths, channels = node.get_ints("explicit_paddings") or [], 2 if has_channels_first(node) else 6
    require(node.get_str("padding") == "EXPLICIT" and len(widths) == 8, "it has no explicit paddings")
    require(not any(widths[:2] + widths[channels : channels + 2]), "it pads its batch or its channels")
    return DenseElementsAttr.of(TensorType((4, 2), I32), widths)
