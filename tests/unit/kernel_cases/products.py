"""XLA's products, and the ops of the op set UNIFORM_QUANTIZED."""

from itertools import product

import numpy as np

from kernel_cases.case import F32, I8, I32, Case
from tfx_opt.dialects.tf.transforms.quantization.xla_numbers import convolution_numbers, dot_numbers

CHANNELS_LAST = convolution_numbers(2, "UniformQuantizedConvolutionDimensionNumbersAttr")


def stored(make, *shape, bits=8):
    return make.random.randint(-(2 ** (bits - 1)), 2 ** (bits - 1), shape).astype(I8 if bits == 8 else I32)


def quantized(make, *shape, bits=8):
    return Case("Bitcast", stored(make, *shape, bits=bits), type="qint8" if bits == 8 else "qint32")


def grid(make, prefix, axis=-1, size=0, bits=8, scale=0.02):
    """The two operands, and the attributes."""
    shape = (size,) if axis >= 0 else ()
    operands = np.array(make.positive(F32, *shape) * F32.type(scale)), make(I32, *shape)
    ends = {"axis": axis, "min_val": -(2 ** (bits - 1)), "max_val": 2 ** (bits - 1) - 1}
    return operands, {f"{prefix}quantization_{name}": value for name, value in ends.items()}


def on_grids(op, operands, *grids, **attributes):
    described = {name: value for _, own in grids for name, value in own.items()}
    return Case(op, *operands, *[each for parameters, _ in grids for each in parameters], **described, **attributes)


def xla(make):
    common = {"precision_config": "", "preferred_element_type": I32}
    for batched, summed in ((((), ()), ((2,), (1,))), (((0,), (0,)), ((2,), (1,))), (((), ()), ((0, 2), (0, 1)))):
        numbers = dot_numbers(batched, summed)
        yield Case("XlaDotV2", stored(make, 2, 3, 700), stored(make, 2, 700, 5), dimension_numbers=numbers, **common)
    for groups, (stride, spacing, dilation) in product((1, 2, 4), ((1, 1, 1), (2, 1, 2), (1, 2, 1))):
        geometry = [stride, 1], [[1, 2], [0, -1]], [spacing, 1], [dilation, 1], groups
        operands = stored(make, 2, 6, 5, 4), stored(make, 3, 2, 4 // groups, 8)
        yield Case("XlaConvV2", *operands, *geometry, dimension_numbers=convolution_numbers(2), **common)


def casts(make):
    for axis in (-1, 0, 1):
        size = (3, 20)[axis]
        yield on_grids("UniformQuantize", [make(F32, 3, 20) * 3], grid(make, "", axis, size), Tout="qint8")
        yield on_grids("UniformDequantize", [quantized(make, 3, 20)], grid(make, "", axis, size), Tout=F32)
        wide = grid(make, "input_", axis, size, 32, 0.0001)
        yield on_grids(
            "UniformRequantize", [quantized(make, 3, 20, bits=16)], wide, grid(make, "output_"), Tout="qint8"
        )
        ends = [quantized(make, *[size] * (axis >= 0), bits=bits) for bits in (9, 12)]
        sums = quantized(make, 3, 20, bits=12)
        yield on_grids("UniformQuantizedClipByValue", [sums, *ends], grid(make, "", axis, size, 32))
    for axes in ((-1, -1, -1), (1, 0, 1)):
        grids = [grid(make, prefix, axis, 20, 32) for prefix, axis in zip(("lhs_", "rhs_", "output_"), axes)]
        yield on_grids("UniformQuantizedAdd", [quantized(make, 3, 20, bits=16), quantized(make, 20, bits=16)], *grids)


def products(make):
    layers = [
        ("Dot", (3, 9), (9, 4), 1, 1, {}),
        ("Convolution", (2, 3, 5, 5), (4, 3, 2, 2), 0, 1, {"padding": "VALID"}),
    ]
    for geometry in (
        {"padding": "SAME", "window_strides": [2, 1], "rhs_dilation": [1, 2]},
        {"padding": "SAME", "lhs_dilation": [2, 1]},
        {"padding": "EXPLICIT", "explicit_padding": [1, 2, 0, 1], "feature_group_count": 2},
    ):
        filter = 3, 2, 2 // geometry.get("feature_group_count", 1), 4
        layers.append(("Convolution", (2, 6, 5, 2), filter, 3, 3, {"dimension_numbers": CHANNELS_LAST, **geometry}))
    for (op, shape, filter, axis, result_axis, attributes), per_channel in product(layers, (False, True)):
        weights, own = quantized(make, *filter), grid(make, "rhs_", axis if per_channel else -1, 4)
        grids = grid(make, "lhs_"), own, grid(make, "output_", result_axis if per_channel else -1, 4, 32, 0.001)
        yield on_grids(f"UniformQuantized{op}", [quantized(make, *shape), weights], *grids, Tout="qint32", **attributes)
        yield on_grids(f"UniformQuantized{op}Hybrid", [make(F32, *shape), weights], own, Tout=F32, **attributes)


GROUPS = [xla, casts, products]
