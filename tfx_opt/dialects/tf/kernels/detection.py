"""Choosing among overlapping boxes, and cropping images to boxes. A box is [y1, x1, y2, x2]."""

import numpy as np

from tfx_opt.kernels.operands import AnyArray, Indices, Ints
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import (
    Array,
    check_indices,
    check_rank,
    check_scalars,
    check_shape,
    check_size,
    round_half_away,
)
from tfx_opt.numerics.dtypes import Kind, finite_range
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.suppression import (
    checked_overlaps,
    padded_to,
    suppress_hard,
    suppress_softly,
)


@kernel("tf.NonMaxSuppressionV3", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def suppress_above(boxes: Array, scores: Array, most: int, threshold: float, least_score: float) -> Array:
    return suppress_hard(checked_overlaps(boxes, scores, threshold), scores, most, threshold, least_score)


@kernel("tf.NonMaxSuppressionV4", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def suppress_and_count(
    boxes: Array,
    scores: Array,
    most: int,
    threshold: float,
    least_score: float,
    *,
    pad_to_max_output_size: bool = False,
) -> tuple[Array, int]:
    chosen = suppress_above(boxes, scores, most, threshold, least_score)
    return padded_to(chosen, most) if pad_to_max_output_size else chosen, len(chosen)


@kernel("tf.NonMaxSuppressionV5", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def suppress_and_score(
    boxes: Array, scores: Array, most: int, threshold: Array, least_score: Array, sigma: Array, *,
    pad_to_max_output_size: bool = False,
) -> tuple[Array, Array, int]:  # fmt: skip
    check_scalars(threshold, least_score, sigma)
    require(sigma >= 0 and most >= 0, "needs a sigma and a number of boxes that are not negative")
    overlaps = checked_overlaps(boxes, scores, threshold)
    if sigma:
        chosen, chosen_scores = suppress_softly(overlaps, scores, most, sigma, least_score)
    else:
        chosen = suppress_hard(overlaps, scores, most, threshold, least_score)
        chosen_scores = scores[chosen]
    size = most if pad_to_max_output_size else len(chosen)
    return padded_to(chosen, size), padded_to(chosen_scores, size), len(chosen)


@kernel("tf.NonMaxSuppressionV2", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def suppress(boxes: Array, scores: Array, most: int, threshold: float) -> Array:
    return suppress_above(boxes, scores, most, threshold, finite_range(scores.dtype)[0])


@kernel("tf.NonMaxSuppression", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def suppress_static(boxes: Array, scores: Array, most: int, *, iou_threshold: float = 0.5) -> Array:
    return suppress(boxes, scores, most, iou_threshold)


@kernel("tf.NonMaxSuppressionWithOverlaps", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def suppress_by_matrix(overlaps: Array, scores: Array, most: int, threshold: float, least_score: float) -> Array:
    check_rank(scores, 1, "scores")
    check_shape(overlaps, scores.shape * 2, "overlaps")
    return suppress_hard(lambda box, others: overlaps[others, box], scores, most, threshold, least_score)


@kernel("tf.CombinedNonMaxSuppression", takes=Kind.FLOAT, folds=Folds.NEVER)
def suppress_by_class(
    boxes: Array, scores: Array, most_per_class: int, most: int, threshold: float, least_score: float, *,
    pad_per_class: bool = False, clip_boxes: bool = True,
) -> tuple[Array, Array, Array, Array]:  # fmt: skip
    """The boxes, scores, classes and count of each image. TensorFlow leaves the order of equal scores open."""
    check_rank(scores, 3, "scores")
    check_rank(boxes, 4, "boxes")
    batch, count, classes = scores.shape
    check_shape(boxes, [batch, count, 1 if boxes.shape[2] == 1 else classes, 4], "boxes")
    require(most_per_class > 0 and most > 0, "needs positive numbers of boxes")
    most = min(most, most_per_class * classes) if pad_per_class else most
    check_size([batch, most, 4])
    boxes = np.broadcast_to(boxes, [batch, count, classes, 4])
    best_boxes = np.zeros([batch, most, 4], boxes.dtype)
    best_scores, best_classes = np.zeros([2, batch, most], scores.dtype)
    counts = np.zeros(batch, np.int64)
    for image in range(batch):
        is_chosen = np.zeros([classes, count], bool)
        for label in range(classes):
            own = boxes[image, :, label], scores[image, :, label]
            is_chosen[label, suppress_above(*own, most_per_class, threshold, least_score)] = True
        labels, places = np.nonzero(is_chosen)
        order = np.argsort(-scores[image, places, labels], kind="stable")[:most]
        labels, places, counts[image] = labels[order], places[order], len(order)
        best_boxes[image, : len(order)] = boxes[image, places, labels]
        best_scores[image, : len(order)] = scores[image, places, labels]
        best_classes[image, : len(order)] = labels
    return best_boxes.clip(0, 1) if clip_boxes else best_boxes, best_scores, best_classes, counts


def _sample_points(starts: Array, stops: Array, count: int, extent: int) -> tuple[Array, Array]:
    """Where each box is sampled along one axis, in pixels, and whether that is inside the image."""
    last = np.float32(extent - 1)
    if count == 1:
        points = ((starts + stops) * np.float32(0.5) * last)[:, None]
    else:
        steps = (stops - starts) * last / np.float32(count - 1)
        points = (starts * last)[:, None] + np.arange(count, dtype=np.float32) * steps[:, None]
    is_inside = (points >= 0) & (points <= last)
    return np.where(is_inside, points, 0), is_inside


@kernel("tf.CropAndResize", takes=Kind.FLOAT)
def crop_and_resize(
    images: AnyArray, boxes: Array, sources: Indices, size: Ints, *, method: str = "bilinear",
    extrapolation_value: float = 0.0,
) -> Array:  # fmt: skip
    check_rank(images, 4, "images")
    require(method in ("bilinear", "nearest"), f"has the unknown method '{method}'")
    require(len(size) == 2 and min(*size, *images.shape[1:3]) > 0, "needs images and crops of positive size")
    if not boxes.size and not sources.size:
        return np.zeros([0, *size, images.shape[3]], np.float32)
    check_rank(sources, 1, "box indices")
    check_shape(boxes, [len(sources), 4], "boxes")
    check_indices(sources, len(images))
    check_size([len(boxes), *size, images.shape[3]])
    require(np.isfinite(boxes).all(), "needs boxes that are finite")
    ys, has_row = _sample_points(boxes[:, 0], boxes[:, 2], size[0], images.shape[1])
    xs, has_column = _sample_points(boxes[:, 1], boxes[:, 3], size[1], images.shape[2])

    def pixels(rows: Array, columns: Array) -> Array:
        places = sources[:, None, None], rows.astype(np.int64)[:, :, None], columns.astype(np.int64)[:, None]
        return images[places].astype(np.float32)

    def along(rows: Array) -> Array:
        left, right = pixels(rows, np.floor(xs)), pixels(rows, np.ceil(xs))
        return np.asarray(left + (right - left) * (xs % 1)[:, None, :, None])

    if method == "nearest":
        crops = pixels(round_half_away(ys), round_half_away(xs))
    else:
        top, bottom = along(np.floor(ys)), along(np.ceil(ys))
        crops = top + (bottom - top) * (ys % 1)[:, :, None, None]
    return np.where((has_row[:, :, None] & has_column[:, None])[..., None], crops, np.float32(extrapolation_value))
