"""Cases for the ops that compare, with a NaN in each place, in tensors below and above the width of a vector."""

from itertools import product

import numpy as np

from kernel_cases.case import BF16, F16, F32, F64, I32, Case, Var
from kernel_cases.deployed import boxes_of

DTYPES = [F32, F64, F16, BF16]


def with_nans(make, dtype, *shape):
    """A NaN in each place of a small tensor, or in some places of a large one; then in a third of them, and in all."""
    x = make(dtype, *shape)
    numbers = np.arange(x.size).reshape(shape)
    places = range(x.size) if x.size <= 4 else [0, 1, x.size // 2, x.size - 1]
    for is_nan in [*[numbers == place for place in places], make.indices(3, *shape) == 0, numbers >= 0]:
        yield np.where(is_nan, np.nan, x).astype(dtype)


def elementwise(make):
    for dtype, size in product(DTYPES, [1, 3, 67]):
        for x in with_nans(make, dtype, size):
            y, z, one = make(dtype, size), make.positive(dtype, size), np.ones((), dtype)
            for op in ("Relu", "Relu6", "LeakyRelu", "Elu", "Selu", "Softplus", "Sign", "Sigmoid", "Tanh"):
                yield Case(op, x)
            for op in ("Maximum", "Minimum", "ReluGrad", "Relu6Grad", "LeakyReluGrad", "EluGrad", "SeluGrad"):
                yield from (Case(op, x, y), Case(op, y, x))
            for op in ("Maximum", "Minimum"):
                yield from (Case(op, x, one), Case(op, one, x), Case(op, y, x[0]), Case(op, x[0], y))
            for operands in ((x, -z, z), (x, -one, one), (y, x, z), (y, -z, x), (y, x[0], one), (y, -one, x[0])):
                yield Case("ClipByValue", *operands)
            yield Case("ApproximateEqual", x, y)


def reductions(make):
    for dtype, shape in product(DTYPES, [(1, 4), (2, 2), (3, 67), (67, 19)]):
        for x in with_nans(make, dtype, *shape):
            for op, axis in product(["Max", "Min", "ArgMax", "ArgMin"], [0, 1]):
                yield Case(op, x, axis)
                yield Case(op, np.where(np.isnan(x), x, -np.inf if "Max" in op else np.inf).astype(dtype), axis)
            yield from (Case("Max", x, [0, 1]), Case("Min", x, [0, 1]), Case("Softmax", x), Case("LogSoftmax", x))
            yield from (Case("ArgMax", x.ravel(), 0), Case("ArgMin", x.ravel(), 0))
            yield Case("CumulativeLogsumexp", x, 1)
            yield Case("SoftmaxCrossEntropyWithLogits", x, make.positive(dtype, *shape))
            yield Case("SparseSoftmaxCrossEntropyWithLogits", x, make.indices(shape[1], shape[0]))
            yield Case("InTopKV2", x.astype(F32), make.indices(shape[1], shape[0]), 2)
            for k in (1, 2, shape[1]):
                yield Case("TopKV2", x, k)


def segments(make):
    for dtype, shape, end in product(DTYPES, [(4,), (6, 19), (67,)], ["Max", "Min"]):
        for x in with_nans(make, dtype, *shape):
            ids, start = np.sort(make.indices(2, shape[0])), make(dtype, 2, *shape[1:])
            yield Case(f"Segment{end}", x, ids)
            yield from (Case(f"Segment{end}V2", x, ids, 2), Case(f"UnsortedSegment{end}", x, ids, 2))
            for old, new, at in ((start, x, ids), (x, start, np.array([0, 1], I32))):
                yield Case(f"TensorScatter{end}", old, at[:, None], new)
                yield Case(f"ResourceScatter{end}", Var(old), at, new)
                yield Case(f"ResourceScatterNd{end}", Var(old), at[:, None], new)


def searches(make):
    for dtype, size in product(DTYPES, [4, 67]):
        for x in with_nans(make, dtype, size):
            ordered = np.sort(make(F32, size)).astype(dtype)
            yield from (Case("Unique", x), Case("UniqueWithCounts", x), Case("ListDiff", x, x[:2]), Case("Where", x))
            yield Case("Bucketize", x, boundaries=[-1.0, 0.0, 1.0])
            for op in ("LowerBound", "UpperBound"):
                yield Case(op, ordered[None], x[None])
                yield Case(op, np.where(np.isnan(x), x, ordered)[None], ordered[None])


def pooling(make):
    for dtype, shape, padding in product(DTYPES, [(1, 2, 2, 1), (1, 4, 4, 19)], ["VALID", "SAME"]):
        window = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1] if padding == "VALID" else [1] * 4}
        solid = {name: [1, *sizes] for name, sizes in window.items()}
        dy = make(dtype, 1, *[size // window["strides"][1] for size in shape[1:3]], shape[3])
        for x in with_nans(make, dtype, *shape):
            yield Case("MaxPool", x, **window, padding=padding)
            yield Case("MaxPoolV2", x, *window.values(), padding=padding)
            yield Case("MaxPool3D", x[None], **solid, padding=padding)
            yield Case("MaxPoolGrad", x, dy, dy, **window, padding=padding)
            yield Case("MaxPoolGradV2", x, dy, dy, *window.values(), padding=padding)
            yield Case("MaxPool3DGrad", x[None], dy[None], dy[None], **solid, padding=padding)


def quantizing(make):
    low, high, nan = np.float32([-1, 1, np.nan])
    for size in (4, 67):
        for x in with_nans(make, F32, size):
            y, ones = make(F32, size), np.ones(size, F32)
            yield Case("FakeQuantWithMinMaxArgs", x)
            for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED"):
                yield Case("QuantizeV2", x, low, high, T="qint8", mode=mode)
            for operands in ((x, low, high), (y, nan, high), (y, low, nan)):
                yield Case("FakeQuantWithMinMaxVars", *operands)
                for range_given in (False, True):
                    yield Case("QuantizeAndDequantizeV2", *operands, range_given=range_given)
            for operands in ((x, -ones, ones), (y, -abs(x), ones), (y, -ones, abs(x))):
                yield Case("FakeQuantWithMinMaxVarsPerChannel", *operands)


def suppression(make):
    limits = 9, np.float32(0.2), np.float32(-1)
    for x in with_nans(make, F32, 12):
        boxes = boxes_of(make, 12)
        yield Case("NonMaxSuppressionV3", boxes, x, *limits)
        yield Case("NonMaxSuppressionV3", boxes + 0 * x[:, None], make(F32, 12), *limits)


GROUPS = [elementwise, reductions, segments, searches, pooling, quantizing, suppression]
