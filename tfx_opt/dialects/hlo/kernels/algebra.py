"""Batch normalization, Fourier transforms, and the factoring and solving of matrices."""

import numpy as np

from tfx_opt.dialects.hlo.kernels.declaring import aligned, arithmetic, other_axes
from tfx_opt.numerics.arrays import Array, Ints, total, writable, zeros
from tfx_opt.numerics.matrices import adjoint_of


def _mean(x: Array, feature: int) -> Array:
    return total(x, other_axes(x.ndim, feature), keep_dims=True) / (x.size // max(x.shape[feature], 1))


@arithmetic("batch_norm_inference")
def batch_norm_inference(
    x: Array, scale: Array, offset: Array, mean: Array, variance: Array, *, epsilon: float, feature_index: int
) -> Array:
    scale, offset, mean, variance = [aligned(v, (feature_index,), x.ndim) for v in (scale, offset, mean, variance)]
    return np.asarray((x - mean) / np.sqrt(variance + epsilon) * scale + offset)


@arithmetic("batch_norm_training")
def batch_norm_training(
    x: Array, scale: Array, offset: Array, *, epsilon: float, feature_index: int
) -> tuple[Array, ...]:
    mean = _mean(x, feature_index)
    moments = mean.ravel(), _mean(np.square(x - mean), feature_index).ravel()
    return batch_norm_inference(x, scale, offset, *moments, epsilon=epsilon, feature_index=feature_index), *moments


@arithmetic("batch_norm_grad")
def batch_norm_grad(
    x: Array, scale: Array, mean: Array, variance: Array, dy: Array, *, epsilon: float, feature_index: int
) -> tuple[Array, ...]:
    scale, mean, variance = [aligned(each, (feature_index,), x.ndim) for each in (scale, mean, variance)]
    deviation, axes = np.sqrt(variance + epsilon), other_axes(x.ndim, feature_index)
    normal = (x - mean) / deviation
    dx = scale / deviation * (dy - _mean(dy, feature_index) - normal * _mean(dy * normal, feature_index))
    return dx, total(dy * normal, axes), total(dy, axes)


@arithmetic("fft")
def fft(x: Array, *, fft_type: str, fft_length: Ints) -> Array:
    axes = range(-len(fft_length), 0)
    if 0 in fft_length:
        shape = (*x.shape[: -len(axes)], *fft_length)
        return zeros(shape, np.dtype(np.float32 if fft_type == "IRFFT" else np.complex64))
    transform = getattr(np.fft, f"{fft_type.lower()}n")
    return np.asarray(transform(x, fft_length if fft_type == "IRFFT" else None, axes))


@arithmetic("cholesky")
def cholesky(a: Array, *, lower: bool = False) -> Array:
    """Only one triangle is read. A matrix that is not positive definite gives NaNs."""
    a = a if lower else adjoint_of(a)
    factor = np.empty_like(a)
    for index in np.ndindex(a.shape[:-2]):
        try:
            factor[index] = np.linalg.cholesky(a[index])
        except np.linalg.LinAlgError:
            factor[index] = np.tril(np.full_like(a[index], np.nan))
    return factor if lower else adjoint_of(factor)


@arithmetic("triangular_solve")
def triangular_solve(
    a: Array, b: Array, *, left_side: bool, lower: bool, unit_diagonal: bool, transpose_a: str
) -> Array:
    if transpose_a == "ADJOINT":
        a = a.conj()
    if (transpose_a != "NO_TRANSPOSE") == left_side:
        a, lower = a.swapaxes(-1, -2), not lower
    x, size = writable(b if left_side else b.swapaxes(-1, -2)), a.shape[-1]
    for index in range(size) if lower else reversed(range(size)):
        row, solved = slice(index, index + 1), slice(index) if lower else slice(index + 1, size)
        x[..., row, :] -= a[..., row, solved] @ x[..., solved, :]
        if not unit_diagonal:
            x[..., row, :] /= a[..., row, row]
    return x if left_side else x.swapaxes(-1, -2)
