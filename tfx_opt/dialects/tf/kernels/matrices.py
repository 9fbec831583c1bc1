"""Matrix products, diagonals, bands and solvers."""

import math

import numpy as np

from tfx_opt.kernels.operands import AnyArray, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import (
    Array,
    check_rank,
    check_scalars,
    check_shape,
    check_size,
    convert,
    splat,
    widen,
    writable,
    zeros,
)
from tfx_opt.numerics.dtypes import DType, Kind, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.matrices import Band, adjoint_of, batch_matmul, check_matrices

kernel("tf.BatchMatMul", "tf.BatchMatMulV2", takes=Kind.NUMBER)(batch_matmul)


@kernel("tf.BatchMatMulV3")
def mixed_batch_matmul(
    x: AnyArray, y: AnyArray, *, adj_x: bool = False, adj_y: bool = False, result_dtype: DType
) -> Array:
    kinds = {kind_of(dtype) for dtype in (x.dtype, y.dtype, result_dtype)}
    require(len(kinds) == 1 or Kind.COMPLEX not in kinds, "cannot mix complex and real types")
    x, y = (widen(convert(operand, result_dtype)) for operand in (x, y))
    return batch_matmul(x, y, adj_x=adj_x, adj_y=adj_y)


@kernel("tf.MatMul", takes=Kind.NUMBER)
def matmul(a: Array, b: Array, *, transpose_a: bool = False, transpose_b: bool = False) -> Array:
    check_rank(a, 2, "an operand")
    check_rank(b, 2, "an operand")
    return batch_matmul(a.T if transpose_a else a, b.T if transpose_b else b)


@kernel("tf.Einsum", "tf.XlaEinsum", takes=Kind.NUMBER)
def einsum(operands: list[Array], *, equation: str) -> Array:
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    require(
        arrow and inputs.count(",") + 1 == len(operands),
        f"cannot apply '{equation}' to {len(operands)} operands",
    )
    sizes: dict[str, int] = {}
    batch: tuple[int, ...] = ()
    for labels, operand in zip(inputs.split(","), operands):
        before, _, after = labels.partition("...")
        rest = operand.ndim - len(after)
        batch = np.broadcast_shapes(batch, operand.shape[len(before) : rest])
        for label, size in [*zip(before, operand.shape), *zip(after, operand.shape[rest:])]:
            require(sizes.setdefault(label, size) == size, f"has sizes {sizes[label]} and {size} for '{label}'")
    check_size([*batch, *[sizes.get(label, 1) for label in output]])
    return np.asarray(np.einsum(equation, *operands, optimize=len(operands) > 1))


@kernel("tf.Cross", takes=Kind.REAL)
def cross(a: Array, b: Array) -> Array:
    check_shape(a, (*b.shape[:-1], 3), "an operand")
    check_shape(b, a.shape, "an operand")
    return np.cross(a, b)


@kernel("tf.MatrixBandPart")
def band_part(x: Array, lower: int, upper: int) -> Array:
    check_matrices(x)
    rows, columns = x.shape[-2:]
    require(lower <= rows and upper <= columns, f"has a band wider than its {rows}x{columns} matrices")
    if not x.size:
        return x
    offsets = np.arange(columns) - np.arange(rows)[:, None]
    return np.where(((lower < 0) | (offsets >= -lower)) & ((upper < 0) | (offsets <= upper)), x, zeros((), x.dtype))


@kernel("tf.Diag")
def diagonal_tensor(diagonal: Array) -> Array:
    require(diagonal.ndim, "needs an operand of rank 1 or more")
    return diagonal_matrix(diagonal.ravel()).reshape(diagonal.shape * 2)


@kernel("tf.DiagPart")
def tensor_diagonal(x: Array) -> Array:
    half = x.shape[: x.ndim // 2]
    require(half and x.shape == half * 2, f"needs a shape that repeats itself, but got {list(x.shape)}")
    return x.reshape(math.prod(half), math.prod(half)).diagonal().reshape(half)


@kernel("tf.MatrixSetDiagV3")
def set_diagonals(x: Array, diagonals: Array, k: Ints, *, align: str = "RIGHT_LEFT") -> Array:
    check_matrices(x)
    band = Band(k, x.shape[-2], x.shape[-1], align)
    check_shape(diagonals, x.shape[:-2] + band.packed_shape, "diagonals")
    result = writable(x)
    result[band.in_matrix] = diagonals[band.in_packed]
    return result


@kernel("tf.MatrixSetDiagV2")
def set_left_aligned_diagonals(x: Array, diagonals: Array, k: Ints) -> Array:
    return set_diagonals(x, diagonals, k, align="LEFT_LEFT")


@kernel("tf.MatrixSetDiag")
def set_main_diagonal(x: Array, diagonal: Array) -> Array:
    return set_diagonals(x, diagonal, (0,))


@kernel("tf.MatrixDiagV3")
def banded_matrix(
    diagonals: Array, k: Ints, rows: int, columns: int, padding: Array, *, align: str = "RIGHT_LEFT"
) -> Array:
    check_scalars(padding)
    least_rows, least_columns = diagonals.shape[-1] - min(k[-1], 0), diagonals.shape[-1] + max(k[0], 0)
    if rows == columns == -1:
        rows = columns = max(least_rows, least_columns)
    rows, columns = least_rows if rows == -1 else rows, least_columns if columns == -1 else columns
    batch = diagonals.shape[: -1 if k[0] == k[-1] else -2]
    return set_diagonals(splat(padding, (*batch, rows, columns), padding.dtype), diagonals, k, align=align)


@kernel("tf.MatrixDiagV2")
def left_aligned_banded_matrix(diagonals: Array, k: Ints, rows: int, columns: int, padding: Array) -> Array:
    return banded_matrix(diagonals, k, rows, columns, padding, align="LEFT_LEFT")


@kernel("tf.MatrixDiag")
def diagonal_matrix(diagonal: Array) -> Array:
    return banded_matrix(diagonal, (0,), -1, -1, zeros((), diagonal.dtype))


@kernel("tf.MatrixDiagPartV3")
def get_diagonals(x: Array, k: Ints, padding: Array, *, align: str = "RIGHT_LEFT") -> Array:
    check_matrices(x)
    check_scalars(padding)
    band = Band(k, x.shape[-2], x.shape[-1], align)
    diagonals = writable(splat(padding, x.shape[:-2] + band.packed_shape, x.dtype))
    diagonals[band.in_packed] = x[band.in_matrix]
    return diagonals


@kernel("tf.MatrixDiagPartV2")
def get_left_aligned_diagonals(x: Array, k: Ints, padding: Array) -> Array:
    return get_diagonals(x, k, padding, align="LEFT_LEFT")


@kernel("tf.MatrixDiagPart")
def get_main_diagonal(x: Array) -> Array:
    return x.diagonal(axis1=-2, axis2=-1)


@kernel("tf.MatrixInverse", takes=Kind.INEXACT)
def inverse(x: Array, *, adjoint: bool = False) -> Array:
    return np.linalg.inv(adjoint_of(x) if adjoint else x)


@kernel("tf.MatrixDeterminant", takes=Kind.INEXACT)
def determinant(x: Array) -> Array:
    return np.asarray(np.linalg.det(x))


@kernel("tf.MatrixSolve", takes=Kind.INEXACT)
def solve(matrix: Array, right: Array, *, adjoint: bool = False) -> Array:
    check_shape(right, (*matrix.shape[:-1], right.shape[-1]), "a right-hand side")
    return np.linalg.solve(adjoint_of(matrix) if adjoint else matrix, right)


@kernel("tf.Cholesky", takes=Kind.INEXACT)
def cholesky(x: Array) -> Array:
    return np.linalg.cholesky(x)
