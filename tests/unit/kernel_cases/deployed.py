"""Cases for the ops of detection models and of quantized models."""

from itertools import product

import numpy as np

from kernel_cases.case import F16, F32, F64, I32, U8, Case

QUANTIZED = {"qint8": "i1", "quint8": "u1", "qint16": "i2", "quint16": "u2", "qint32": "i4"}


def boxes_of(make, *shape):
    """On a grid, so that some coincide, have no area or have their corners swapped."""
    corners = make.indices(4, *shape, 2)
    return (np.concatenate([corners, corners + make.indices(8, *shape, 2) - 1], -1) / 8).astype(F32)


def suppression(make):
    for dtype, count, most, overlap in product([F32, F16], [0, 40], [0, 5, 50], [0, 0.25, 0.5, 1, 2]):
        boxes, scores = boxes_of(make, count).astype(dtype), (make.indices(16, count) / 16).astype(dtype)
        threshold, least = np.array([overlap, 0.25], dtype)
        yield Case("NonMaxSuppressionV2", boxes, scores, most, threshold)
        yield Case("NonMaxSuppressionV3", boxes, scores, most, threshold, least)
        for pad in (False, True):
            operands = boxes, scores, most, threshold, least
            yield Case("NonMaxSuppressionV4", *operands, pad_to_max_output_size=pad)
            yield Case("NonMaxSuppressionV5", *operands, dtype.type(0), pad_to_max_output_size=pad)
            scores = make.random.uniform(size=count).astype(dtype)
            yield Case("NonMaxSuppressionV5", boxes, scores, *operands[2:], dtype.type(0.3), pad_to_max_output_size=pad)
        if dtype == F32:
            yield Case("NonMaxSuppression", boxes, scores, most, iou_threshold=float(overlap))
            yield Case("NonMaxSuppressionWithOverlaps", make(F32, count, count), scores, most, threshold, least)
    for shared, (each, most), pad, clip in product([1, 3, 2], [(2, 20), (30, 7), (0, 1)], [False, True], [False, True]):
        operands = boxes_of(make, 2, 12, shared), make(F32, 2, 12, 3), each, most, np.float32(0.3), np.float32(-0.5)
        yield Case("CombinedNonMaxSuppression", *operands, pad_per_class=pad, clip_boxes=clip)


def crops(make):
    for dtype, size, method in product([F32, U8, F16, F64, I32], [[3, 4], [1, 1], [0, 2]], ["bilinear", "nearest"]):
        for boxes in (boxes_of(make, 9), make(F32, 9, 4), make(F32, 0, 4)):
            operands = make(dtype, 2, 5, 9, 2), boxes, make.indices(2, len(boxes)), size
            yield Case("CropAndResize", *operands, method=method, extrapolation_value=-7.0)
    yield Case("CropAndResize", make(F32, 1, 2, 2, 1), boxes_of(make, 1), [1], [2, 2])
    yield Case("CropAndResize", make(F32, 1, 2, 2, 1), np.full([1, 4], np.nan, F32), [0], [2, 2])


def quantizing(make):
    modes = [{"mode": "MIN_COMBINED"}, {"mode": "MIN_FIRST"}, {"mode": "SCALED"}]
    modes += [{"mode": "SCALED", "narrow_range": True}, {"mode": "SCALED", "round_mode": "HALF_TO_EVEN"}]
    ranges = [(-1, 2), (0.5, 3), (-3, -1), (0, 0), (-128, 127), (0, 255), (2, 1)]
    for (name, storage), mode in product(QUANTIZED.items(), modes):
        x = np.concatenate([make(F32, 37) * 2, np.arange(-4, 4, 0.5, dtype=F32), np.float32([-300, 300, 0, np.inf])])
        levels = np.concatenate([make.extremes(np.dtype(storage))[:7], make(np.dtype(storage), 50)])
        reading = {key: value for key, value in mode.items() if key != "round_mode"}
        for low, high in np.float32(ranges):
            yield Case("QuantizeV2", x, low, high, T=name, **mode)
            yield Case("Dequantize", Case("Bitcast", levels, type=name), low, high, **reading)
        for axis, size in ((0, 3), (1, 19), (1, 3)):
            ends = -make.positive(F32, size), abs(make(F32, size))
            yield Case("QuantizeV2", x.reshape(3, 19), *ends, T=name, axis=axis, ensure_minimum_range=0.0, **mode)
            yield Case("Dequantize", Case("Bitcast", levels.reshape(3, 19), type=name), *ends, axis=axis, **reading)
    for signed, given, bits in product([False, True], [False, True], [4, 8]):
        x, options = make(F32, 3, 5), {"signed_input": signed, "range_given": given}
        yield Case("QuantizeAndDequantize", x, num_bits=bits, input_min=-1.0, input_max=0.75, **options)
        yield Case("QuantizeAndDequantizeV3", x, np.float32(-1), np.float32(0.75), bits, narrow_range=True, **options)
        yield Case("QuantizeAndDequantizeV3", x, -make.positive(F32, 3), make.positive(F32, 3), bits, axis=0, **options)


GROUPS = [suppression, crops, quantizing]
