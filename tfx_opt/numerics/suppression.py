"""Non-maximum suppression of overlapping boxes."""

import heapq
from collections.abc import Callable

import numpy as np

from tfx_opt.numerics.arrays import (
    Array,
    check_rank,
    check_shape,
    check_size,
)
from tfx_opt.numerics.errors import require

Overlaps = Callable[[int, Array], Array]
"""How much one box overlaps each of some others."""


def intersection_over_union(boxes: Array) -> Overlaps:
    """Any two opposite corners give a box. One without area overlaps nothing."""
    lows, highs = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
    areas = (highs - lows).prod(1)

    def overlaps(box: int, others: Array) -> Array:
        sides = np.minimum(highs[box], highs[others]) - np.maximum(lows[box], lows[others])
        shared = np.maximum(sides, 0).prod(1)
        return np.where((areas[box] <= 0) | (areas[others] <= 0), 0, shared / (areas[box] + areas[others] - shared))

    return overlaps


def rank_scores(scores: Array, least_score: Array | float) -> Array:
    candidates = np.flatnonzero(scores > least_score)
    return candidates[np.argsort(-scores[candidates], kind="stable")]


def suppress_hard(
    overlaps: Overlaps, scores: Array, most: int, threshold: Array | float, least_score: Array | float
) -> Array:
    require(most >= 0, f"cannot choose {most} boxes")
    candidates = rank_scores(scores, least_score)
    chosen: list[int] = []
    while len(candidates) and len(chosen) < most:
        best, rest = candidates[0], candidates[1:]
        chosen.append(best)
        candidates = rest[~(overlaps(best, rest) > threshold)]
    return np.array(chosen, np.int64)


def suppress_softly(
    overlaps: Overlaps, scores: Array, most: int, sigma: Array, least_score: Array, cutoff: Array | float = np.inf
) -> tuple[Array, Array]:
    """A box's score falls for each chosen box that it overlaps. That is put off until it is the best one left.

    A box that overlaps one by `cutoff` is dropped.
    """
    queue = [(-scores[box], box, 0) for box in rank_scores(scores, least_score).tolist()]
    chosen: list[int] = []
    chosen_scores = []
    while queue and len(chosen) < most:
        negated, box, seen = heapq.heappop(queue)
        overlap = overlaps(box, np.array(chosen[seen:][::-1], np.int64))
        if (overlap >= cutoff).any():
            continue
        score = np.cumprod(np.append(-negated, np.exp(-0.5 / sigma * overlap * overlap)))[-1]
        if score == -negated:
            chosen.append(box)
            chosen_scores.append(score)
        elif score > least_score:
            heapq.heappush(queue, (-score, box, len(chosen)))
    return np.array(chosen, np.int64), np.array(chosen_scores, scores.dtype)


def checked_overlaps(boxes: Array, scores: Array, threshold: Array | float) -> Overlaps:
    check_rank(scores, 1, "scores")
    check_shape(boxes, [len(scores), 4], "boxes")
    require(0 <= threshold <= 1, f"needs an overlap threshold from 0 to 1, but got {threshold}")
    return intersection_over_union(boxes)


def padded_to(x: Array, size: int) -> Array:
    check_size([size, *x.shape[1:]])
    return np.concatenate([x, np.zeros([size - len(x), *x.shape[1:]], x.dtype)])
