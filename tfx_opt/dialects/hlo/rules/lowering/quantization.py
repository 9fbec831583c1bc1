"""Fake quantization, and its gradients."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import greatest, least, total
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import Tensor, full, where
from tfx_opt.ir import FloatAttr, Operation


class _Grid:
    """The levels between two bounds, moved a little so that zero is one of them."""

    def __init__(self, node: Operation, low: Tensor, high: Tensor) -> None:
        first, last = int(node.get_flag("narrow_range")), (1 << (node.get_int("num_bits") or 8)) - 1
        self.step, self.steps_per_unit = (high - low) / (last - first), (last - first) / (high - low)
        zero = ((first - low / self.step).at_least(first).at_most(last) + 0.5).apply("floor")
        self.below_zero = zero - first
        self.is_empty = self.step.equals(0)
        self.low, self.high = (first - zero) * self.step, (last - zero) * self.step


def _bounds(x: Tensor, given: tuple[Tensor, ...], node: Operation) -> list[Tensor]:
    attributes = [] if given else [node.get_attr(name, FloatAttr) for name in ("min", "max")]
    return [*given, *[full((), each.value, x.element) for each in attributes if each]]


@lowers("FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel")
def fake_quantize(x: Tensor, *bounds: Tensor, node: Operation) -> Tensor:
    grid = _Grid(node, *_bounds(x, bounds, node))
    levels = (x.at_least(grid.low).at_most(grid.high) - grid.low) * grid.steps_per_unit - grid.below_zero
    return where(grid.is_empty, 0, (levels + 0.5).apply("floor") * grid.step)


@lowers("FakeQuantWithMinMaxArgsGradient FakeQuantWithMinMaxVarsGradient FakeQuantWithMinMaxVarsPerChannelGradient")
def fake_quantize_gradient(dy: Tensor, x: Tensor, *bounds: Tensor, node: Operation) -> list[Tensor]:
    grid = _Grid(node, *_bounds(x, bounds, node))  # Where it is empty, its bounds are NaN, and all of `dy` passes.
    outside = x < grid.low, x > grid.high
    sums = [total(where(side, dy, 0), *range(x.rank - bound.rank)) for side, bound in zip(outside, bounds)]
    return [where(outside[0] | outside[1], 0, dy), *sums]


@lowers("QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4")
def quantize_and_dequantize(
    x: Tensor, low: Tensor, high: Tensor, bits: Tensor | None = None, *, node: Operation
) -> Tensor:
    count, axis = (node.get_int("num_bits") or 8) if bits is None else bits.as_int(), node.get_int("axis")
    require(0 < count < 62, "its number of bits is out of range")
    kept = [] if axis in (None, -1) else [x.axis(axis or 0)]
    if not node.get_flag("range_given"):
        others = [each for each in range(x.rank) if each not in kept]
        low, high = least(x, *others), greatest(x, *others)
    first, last = 0, 2**count - 1
    if node.get_flag("signed_input"):
        first, last = int(node.get_flag("narrow_range")) - 2 ** (count - 1), 2 ** (count - 1) - 1
    from_low, from_high = (
        where(end * bound > 0, end / bound, float("inf")) for end, bound in ((first, low), (last, high))
    )
    is_low = from_low < from_high
    scale, step = where(is_low, from_low, from_high), where(is_low, low / first, high / last)
    low, high = where(is_low, low, first * step), where(is_low, last * step, high)
    scale, step, low, high = (each.broadcast(x.shape, kept) for each in (scale, step, low, high))
    levels = (x.at_most(high).at_least(low) if node.get_flag("range_given") else x) * scale
    is_up = node.get_str("round_mode") == "HALF_UP"
    return where(
        step.equals(0), 0, ((levels + 0.5).apply("floor") if is_up else levels.apply("round_nearest_even")) * step
    )
