"""Cases for the layers of neural networks and their gradients."""

import math
from itertools import product

import numpy as np

from kernel_cases.case import (
    BF16,
    C64,
    F16,
    F32,
    F64,
    FLOATS,
    I32,
    U8,
    Case,
)

PADDINGS = ["SAME", "VALID"]


def _output(extents, sizes, strides, padding):
    room = [extent - (size - 1 if padding == "VALID" else 0) for extent, size in zip(extents, sizes)]
    return [math.ceil(spare / stride) for spare, stride in zip(room, strides)]


def convolutions(make):
    for dtype, padding, stride, batch in product([F32, F64, F16], PADDINGS, [1, 2], [2, 0]):
        x, filter = make(dtype, batch, 6, 7, 3), make(dtype, 3, 2, 3, 2)
        geometry = {"strides": [1, stride, stride, 1], "padding": padding}
        counts = _output([6, 7], [3, 2], [stride] * 2, padding)
        for op, channels in (("Conv2D", 2), ("DepthwiseConv2dNative", 6)):
            dy = make(dtype, batch, *counts, channels)
            yield Case(op, x, filter, **geometry)
            yield Case(f"{op}BackpropInput", x.shape, filter, dy, **geometry)
            yield Case(f"{op}BackpropFilter", x, filter.shape, dy, **geometry)
        yield Case("ExtractImagePatches", x, ksizes=[1, 2, 3, 1], rates=[1, 2, 1, 1], **geometry)
    for padding in PADDINGS:
        x, filter = make(F32, 2, 4, 5, 6, 2), make(F32, 2, 3, 2, 2, 3)
        geometry = {"strides": [1, 1, 2, 3, 1], "padding": padding}
        dy = make(F32, 2, *_output([4, 5, 6], [2, 3, 2], [1, 2, 3], padding), 3)
        yield Case("Conv3D", x, filter, **geometry)
        yield Case("Conv3DBackpropInput", x, filter, dy, **geometry)
        yield Case("Conv3DBackpropFilter", x, filter, dy, **geometry)
        yield Case("Conv3DBackpropInputV2", x.shape, filter, dy, **geometry)
        yield Case("Conv3DBackpropFilterV2", x, filter.shape, dy, **geometry)
        yield Case(
            "Conv2D",
            make(F32, 1, 7, 7, 2),
            make(F32, 3, 2, 2, 2),
            strides=[1] * 4,
            dilations=[1, 2, 3, 1],
            padding=padding,
        )
        for shape in ([2, 2, 2, 6], [2, 2, 3, 2], [6, 2, 4, 1], [7, 2, 4, 1]):
            yield Case("Conv2D", make(F32, 2, 5, 5, 4), make(F32, *shape), strides=[1] * 4, padding=padding)
    explicit = {"strides": [1, 2, 2, 1], "padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 2, 0, 1, 0, 0]}
    x, filter = make(F32, 1, 4, 4, 2), make(F32, 3, 3, 2, 2)
    yield Case("Conv2D", x, filter, **explicit)
    yield Case("DepthwiseConv2dNative", x, filter, **explicit)
    yield Case("MaxPool", x, ksize=[1, 3, 3, 1], **explicit)
    yield Case("Conv2DBackpropInput", [4, 4], filter, make(F32, 1, 3, 2, 2), **explicit)
    yield Case("Conv2D", make(I32, 1, 4, 4, 2), make(I32, 3, 3, 2, 2), **explicit)


def pooling(make):
    for dtype, padding, stride, suffix in product([F32, BF16], PADDINGS, [1, 2], ["", "3D"]):
        extents, sizes = ([4, 5, 6], [2, 3, 2]) if suffix else ([5, 6], [3, 2])
        x = make(dtype, 2, *extents, 2)
        geometry = {"ksize": [1, *sizes, 1], "strides": [1, *[stride] * len(sizes), 1], "padding": padding}
        dy = make(dtype, 2, *_output(extents, sizes, [stride] * 3, padding), 2)
        pooled = Case(f"MaxPool{suffix}", x, **geometry)
        yield pooled
        yield Case(f"MaxPool{suffix}Grad", x, pooled, dy, **geometry)
        yield Case(f"AvgPool{suffix}", x, **geometry)
        yield Case(f"AvgPool{suffix}Grad", x.shape, dy, **geometry)
        if not suffix:
            ties, window = np.rint(x), (geometry["ksize"], geometry["strides"])
            yield Case("MaxPoolV2", x, *window, padding=padding)
            yield Case("MaxPoolGradV2", ties, Case("MaxPool", ties, **geometry), dy, *window, padding=padding)
    for x in (make(F32, 1, 2, 2, 4), make(I32, 1, 2, 2, 4), make(F32, 0, 2, 2, 4)):
        yield Case("MaxPool", x, ksize=[1, 2, 2, 1], strides=[1] * 4, padding="SAME")
        yield Case("MaxPool", x, ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")


def classifiers(make):
    for dtype in FLOATS:
        for layout, shape in product(["NHWC", "NCHW"], [[2, 3], [2, 3, 3], [2, 3, 2, 3], [0, 3], [3]]):
            yield Case("BiasAdd", make(dtype, *shape), make(dtype, 3), data_format=layout)
            yield Case("BiasAddGrad", make(dtype, *shape), data_format=layout)
        yield Case("BiasAddV1", make(dtype, 2, 3), make(dtype, 3))
        for op, x in product(
            ["Softmax", "LogSoftmax"], [make(dtype, 2, 3, 9), make(dtype, 2, 0), make.extremes(dtype).reshape(-1, 2)]
        ):
            yield Case(op, x)
        for rows in (4, 1):
            yield Case("SoftmaxCrossEntropyWithLogits", make(dtype, 4, 5), make.positive(dtype, rows, 5))
        for labels in ([0, 4, 2], [0, 5, 2], [0]):
            yield Case("SparseSoftmaxCrossEntropyWithLogits", make(dtype, 3, 5), labels)


def normalization(make):
    for version, layout, is_training in product(["", "V2", "V3"], ["NHWC", "NCHW"], [True, False]):
        x, vectors = make(F32, 2, 3, 4, 3), [make.positive(F32, 3) for _ in range(4)]
        mode = {"data_format": layout, "is_training": is_training, "epsilon": 0.01}
        for factor in (1.0, 0.25):
            yield Case(f"FusedBatchNorm{version}", x, *vectors, exponential_avg_factor=factor, **mode).defining(
                5 if is_training else 3
            )
        axes = (0, 1, 2) if layout == "NHWC" else (0, 2, 3)
        reserved = [x.mean(axes), x.var(axes), *vectors[: version == "V3"]]
        yield Case(f"FusedBatchNormGrad{version}", make(F32, *x.shape), x, vectors[0], *reserved, **mode)
    yield Case("LRN", make(F32, 1, 2, 2, 9), depth_radius=2, bias=2.0, alpha=0.5, beta=0.75)


def resizing(make):
    alignments = [{}, {"align_corners": True}, {"half_pixel_centers": True}]
    for name, alignment, size in product(
        ["NearestNeighbor", "Bilinear", "Bicubic"], alignments, [[7, 10], [2, 1], [0, 1]]
    ):
        x = make(F32, 2, 4, 5, 2)
        yield Case(f"Resize{name}", x, size, **alignment)
        yield Case(f"Resize{name}", make(U8, 1, 3, 3, 1), size, **alignment)
        if 0 not in size:
            original = [4, 5] if name == "NearestNeighbor" else x
            yield Case(f"Resize{name}Grad", make(F32, 2, *size, 2), original, **alignment)


def filtered_resizing(make):
    filters = ["lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic"]
    x, mapping = make(F32, 2, 4, 9, 2), np.array([[1.75, 0.45], [0.3, -1.1]], F32)
    for name, antialias in product(filters, [True, False]):
        yield Case("ScaleAndTranslate", x, [7, 4], *mapping, kernel_type=name, antialias=antialias)
        yield Case("ScaleAndTranslateGrad", make(F32, 2, 7, 4, 2), x, *mapping, kernel_type=name, antialias=antialias)


def quantization(make):
    for (low, high), bits, narrow in product([(-1.1, 0.9), (0.2, 1.3), (-3, -1)], [8, 3], [False, True]):
        x, levels = make(F32, 9, 2), {"num_bits": bits, "narrow_range": narrow}
        ends, channel_ends = np.array([low, high], F32), np.array([[low, -2], [high, 2]], F32)
        yield Case("FakeQuantWithMinMaxArgs", x, min=float(low), max=float(high), **levels)
        yield Case("FakeQuantWithMinMaxVars", x, *ends, **levels)
        yield Case("FakeQuantWithMinMaxVarsPerChannel", x, *channel_ends, **levels)
        for given, signed in product([False, True], repeat=2):
            mode = {"range_given": given, "signed_input": signed, **levels}
            yield Case("QuantizeAndDequantizeV2", x, *ends, round_mode="HALF_UP", **mode)
            yield Case("QuantizeAndDequantizeV4", x, *ends, axis=-1 if given else 1, **mode)


def fourier(make):
    for suffix, lengths in (("", [4]), ("", [9]), ("2D", [3, 5]), ("3D", [2, 3, 4])):
        yield from (Case(op + suffix, make(C64, 2, 3, 5)) for op in ("FFT", "IFFT"))
        yield Case(f"RFFT{suffix}", make(F32, 2, 3, 5), lengths)
        yield Case(f"IRFFT{suffix}", Case(f"RFFT{suffix}", make(F32, 2, 3, 5), lengths), lengths)


GROUPS = [filtered_resizing, quantization, fourier, convolutions, pooling, classifiers, normalization, resizing]
