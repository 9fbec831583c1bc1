"""Non-maximum suppression, as a loop that chooses one box in each round."""

from __future__ import annotations

import math

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import greatest, item, least, part, repeat, take, updated, widened
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import Tensor, full, iota, where
from tfx_opt.ir import I32


@lowers("NonMaxSuppressionV4")
def suppress(
    boxes: Tensor, scores: Tensor, most: Tensor, threshold: Tensor, least_score: Tensor, *, pad_to_max_output_size: bool
) -> list[Tensor]:
    require(pad_to_max_output_size, "its result has a size that depends on data; set pad_to_max_output_size")
    require(boxes.rank == 2 and scores.rank == 1, "it needs a matrix of boxes and a vector of scores")
    chosen, count = full([most.as_int()], 0, I32), full((), 0, I32)
    if 0 in (*chosen.dims, *scores.dims):
        return [chosen, count]
    boxes, scores = widened(boxes), widened(scores)
    corner, opposite = part(boxes, 1, 0, 2), part(boxes, 1, 2, 2)
    fixed = [corner.at_most(opposite), corner.at_least(opposite), scores, threshold.astype(boxes.element)]
    return repeat(most.as_int(), _choose_one, chosen, count, scores > least_score.astype(scores.element), *fixed)[:2]


def _choose_one(index: Tensor, chosen: Tensor, count: Tensor, is_left: Tensor, *fixed: Tensor) -> list[Tensor]:
    lows, highs, scores, threshold = fixed
    places, any_left = iota(scores.shape, 0), greatest(is_left, 0)
    is_best = is_left & scores.equals(greatest(where(is_left, scores, -math.inf), 0))
    best = where(any_left, least(where(is_best, places, scores.shape[0]), 0), 0)
    stays = is_left & places.differs(best) & ~(_overlaps(lows, highs, best) > threshold)
    return [updated(chosen, best.reshape([1]), [index]), count + any_left.astype(I32), stays, *fixed]


def _overlaps(lows: Tensor, highs: Tensor, box: Tensor) -> Tensor:
    """The intersection over the union of each box with this one. One without area overlaps nothing."""
    areas = _area(highs - lows)
    shared = _area((highs.at_most(take(highs, box, 0)) - lows.at_least(take(lows, box, 0))).at_least(0))
    own = take(areas, box, 0)
    return where((areas > 0) & (own > 0), shared / (areas + own - shared), 0)


def _area(sides: Tensor) -> Tensor:
    return item(sides, 1, 0) * item(sides, 1, 1)
