"""Rounding floats to the levels of a quantized type, as quantization-aware training does."""

import numpy as np

from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array, check_scalars, check_shape, normalize_axis
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fake_quantization import fake_quantize, round_to_grid

kernel("tf.FakeQuantWithMinMaxArgs", takes=Kind.FLOAT)(fake_quantize)


@kernel("tf.FakeQuantWithMinMaxVars", takes=Kind.FLOAT)
def fake_quantize_tensor(x: Array, low: Array, high: Array, *, num_bits: int = 8, narrow_range: bool = False) -> Array:
    check_scalars(low, high)
    return round_to_grid(x, low, high, num_bits, narrow_range)


@kernel("tf.FakeQuantWithMinMaxVarsPerChannel", takes=Kind.FLOAT)
def fake_quantize_channels(
    x: Array, low: Array, high: Array, *, num_bits: int = 8, narrow_range: bool = False
) -> Array:
    check_shape(low, x.shape[-1:], "minima")
    check_shape(high, x.shape[-1:], "maxima")
    return round_to_grid(x, low, high, num_bits, narrow_range)


@kernel("tf.QuantizeAndDequantizeV2", "tf.QuantizeAndDequantizeV4", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def quantize_and_dequantize(
    x: Array, low: Array, high: Array, *, signed_input: bool = True, num_bits: int = 8, range_given: bool = False,
    round_mode: str = "HALF_TO_EVEN", narrow_range: bool = False, axis: int = -1,
) -> Array:  # fmt: skip
    """The scale is the largest at which both ends fit. An `axis` of -1 means one range for all."""
    require(0 < num_bits < 62, f"cannot quantize to {num_bits} bits")
    others = tuple([other for other in range(x.ndim) if axis == -1 or other != normalize_axis(axis, x.ndim)])
    if range_given:
        require((low <= high).all(), "needs a minimum that is not above its maximum")
        low, high = (np.expand_dims(end, others) for end in (low, high))
    else:
        low = np.fmin.reduce(x, others, keepdims=True, initial=np.inf)
        high = np.fmax.reduce(x, others, keepdims=True, initial=-np.inf)
    first = narrow_range - 2 ** (num_bits - 1) if signed_input else 0
    last = 2 ** (num_bits - signed_input) - 1
    largest = np.finfo(x.dtype).max
    low_scale, high_scale = np.where(first * low > 0, first / low, largest), np.where(high > 0, last / high, largest)
    low_decides = low_scale < high_scale
    scale, step = np.minimum(low_scale, high_scale), np.where(low_decides, low / first, high / last)
    if range_given:
        x = np.minimum(x, np.where(low_decides, last * step, high))
        x = np.maximum(x, np.where(low_decides, low, first * step))
    return (np.floor(x * scale + 0.5) if round_mode == "HALF_UP" else np.rint(x * scale)) * step


@kernel("tf.QuantizeAndDequantizeV3", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def quantize_and_dequantize_to_bits(
    x: Array, low: Array, high: Array, num_bits: int, *, signed_input: bool = True, range_given: bool = True,
    narrow_range: bool = False, axis: int = -1,
) -> Array:  # fmt: skip
    return quantize_and_dequantize(
        x, low, high, signed_input=signed_input, num_bits=num_bits, range_given=range_given, narrow_range=narrow_range,
        axis=axis,
    )  # fmt: skip


@kernel("tf.QuantizeAndDequantize", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def quantize_and_dequantize_static(
    x: Array, *, signed_input: bool = True, num_bits: int = 8, range_given: bool = False, input_min: float = 0.0,
    input_max: float = 0.0,
) -> Array:  # fmt: skip
    low, high = np.array(input_min, x.dtype), np.array(input_max, x.dtype)
    return quantize_and_dequantize(x, low, high, signed_input=signed_input, num_bits=num_bits, range_given=range_given)
