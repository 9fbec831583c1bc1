"""Factorizations, inverses and determinants. A singular matrix gives NaN or infinity, and no error."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import conjugate, require
from tfx_opt.dialects.hlo.rules.lowering.matrices import offsets_from_diagonal
from tfx_opt.dialects.hlo.rules.lowering.primitives import (
    concatenate,
    contract,
    expanded,
    item,
    moved,
    part,
    reduce,
    repeat,
    total,
    widened,
)
from tfx_opt.dialects.hlo.rules.lowering.reductions import first_best
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import Tensor, emit, full, iota, where
from tfx_opt.ir import FloatType, Operation


def _adjoint(x: Tensor) -> Tensor:
    return Tensor(conjugate(moved(x, -1, -2).value))


def _identity(like: Tensor) -> Tensor:
    return offsets_from_diagonal(like).equals(0).astype(like.element).broadcast(like.shape)


def _back_substituted(a: Tensor, b: Tensor, *, lower: bool, adjoint: bool = False) -> Tensor:
    form = "ADJOINT" if adjoint else "NO_TRANSPOSE"
    return emit("triangular_solve", a, b, left_side=True, lower=lower, unit_diagonal=False, transpose_a=form)


@lowers("Cholesky")
def cholesky(x: Tensor) -> Tensor:
    return where(offsets_from_diagonal(x) <= 0, emit("cholesky", widened(x), lower=True), 0)


@lowers("MatrixTriangularSolve")
def solve_triangular(a: Tensor, b: Tensor, *, lower: bool = True, adjoint: bool = False) -> Tensor:
    require(min(a.rank, b.rank) >= 2, "it needs matrices")
    batch = (full(a.shape[:-2], 0, a.element) + full(b.shape[:-2], 0, a.element)).shape
    a, b = (widened(each).broadcast([*batch, *each.shape[-2:]]) for each in (a, b))
    return _back_substituted(a, b, lower=lower, adjoint=adjoint)


def _eliminated(x: Tensor) -> tuple[Tensor, Tensor]:
    """The rows of `x`, exchanged and combined until their first columns are upper triangular; and the sign of that."""
    require(x.rank >= 2, "it needs matrices")

    def clear_column(index: Tensor, x: Tensor, sign: Tensor) -> list[Tensor]:
        rows = iota(x.shape[:-1], x.rank - 2)
        best = first_best(where(rows >= index, item(x, -1, index).apply("abs"), -1), -1, 1)
        is_best, is_own = expanded(rows.equals(expanded(best, -1)), -1), expanded(rows.equals(index), -1)
        pivots = expanded(total(where(is_best, x, 0), -2), -2)
        x = where(is_own, pivots, where(is_best, part(x, -2, index, 1), x))
        pivot = part(pivots, -1, index, 1)
        factors = where(expanded(rows > index, -1) & pivot.differs(0), part(x, -1, index, 1) / pivot, 0)
        return [x - factors * pivots, where(best.equals(index), sign, -sign)]

    x, sign = repeat(x.shape[-2], clear_column, x, full(x.shape[:-2], 1, x.element))
    return x, sign


@lowers("MatrixSolve")
def solve(a: Tensor, b: Tensor, *, adjoint: bool = False) -> Tensor:
    size = a.static_size(-1)
    both, _ = _eliminated(widened(concatenate([_adjoint(a) if adjoint else a, b], -1)))
    return _back_substituted(part(both, -1, 0, size), part(both, -1, size, b.shape[-1]), lower=False)


@lowers("MatrixInverse")
def invert(a: Tensor, *, adjoint: bool = False) -> Tensor:
    return solve(a, _identity(a), adjoint=adjoint)


def _pivots(a: Tensor) -> tuple[Tensor, Tensor]:
    upper, sign = _eliminated(widened(a))
    return total(where(offsets_from_diagonal(upper).equals(0), upper, 0), -1), sign


@lowers("MatrixDeterminant")
def determinant(a: Tensor, *, node: Operation) -> Tensor:
    pivots, sign = _pivots(a)
    return sign * reduce("multiply", pivots, [-1])


@lowers("LogMatrixDeterminant")
def log_determinant(a: Tensor, *, node: Operation) -> list[Tensor]:
    pivots, sign = _pivots(a)
    return [sign * reduce("multiply", pivots.apply("sign"), [-1]), total(pivots.apply("abs").apply("log"), -1)]


@lowers("Qr")
def householder(a: Tensor, *, full_matrices: bool = False) -> list[Tensor]:
    require(isinstance(a.element, FloatType), "it is complex")
    a, batch, rows, columns = widened(a), a.rank - 2, a.static_size(-2), a.static_size(-1)

    def reflect(index: Tensor, q: Tensor, r: Tensor) -> list[Tensor]:
        column = item(r, -1, index)
        places, head = iota(column.shape, batch), part(column, -1, index, 1)
        tail = where(places > index, column, 0)
        rest = expanded(total(tail * tail, -1), -1)
        length = (head * head + rest).apply("sqrt")
        image = where(head >= 0, -length, length)
        normal = where(places.equals(index), 1, where(rest > 0, tail / (head - image), 0))
        scaled = normal * where(rest > 0, (image - head) / image, 0)
        return [
            q - expanded(contract(q, normal, -1, -1, batch), -1) * expanded(scaled, -2),
            r - expanded(scaled, -1) * expanded(contract(r, normal, -2, -1, batch), -2),
        ]

    q, r = repeat(min(rows, columns), reflect, _identity(full([*a.shape[:-1], rows], 0, a.element)), a)
    kept = rows if full_matrices else min(rows, columns)
    return [part(q, -1, 0, kept), part(where(offsets_from_diagonal(r) >= 0, r, 0), -2, 0, kept)]
