"""Diagonals and bands of matrices, and cross products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import expanded, item, pad, stack, take
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Operand,
    Tensor,
    constant,
    iota,
    product,
    where,
)
from tfx_opt.ir import I32, Operation

if TYPE_CHECKING:
    from tfx_opt.numerics.matrices import Band


def offsets_from_diagonal(x: Tensor) -> Tensor:
    """For each element of a matrix of `x`, its column less its row."""
    require(x.rank >= 2, "it needs matrices")
    return iota(x.shape[-2:], 1) - iota(x.shape[-2:], 0)


@lowers("MatrixBandPart")
def band_part(x: Tensor, lower: Tensor, upper: Tensor) -> Tensor:
    offsets, below, above = offsets_from_diagonal(x), lower.astype(I32), upper.astype(I32)
    return where(((below < 0) | (-offsets <= below)) & ((above < 0) | (offsets <= above)), x, 0)


def _band(x: Tensor, k: list[int], node: Operation) -> Band:
    from tfx_opt.numerics.matrices import Band

    return Band(tuple(k), x.static_size(-2), x.static_size(-1), node.get_str("align") or "LEFT_LEFT")


def _with_diagonals(x: Tensor, diagonals: Tensor, k: list[int], node: Operation) -> Tensor:
    import numpy as np

    offsets = offsets_from_diagonal(x)
    if not any(k) and x.dims[-1] == x.dims[-2] == diagonals.dims[-1] > 0:
        return where(offsets.equals(0), expanded(diagonals, -1), x)
    band = _band(x, k, node)
    sources = np.zeros(x.dims[-2:], np.int32)
    sources[band.in_matrix] = np.flatnonzero(band.in_packed[1])
    flat = diagonals.reshape([*x.shape[:-2], product(band.packed_shape)])
    return where((offsets >= k[0]) & (offsets <= k[-1]), take(flat, constant(sources, I32), -1), x)


@lowers("MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3")
def set_diagonals(x: Tensor, diagonals: Tensor, k: Tensor | None = None, *, node: Operation) -> Tensor:
    return _with_diagonals(x, diagonals, [0] if k is None else k.ints(), node)


@lowers("MatrixDiag")
def diagonal_matrix(diagonal: Tensor) -> Tensor:
    column = expanded(diagonal, -1).broadcast([*diagonal.shape, diagonal.shape[-1]])
    return where(offsets_from_diagonal(column).equals(0), column, 0)


@lowers("Diag")
def diagonal_tensor(diagonal: Tensor) -> Tensor:
    return diagonal_matrix(diagonal.reshape([product(diagonal.shape)])).reshape(diagonal.shape * 2)


@lowers("MatrixDiagV2 MatrixDiagV3")
def banded_matrix(
    diagonals: Tensor, k: Tensor, rows: Tensor, columns: Tensor, fill: Tensor, *, node: Operation
) -> Tensor:
    offsets, given = k.ints(), [rows.as_int(), columns.as_int()]
    least = [diagonals.static_size(-1) - min(offsets[-1], 0), diagonals.static_size(-1) + max(offsets[0], 0)]
    sizes = [max(least)] * 2 if given == [-1, -1] else [low if size == -1 else size for size, low in zip(given, least)]
    batch = diagonals.shape[: -1 if offsets[0] == offsets[-1] else -2]
    return _with_diagonals(fill.broadcast([*batch, *sizes]), diagonals, offsets, node)


@lowers("MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3")
def get_diagonals(x: Tensor, k: Tensor | None = None, padding: Tensor | None = None, *, node: Operation) -> Tensor:
    import numpy as np

    band, size = _band(x, [0] if k is None else k.ints(), node), x.dims[-2] * x.dims[-1]
    sources = np.full(band.packed_shape, size, np.int32)
    sources[band.in_packed] = band.in_matrix[1] * x.dims[-1] + band.in_matrix[2]
    fill: Operand = 0 if padding is None else padding
    others = [0] * (x.rank - 2)
    return take(
        pad(x.reshape([*x.shape[:-2], size]), [*others, 0], [*others, 1], fill=fill), constant(sources, I32), -1
    )


@lowers("Cross")
def cross(a: Tensor, b: Tensor) -> Tensor:
    u, v = ([item(each, -1, index) for index in range(3)] for each in (a, b))
    return stack([u[i] * v[j] - u[j] * v[i] for i, j in ((1, 2), (2, 0), (0, 1))], -1)
