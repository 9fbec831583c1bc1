"""Linear algebra, on batches of matrices."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC, Shape
from tfx_opt.shapes.dims import (
    Dims,
    at_least,
    broadcast,
    dim,
    joined,
    part,
    plus,
    require,
    same_shape,
    same_size,
    with_rank,
)

_ELLIPSIS = "."


def _matrices(op: Query, index: int, is_transposed: bool = False) -> tuple[Dims, int, int]:
    """The batch, rows and columns of an operand."""
    shape = at_least(op.shape(index), 2)
    rows, columns = dim(shape, -2), dim(shape, -1)
    return (part(shape, 0, -2), columns, rows) if is_transposed else (part(shape, 0, -2), rows, columns)


def _smaller(left: int, right: int) -> int:
    return 0 if 0 in (left, right) else min(left, right)  # DYNAMIC is less than any size.


@shape_of("MatMul SparseMatMul _FusedMatMul RiscDot")
def matmul(op: Query) -> Dims:
    op.ranked(0, 2), op.ranked(1, 2)
    _, rows, inner = _matrices(op, 0, op.flag("transpose_a"))
    _, other_inner, columns = _matrices(op, 1, op.flag("transpose_b"))
    same_size(inner, other_inner)
    return rows, columns


@shape_of("BatchMatMul BatchMatMulV2 BatchMatMulV3")
def batch_matmul(op: Query) -> Dims:
    left, rows, inner = _matrices(op, 0, op.flag("adj_x"))
    right, other_inner, columns = _matrices(op, 1, op.flag("adj_y"))
    same_size(inner, other_inner)
    return joined(same_shape(left, right) if op.name == "BatchMatMul" else broadcast(left, right), (rows, columns))


@shape_of("UniformQuantizedDot UniformQuantizedDotHybrid")
def dot(op: Query) -> Dims:
    (rows, inner), (other_inner, columns) = op.ranked(0, 2), op.ranked(1, 2)
    same_size(inner, other_inner)
    return rows, columns


@shape_of("Einsum XlaEinsum")
def einsum(op: Query) -> Dims:
    inputs, output = op.str_attr("equation").replace(" ", "").replace("...", _ELLIPSIS).split("->")
    sizes: dict[str, int] = {}
    batch: Dims = ()
    for labels, shape in zip(inputs.split(","), op.shapes, strict=True):
        before, ellipsis, after = labels.partition(_ELLIPSIS)
        if ellipsis:
            at_least(shape, len(before + after))
            batch = broadcast(batch, shape and shape[len(before) : len(shape) - len(after)])
        else:
            shape = with_rank(shape, len(labels))
        for label, axis in [*zip(before, range(len(before))), *zip(after, range(-len(after), 0))]:
            sizes[label] = same_size(sizes.get(label, DYNAMIC), dim(shape, axis))
    require(_ELLIPSIS in output or not batch, "the output lacks the ellipsis of the inputs")
    require(set(output) <= {*sizes, _ELLIPSIS}, "the output has a label that no input has")
    return joined(*[batch if label == _ELLIPSIS else (sizes[label],) for label in output])


@shape_of("Cholesky MatrixInverse MatrixSquareRoot MatrixLogarithm")
def square_matrices(op: Query) -> Dims:
    batch, rows, columns = _matrices(op, 0)
    return joined(batch, (same_size(rows, columns),) * 2)


@shape_of("MatrixDeterminant LogMatrixDeterminant")
def determinant(op: Query) -> Dims:
    return part(square_matrices(op), 0, -2)


@shape_of("MatrixSolve MatrixTriangularSolve")
def solve(op: Query) -> Dims:
    (left, rows, columns), (right, other_rows, count) = _matrices(op, 0), _matrices(op, 1)
    batch = same_shape(left, right) if op.name == "MatrixSolve" else broadcast(left, right)
    return joined(batch, (same_size(rows, columns, other_rows), count))


@shape_of("TridiagonalSolve TridiagonalMatMul")
def like_right_hand_side(op: Query) -> Dims:
    return op.shape(-1)


@shape_of("SelfAdjointEigV2")
def eigenvectors(op: Query) -> list[Dims]:
    shape = square_matrices(op)
    return [part(shape, 0, -1), shape if op.flag("compute_v") else (0,)]


@shape_of("Qr")
def qr(op: Query) -> list[Dims]:
    batch, rows, columns = _matrices(op, 0)
    inner = rows if op.flag("full_matrices") else _smaller(rows, columns)
    return [joined(batch, (rows, inner)), joined(batch, (inner, columns))]


@shape_of("Svd")
def svd(op: Query) -> list[Dims]:
    batch, rows, columns = _matrices(op, 0)
    count = _smaller(rows, columns)
    if not op.flag("compute_uv"):
        return [joined(batch, (count,)), (0,), (0,)]
    bases = [(size, size if op.flag("full_matrices") else count) for size in (rows, columns)]
    return [joined(batch, shape) for shape in ((count,), *bases)]


@shape_of("Diag")
def diag(op: Query) -> Dims:
    shape = at_least(op.shape(0), 1)
    return joined(shape, shape)


@shape_of("DiagPart")
def diag_part(op: Query) -> Dims:
    shape = at_least(op.shape(0), 2)
    return shape and same_shape(shape[: len(shape) // 2], shape[len(shape) // 2 :])


@shape_of("MatrixDiag")
def matrix_diag(op: Query) -> Dims:
    shape = at_least(op.shape(0), 1)
    return joined(shape, part(shape, -1))


@shape_of("MatrixDiagPart")
def matrix_diag_part(op: Query) -> Dims:
    batch, rows, columns = _matrices(op, 0)
    return joined(batch, (_smaller(rows, columns),))


def _band(op: Query, index: int) -> tuple[int, int] | None:
    """The lowest and the highest of the diagonals that an operand names."""
    if (band := op.ints(index)) is None:
        return None
    require(len(band) in (1, 2) and band[0] <= band[-1], "k must be one diagonal, or the two ends of a band")
    return band[0], band[-1]


@shape_of("MatrixDiagPartV2 MatrixDiagPartV3")
def band_part(op: Query) -> Dims:
    (batch, rows, columns), band = _matrices(op, 0), _band(op, 1)
    if band is None:
        return None
    low, high = band
    length = DYNAMIC if DYNAMIC in (rows, columns) else min(plus(rows, min(high, 0)), plus(columns, -max(low, 0)))
    return joined(batch, (length,) if low == high else (high - low + 1, length))


@shape_of("MatrixDiagV2 MatrixDiagV3")
def band_matrix(op: Query) -> Dims:
    shape, band = at_least(op.shape(0), 1), _band(op, 1)
    if shape is None or band is None:
        return None
    low, high = band
    batch = shape[: -1 if low == high else -2]
    rows, columns = op.integer(2), op.integer(3)
    least_rows, least_columns = plus(shape[-1], -min(high, 0)), plus(shape[-1], max(low, 0))
    sides: Shape
    if rows == columns == -1:
        sides = (max(least_rows, least_columns),) * 2
    else:
        sides = _side(rows, least_rows, columns), _side(columns, least_columns, rows)
    return batch + sides


def _side(asked: int | None, least: int, other: int | None) -> int:
    """A side of -1 is as small as it can be, unless the other side may be -1 too."""
    if asked == -1:
        return DYNAMIC if other is None else least
    return DYNAMIC if asked is None else asked


@shape_of("MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3")
def set_diagonal(op: Query) -> Dims:
    shape, diagonals = at_least(op.shape(0), 2), at_least(op.shape(1), 1)
    band = (0, 0) if op.name == "MatrixSetDiag" else _band(op, 2)
    if band is None or diagonals is None:
        return shape
    return same_shape(shape, (*diagonals[: -1 if band[0] == band[1] else -2], DYNAMIC, DYNAMIC))
