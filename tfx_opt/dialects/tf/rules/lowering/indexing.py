"""Ops that place or pick elements by index."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    is_number,
    is_number_or_bool,
    known_ints,
    lowers,
    ranked_shape,
    require,
    scalar,
    shape_of,
    shaped,
    size_of,
    static_shape,
    vector,
)
from tfx_opt.ir import DYNAMIC, F32, I1, I32, I64, IntegerType, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.rule_set import RuleSet

INDEXING = RuleSet()


def _policy(op: Operation) -> dict[str, str]:
    return {"bad_indices_policy": op.get_str("bad_indices_policy") or ""}


@lowers(INDEXING, "tf.ScatterNd")
def scatter_into_zeros(op: Operation, steps: Steps) -> Term:
    indices, updates, shape = op.operands
    require(is_number(updates), "it scatters no numbers")
    zeros = tf.Fill(shape, scalar(0, updates.type.element)).typed(op.result.type)
    return tf.TensorScatterAdd(zeros, indices, updates, **_policy(op))


def _overwrite(op: Operation, steps: Steps, x: Value, indices: Value, updates: Value) -> Value:
    """x * (1 - mask) + scattered updates. This is right if no index repeats, and what is overwritten is finite."""
    ones, zeros = steps(tf.OnesLike(updates)), tf.ZerosLike(x)
    mask = tf.TensorScatterAdd(zeros, indices, ones, **_policy(op))
    return steps(tf.AddV2(tf.Mul(tf.Sub(1, mask), x), tf.TensorScatterAdd(zeros, indices, updates, **_policy(op))))


@lowers(INDEXING, "tf.TensorScatterUpdate")
def scatter_by_adding(op: Operation, steps: Steps) -> Term:
    x, indices, updates = op.operands
    element = x.type.element
    require(is_number_or_bool(x), "it scatters no numbers")
    numeric = I32 if element is I1 else element
    updated = _overwrite(op, steps, steps(cast(x, numeric)), indices, steps(cast(updates, numeric)))
    if not (isinstance(element, IntegerType) and are_distinct(indices)):
        change = "this TensorScatterUpdate becomes a sum, wrong if an index repeats or it overwrites a NaN or infinity"
        require(take_hazard(op, change), "it is a hazard")
    return cast(updated, element)


def are_distinct(indices: Value) -> bool:
    shape, numbers = indices.type.shape, constant_ints(indices)
    if shape is None or len(shape) < 2:
        return False
    count, depth = size_of(shape[:-1]), shape[-1]
    if numbers is None or depth < 1:
        return count in (0, 1)
    return len({tuple(numbers[start : start + depth]) for start in range(0, len(numbers), depth)}) == count


@lowers(INDEXING, "tf.InvertPermutation")
def invert_permutation(op: Operation, steps: Steps) -> Term:
    x = op.operands[0]
    require(len(static_shape(x)) == 1, "it has no vector")
    size, element = static_shape(x)[0], x.type.element
    indices = steps(tf.Reshape(x, vector([size, 1], I32)))
    positions = steps(tf.Range(*[scalar(bound, element) for bound in (0, size, 1)]).typed(x.type))
    return _overwrite(op, steps, x, indices, positions)


@lowers(INDEXING, "tf.DynamicStitch", "tf.ParallelDynamicStitch")
def stitch_by_constants(op: Operation, steps: Steps) -> Term:
    """Take the data apart, and pack its items in the order of their indices. Of two with one index, the last wins."""
    count = len(op.operands) // 2
    item_shape = static_shape(op.result)[1:]
    require(0 not in item_shape, "its items are empty")
    items: dict[int, Value] = {}
    for indices, data in zip(op.operands[:count], op.operands[count:]):
        if positions := known_ints(indices):
            stack = tf.Reshape(data, vector([-1, *item_shape])).typed(shaped([len(positions), *item_shape], data))
            unpacked = tf.Unpack(stack, axis=0).typed(*[shaped(item_shape, data)] * len(positions))
            items.update(zip(positions, steps.results(unpacked)))
    require(items and sorted(items) == list(range(len(items))), "an index is missing")
    if len(items) == 1 and take_hazard(op, "this stitch becomes a ConcatV2 of one tensor, which TensorFlow cannot run"):
        axis = tf.Const(value=scalar(0, I64))
        return tf.ConcatV2(tf.ExpandDims(items[0], axis), axis)
    return tf.Pack(*[items[position] for position in range(len(items))], axis=0)


@lowers(INDEXING, "tf.ResizeNearestNeighbor")
def resize_by_gathering(op: Operation, steps: Steps) -> Term:
    """Each image becomes one row of pixels, from which the nearest are picked."""
    require(not op.get_flag("align_corners") and not op.get_flag("half_pixel_centers"), "its pixels are shifted")
    images, size = op.operands
    shape, new_shape = ranked_shape(images), constant_ints(size) or [DYNAMIC, DYNAMIC]
    require(len(shape) == 4 and len(new_shape) == 2, "its operands do not fit")
    require(all(length > 0 for length in constant_ints(size) or ()), "the new size is empty")
    index = TensorType((), I32)

    sizes = cast(steps(shape_of(images, I64)), I32)
    batch, height, width, channels = steps.results(tf.Unpack(sizes, axis=0).typed(*[index] * 4))
    if DYNAMIC not in shape[1:3]:
        height, width = [steps(tf.Const(value=scalar(length, I32))) for length in shape[1:3]]
    area = steps(tf.Mul(height, width))
    new_height, new_width = steps.results(tf.Unpack(size, axis=0).typed(index, index))
    new_area = steps(tf.Mul(new_height, new_width))
    result_shape = steps(tf.Pack(batch, new_height, new_width, channels, axis=0))

    rows = _nearest(steps, height, new_height, new_shape[0])
    rows = steps(tf.Reshape(rows, tf.Pack(new_height, 1, axis=0)).typed(shaped([new_shape[0], 1], rows)))
    row_starts = steps(tf.Mul(rows, width))
    columns = _nearest(steps, width, new_width, new_shape[1])
    columns = steps(tf.Reshape(columns, tf.Pack(1, new_width, axis=0)).typed(shaped([1, new_shape[1]], columns)))
    picks = tf.Reshape(tf.AddV2(row_starts, columns), tf.Reshape(new_area, vector([1])))
    picks = picks.typed(TensorType((size_of(new_shape),), I32))

    pixels = tf.Reshape(images, tf.Pack(batch, area, channels, axis=0))
    pixels = pixels.typed(shaped([shape[0], size_of(shape[1:3]), shape[3]], images))
    indices = steps(picks)
    return tf.Reshape(tf.GatherV2(pixels, indices, scalar(1, I32), batch_dims=0), result_shape)


def _nearest(steps: Steps, old: Value, new: Value, known: int) -> Value:
    """The source of each pixel along one axis. The kernel, too, works it out in `f32`."""
    old_length, new_length = steps(cast(old, F32)), steps(cast(new, F32))
    scale = steps(tf.Div(old_length, new_length))
    positions = tf.Range(0, new_length, 1).typed(TensorType((known,), F32))
    return steps(cast(steps(tf.Mul(positions, scale)), I32))
