"""Calls of the ops that can be lowered but have no kernel of ours, so that only TensorFlow can judge them."""

from itertools import product

import numpy as np
from kernel_cases.case import C64, F32, F64, Case, Inputs


def more_cases():
    make = Inputs()
    yield from _images(make)
    yield from _matrices(make)
    x, dy, low, high = make(F32, 2, 4, 3) * 3, make(F32, 2, 4, 3), -make.positive(F32, 3), make.positive(F32, 3)
    yield Case("FakeQuantWithMinMaxArgsGradient", dy, x, min=-1.1, max=2.0, num_bits=4)
    yield Case("FakeQuantWithMinMaxVarsGradient", dy, x, low[0], high[0], narrow_range=True)
    yield Case("FakeQuantWithMinMaxVarsPerChannelGradient", dy, x, low, high)
    for reverse in (False, True):
        yield Case("NthElement", x, 1, reverse=reverse)
    maps, window = make(F32, 1, 5, 4, 2), {"ksize": [1, 3, 2, 1], "strides": [1, 2, 2, 1], "padding": "VALID"}
    maxima = np.stack([maps[:, row : row + 3].reshape(1, 3, 2, 2, 2).max((1, 3)) for row in (0, 2)], 1)
    yield Case("MaxPoolGradGrad", maps, maxima, make(F32, 1, 5, 4, 2), **window)
    yield Case("InplaceSub", x, [1], dy[:1])
    yield Case(
        "ExtractVolumePatches",
        make(F32, 1, 4, 5, 3, 2),
        ksizes=[1, 2, 3, 2, 1],
        strides=[1, 2, 1, 2, 1],
        padding="SAME",
    )
    images, attributes = make(F32, 2, 3, 2, 7), {"depth_radius": 2, "bias": 1.5, "alpha": 0.5, "beta": 0.75}
    squares = sum(np.pad(images**2, [(0, 0)] * 3 + [(2, 2)])[..., start : start + 7] for start in range(5))
    yield Case("LRNGrad", make(F32, 2, 3, 2, 7), images, images * (1.5 + 0.5 * squares) ** -0.75, **attributes)
    yield Case("StatelessMultinomial", make(F32, 1, 5), 30, [3, 4])


def _images(make):
    colours = make.random.uniform(size=(2, 5, 4, 3)).astype(F32)
    yield from (Case(op, colours) for op in ("RGBToHSV", "HSVToRGB"))
    for op, amount in product(("AdjustHue", "AdjustSaturation", "AdjustContrastv2"), np.float32([0.3, 0.9])):
        yield Case(op, colours, amount)
    for size, corners in product(([3, 2], [7, 9], [1, 4]), (False, True)):
        yield Case("ResizeArea", colours, size, align_corners=corners)
    transforms = np.float32([[0.9, 0.7, -3.1, -0.6, 1.9, -2.3, 0.01, 0.02], [3.3, 0.1, 4.2, 0.2, -2.6, 0.7, 0, 0]])
    for how, mode in product(("NEAREST", "BILINEAR"), ("CONSTANT", "REFLECT", "WRAP", "NEAREST")):
        operands = colours, transforms, [6, 5], np.float32(0.5)
        yield Case("ImageProjectiveTransformV3", *operands, interpolation=how, fill_mode=mode)


def _matrices(make):
    for dtype in (F32, F64, C64):
        square = make(dtype, 2, 4, 4)
        yield Case("LogMatrixDeterminant", square)
        for lower, adjoint in product((False, True), repeat=2):
            yield Case("MatrixTriangularSolve", square, make(dtype, 3, 1, 4, 2), lower=lower, adjoint=adjoint)
    for shape, full in product(((2, 5, 3), (3, 5), (4, 4)), (False, True)):
        yield Case("Qr", make(F32, *shape), full_matrices=full)
