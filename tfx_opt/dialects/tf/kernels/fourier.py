"""Discrete Fourier transforms over the last one, two or three axes."""

import numpy as np

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require


def _check_lengths(x: Array, lengths: Ints, rank: int) -> None:
    fits = len(lengths) == rank and all(size >= length for size, length in zip(x.shape[-rank:], lengths))
    require(fits, f"cannot take {list(lengths)} elements from the last axes of {list(x.shape)}")


def _define(rank: int, suffix: str) -> None:
    axes = tuple(range(-rank, 0))

    @kernel(f"tf.FFT{suffix}", takes=Kind.COMPLEX)
    def forward(x: Array) -> Array:
        return np.fft.fftn(x, axes=axes) if x.size else x

    @kernel(f"tf.IFFT{suffix}", takes=Kind.COMPLEX)
    def inverse(x: Array) -> Array:
        return np.fft.ifftn(x, axes=axes) if x.size else x

    @kernel(f"tf.RFFT{suffix}", takes=Kind.FLOAT)
    def forward_real(x: Array, lengths: Ints) -> Array:
        _check_lengths(x, lengths, rank)
        return np.fft.rfftn(x, lengths, axes)

    @kernel(f"tf.IRFFT{suffix}", takes=Kind.COMPLEX)
    def inverse_real(x: Array, lengths: Ints) -> Array:
        _check_lengths(x, (*lengths[:-1], lengths[-1] // 2 + 1), rank)
        return np.fft.irfftn(x, lengths, axes)


_define(1, "")
_define(2, "2D")
_define(3, "3D")
