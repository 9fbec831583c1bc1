"""What each op does with padded rows. Any rule may raise `Decline`, and leave the region half rewritten."""

from __future__ import annotations

import math
from collections.abc import Callable

from tfx_opt.dialects.hlo.passes.hlo_pad_selections.rows import COUNT, Rows, room
from tfx_opt.dialects.hlo.rules.building.origins import element_of
from tfx_opt.dialects.tf.rules.lowering.steps import is_float, known_ints, ranked_shape, require, static_shape
from tfx_opt.ir import I1, I32, I64, Operation, Region, TensorType, Value

_DIVIDING = "RealDiv Div DivNoNan"
_ELEMENTWISE = f"""
    {_DIVIDING} Abs Add AddV2 Cast Identity Maximum Minimum Mul Neg Rsqrt Sign Sqrt Square SquaredDifference Sub
"""
_BRANCHING = ("tf.IfRegion", "tf.CaseRegion")


def pad_all(region: Region) -> None:
    counts: dict[Value, Value] = {}
    models = {op: _rows_like(op.operands[0]) for op in region.walk() if op.name == "tf.Fill"}
    for op in list(region.walk(post_order=True)):
        if op.name == "tf.Where":
            _select(op, Rows(op, counts))
        elif op.name in _BRANCHING:
            _branch(op, counts)
        elif (model := models.get(op)) and model in counts:
            _fill(op, Rows(op, counts), model)
        elif any(operand in counts for operand in op.operands) and not _leaves_branch(op):
            require(op.name in _RULES, "it would see the spare rows")
            _RULES[op.name](op, Rows(op, counts))


def _leaves_branch(op: Operation) -> bool:
    return op.name == "tf.Yield" and op.parent is not None and op.parent.name in _BRANCHING


def _rows_like(shape: Value) -> Value | None:
    """The tensor whose number of rows is the first of these sizes."""
    while reshape := shape.defined_by("tf.Reshape"):
        shape = reshape.operands[0]
    size = element_of(shape, 0)
    return size[0] if isinstance(size, tuple) and size[1] == 0 else None


def _select(op: Operation, rows: Rows) -> None:
    build, shape = rows.build, static_shape(op.operands[0])
    size = math.prod(shape)
    require(shape and 0 < size < 2**31 and op.operands[0].type.element is I1, "it is not of a mask")
    flags = rows.cast(rows.reshaped(op.operands[0], [size]), I32)
    # Equal elements keep their order.
    order = build.op("tf.TopKV2", [flags, rows.number(size)], [flags.type] * 2, {"sorted": True}).results[1]
    strides = rows.numbers([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])
    steps = build("tf.FloorDiv", rows.reshaped(order, [size, 1]), strides, type=TensorType((size, len(shape)), I32))
    places = rows.cast(build("tf.FloorMod", steps, rows.numbers(shape)), I64)
    count = build("tf.Sum", flags, rows.number(0), type=COUNT, keep_dims=False)
    rows.mark(op.result, size, count)  # A `tf.Fill` may have it as its model.
    rows.counts[places] = count
    op.replace_with(places)


def _branch(op: Operation, counts: dict[Value, Value]) -> None:
    require(op.operands[0] not in counts, "it would see the spare rows")
    exits = [region.entry.terminator for region in op.regions]
    for result in list(op.results):
        given = [exit.operands[result.index] for exit in exits]
        if any(value in counts for value in given):
            size = max(map(room, given))
            for exit, value in zip(exits, given):
                rows = Rows(exit, counts)
                exit.set_operand(result.index, value if room(value) == size else rows.stretched(value, size))
                exit.add_operands([rows.count(value)])
            op.set_results([*op.results, COUNT])
            Rows(op, counts).mark(result, size, op.results[-1])


def _fill(op: Operation, rows: Rows, model: Value) -> None:
    rows.mark(op.result, room(model), rows.count(model))
    op.set_operand(0, rows.numbers(static_shape(op.result)))


def _shape(op: Operation, rows: Rows) -> None:
    x, element = op.operands[0], op.result.type.element
    sizes = [rows.cast(rows.count(x), element), *[rows.number(size, element) for size in static_shape(x)[1:]]]
    op.replace_with(rows.build("tf.Pack", *sizes, type=op.result.type, axis=0))


def _elementwise(op: Operation, rows: Rows) -> None:
    require(is_float(op.result) or op.name.removeprefix("tf.") not in _DIVIDING.split(), "a spare row may be zero")
    rank = len(ranked_shape(op.result))
    tall = [x for x in op.operands if x in rows.counts or (len(static_shape(x)) == rank and room(x) != 1)]
    require(all(x.type.rank == rank for x in tall), "its rows would lie along another axis")
    size, count = max(map(room, tall)), rows.count(tall[0])
    if len(tall) > 1 and ((other := rows.count(tall[1])) is not count or room(tall[0]) != room(tall[1])):
        is_single = rows.build("tf.Equal", count, rows.number(1), type=TensorType((), I1))
        count = rows.build("tf.SelectV2", is_single, other, count, type=COUNT)
        op.set_operands([rows.stretched(x, size) for x in op.operands])
    rows.mark(op.result, size, count)


def _keep_rows(op: Operation, rows: Rows) -> None:
    rows.mark(op.result, room(op.operands[0]), rows.count(op.operands[0]))


def _expand(op: Operation, rows: Rows) -> None:
    require(known_ints(op.operands[1])[0] % len(ranked_shape(op.result)), "it moves the rows to another axis")
    _keep_rows(op, rows)


def _squeeze(op: Operation, rows: Rows) -> None:
    axes, rank = op.get_ints("squeeze_dims"), len(ranked_shape(op.operands[0]))
    require(axes and all(axis % rank for axis in axes), "it may drop the axis of the rows")
    _keep_rows(op, rows)


def _sum(op: Operation, rows: Rows) -> None:
    x = op.operands[0]
    if all(axis % len(ranked_shape(x)) for axis in known_ints(op.operands[1])):
        _keep_rows(op, rows)
    else:
        op.set_operand(0, rows.masked(x, rows.count(x)))


def _gather(op: Operation, rows: Rows) -> None:
    table, indices, axis = op.operands
    require(table not in rows.counts and room(table), "it would see the spare rows")
    require(known_ints(axis) == [0] and not op.get_int("batch_dims"), "it does not gather rows")
    op.set_operand(1, rows.masked(indices, rows.count(indices)))
    rows.mark(op.result, room(indices), rows.count(indices))


def _scatter(indices_at: int, updates_at: int, least_rank: int, neutral: float) -> Callable[[Operation, Rows], None]:
    """The spare rows add `neutral` to the first element. It is the zero that keeps the sign of either zero."""

    def rule(op: Operation, rows: Rows) -> None:
        indices, updates = op.operands[indices_at], op.operands[updates_at]
        others = [x for at, x in enumerate(op.operands) if at not in (indices_at, updates_at)]
        require(not any(x in rows.counts for x in others), "it would see the spare rows")
        require(len(ranked_shape(indices)) >= least_rank and all(static_shape(op.result)), "it does not scatter rows")
        size, count = max(room(indices), room(updates)), rows.count(indices)
        for at, x, filler in ((indices_at, indices, 0), (updates_at, updates, neutral if is_float(updates) else 0)):
            op.set_operand(at, rows.masked(x if room(x) == size else rows.stretched(x, size), count, filler))

    return rule


_RULES: dict[str, Callable[[Operation, Rows], None]] = {
    **{f"tf.{name}": _elementwise for name in _ELEMENTWISE.split()},
    "tf.Shape": _shape,
    "tf.ExpandDims": _expand,
    "tf.Squeeze": _squeeze,
    "tf.Sum": _sum,
    "tf.GatherV2": _gather,
    "tf.ScatterNd": _scatter(0, 1, 2, 0.0),
    "tf.TensorScatterAdd": _scatter(1, 2, 2, -0.0),
    "tf.TensorScatterSub": _scatter(1, 2, 2, 0.0),
    "tf.UnsortedSegmentSum": _scatter(1, 0, 1, 0.0),
}
