"""Products of matrices."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.attributes import DotDimensions
from tfx_opt.dialects.hlo.rules.building import (
    conjugate,
    convert,
    hlo,
    imitating,
    lowers,
    rank_of,
    require,
    shape_of,
    transpose,
)
from tfx_opt.dialects.hlo.rules.legalize.einsum import Labelled, contract
from tfx_opt.dialects.hlo.rules.legalize.forms import extents_of, index_vector, shape, split_extents, spread_to
from tfx_opt.ir import Operation, Type, Value
from tfx_opt.shapes.dims import broadcast


@lowers("tf.MatMul", "tf.SparseMatMul")
def matmul(
    a: Value, b: Value, *, node: Operation, result_types: list[Type], transpose_a: bool, transpose_b: bool
) -> Value:
    require(rank_of(a) == rank_of(b) == 2, "it needs two matrices")
    a, b = convert(a, result_types[0].element), convert(b, result_types[0].element)
    if imitating():
        return hlo.dot(transpose(a, [1, 0]) if transpose_a else a, transpose(b, [1, 0]) if transpose_b else b)
    return _product(a, b, transpose_a, transpose_b)


@lowers("tf.BatchMatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3")
def batch_matmul(a: Value, b: Value, *, node: Operation, result_types: list[Type], adj_x: bool, adj_y: bool) -> Value:
    require(min(rank_of(a), rank_of(b)) >= 2, "it needs matrices")
    a, b = convert(a, result_types[0].element), convert(b, result_types[0].element)
    a, b = conjugate(a) if adj_x else a, conjugate(b) if adj_y else b
    if not imitating():
        return _product(a, b, adj_x, adj_y)
    a, b = _with_one_batch(a, b)
    rows = rank_of(a) - 2
    batch, inner = tuple(range(rows)), [(rows if adj_x else rows + 1,), (rows + 1 if adj_y else rows,)]
    return hlo.dot_general(a, b, dot_dimension_numbers=DotDimensions(batch, batch, *inner))


def _product(a: Value, b: Value, transpose_a: bool, transpose_b: bool) -> Value:
    left = Labelled(a, [*range(2 - rank_of(a), 0), *("ki" if transpose_a else "ik")])
    right = Labelled(b, [*range(2 - rank_of(b), 0), *("jk" if transpose_b else "kj")])
    return contract([left, right], [*range(2 - max(rank_of(a), rank_of(b)), 0), "i", "j"])


def _with_one_batch(a: Value, b: Value) -> list[Value]:
    batch = broadcast(shape_of(a)[:-2], shape_of(b)[:-2]) or ()
    heads, tails = zip(*split_extents([extents_of(a), extents_of(b)], -2))
    head, rank, spread = shape.broadcast(*heads, type=index_vector(len(batch))), len(batch) + 2, []
    for x, tail in zip((a, b), tails):
        extents, sizes = shape.concat(head, tail, type=index_vector(rank)), (*batch, *shape_of(x)[-2:])
        is_ready = x.type.has_static_shape and sizes == shape_of(x)
        spread.append(x if is_ready else spread_to(x, range(rank - rank_of(x), rank), extents, sizes))
    return spread
