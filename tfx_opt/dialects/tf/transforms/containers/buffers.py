"""Builds the ops on a buffer: a tensor of static shape whose rows are the elements of a container.

A position or a size is a vector of one integer, which is what `tf.Slice` takes.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import ResourceType
from tfx_opt.dialects.tf.ops.variables import ASSIGN, build_read, value_type_of
from tfx_opt.ir import (
    DYNAMIC,
    I1,
    I32,
    I64,
    Builder,
    ComplexType,
    DenseElementsAttr,
    FloatType,
    IntegerType,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.types import shapes_are_compatible

SIZE_TYPE = TensorType((1,), I32)
_MOST_UNROLLED = 64
"""TensorFlow scatters into an array with a dozen ops for each row. Past this many rows, we use one op."""


def buffer_type(op: Operation, capacity: Value, element: Type) -> TensorType:
    """The type that holds the container that `op` makes."""
    counts = constant_ints(capacity)
    if counts is None or len(counts) != 1 or counts[0] < 0:
        raise op.error("unknown max element count").hint("the size must be a constant; tf-shape-inference may fold it")
    assert element.shape is not None
    return TensorType((counts[0], *element.shape), require_numbers(op, element.element))


def require_numbers(op: Operation, element: Type) -> Type:
    if not isinstance(element, IntegerType | FloatType | ComplexType):
        raise op.error(f"holds {element}, but only numbers and booleans can be kept in a buffer")
    return element


def shape_of(buffer: Value) -> tuple[int, ...]:
    assert buffer.type.shape is not None
    return tuple(buffer.type.shape)


class Buffers:
    """Builds in front of `op`, and blames it for what cannot be built."""

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.build = Builder.before(op)

    def constant(self, value: int | Sequence[int], element: Type = I32) -> Value:
        return build_constant(self.build, value, element)

    def zeros(self, type: Type) -> Value:
        assert type.shape is not None
        zero = self.constant(0)
        if type.element is not I32:
            zero = self.build("tf.Cast", zero, type=TensorType((), type.element))
        return self.build("tf.BroadcastTo", zero, self.constant(type.shape), type=type)

    def reshape(self, value: Value, shape: Sequence[int]) -> Value:
        return self.build("tf.Reshape", value, self.constant(shape), type=TensorType(tuple(shape), value.type.element))

    def position(self, index: Value) -> Value:
        return self.reshape(index, [1])

    def next(self, position: Value) -> Value:
        return self.build("tf.AddV2", position, self.constant([1]))

    def previous(self, position: Value) -> Value:
        return self.build("tf.Sub", position, self.constant([1]))

    def add(self, left: Value, right: Value) -> Value:
        return self.build("tf.LogicalOr" if left.type.element is I1 else "tf.AddV2", left, right)

    # One element

    def row(self, buffer: Value, position: Value) -> Value:
        """An element that still has its leading dimension of 1."""
        shape = self._row_shape(buffer)
        size = self.constant(shape)
        type = TensorType(shape, buffer.type.element)
        return self.build("tf.Slice", buffer, self._corner(buffer, position), size, type=type)

    def get(self, buffer: Value, position: Value) -> Value:
        return self.reshape(self.row(buffer, position), shape_of(buffer)[1:])

    def as_row(self, buffer: Value, element: Value) -> Value:
        self.require_fit(element, shape_of(buffer)[1:], buffer.type)
        return self.reshape(element, self._row_shape(buffer))

    def set_row(self, buffer: Value, position: Value, row: Value) -> Value:
        return self.build("tf.XlaDynamicUpdateSlice", buffer, row, self._corner(buffer, position))

    def set(self, buffer: Value, position: Value, element: Value) -> Value:
        return self.set_row(buffer, position, self.as_row(buffer, element))

    def require_fit(self, value: Value, shape: tuple[int, ...], buffer: Type) -> None:
        if value.type.element is not buffer.element or not shapes_are_compatible(value.type.shape, shape):
            raise self.op.error(f"writes a '{value.type}', which does not fit the buffer '{buffer}'")

    def _row_shape(self, buffer: Value) -> tuple[int, ...]:
        capacity, *element = shape_of(buffer)
        if not capacity:
            raise self.op.error("accesses an element of a container that has room for none")
        return (1, *element)

    def _corner(self, buffer: Value, position: Value) -> Value:
        rank = len(shape_of(buffer))
        if rank == 1:
            return position
        rest, axis = self.constant([0] * (rank - 1)), self.constant(0)
        return self.build("tf.ConcatV2", position, rest, axis, type=TensorType((rank,), I32))

    # Several elements

    def rows(self, buffer: Value, start: int, count: int) -> Value:
        element = shape_of(buffer)[1:]
        begin, size = self.constant([start] + [0] * len(element)), self.constant([count, *element])
        return self.build("tf.Slice", buffer, begin, size, type=TensorType((count, *element), buffer.type.element))

    def first_rows(self, buffer: Value, size: Value) -> Value:
        element = shape_of(buffer)[1:]
        if element:
            parts = size, self.constant(element), self.constant(0)
            size = self.build("tf.ConcatV2", *parts, type=TensorType((1 + len(element),), I32))
        begin = self.constant([0] * (1 + len(element)))
        return self.build("tf.Slice", buffer, begin, size, type=TensorType((DYNAMIC, *element), buffer.type.element))

    def gather(self, buffer: Value, indices: Value) -> Value:
        capacity, *element = shape_of(buffer)
        run = _run_of(indices)
        if run is not None and run.stop <= capacity:
            return self.rows(buffer, run.start, len(run))
        type = TensorType((count_of(indices), *element), buffer.type.element)
        return self.build("tf.GatherV2", buffer, indices, self.constant(0), type=type)

    def concatenate(self, buffer: Value) -> list[Value]:
        """The elements joined along their first dimension, and the length of each."""
        if len(shape_of(buffer)) < 2:
            raise self.op.error("cannot concatenate scalars")
        count, length, *rest = shape_of(buffer)
        joined = self.reshape(buffer, [count * length, *rest])
        lengths = DenseElementsAttr.of(TensorType((count,), I64), [length] if count else [])
        return [joined, build_constant(self.build, lengths)]

    def scatter(self, buffer: Value, indices: Value, rows: Value, name: str = "tf.TensorScatterUpdate") -> Value:
        self.require_fit(rows, (count_of(indices), *shape_of(buffer)[1:]), buffer.type)
        column = self.reshape(indices, [count_of(indices), 1])
        return self.build(name, buffer, column, rows, bad_indices_policy="")

    def scatter_add(self, buffer: Value, indices: Value, rows: Value) -> Value:
        count, (capacity, *element) = count_of(indices), shape_of(buffer)
        is_whole = count == capacity and _run_of(indices) == range(capacity)
        if not is_whole and not 0 <= count <= _MOST_UNROLLED:
            # Booleans have no gradient, so nothing was there before.
            name = "tf.TensorScatterUpdate" if buffer.type.element is I1 else "tf.TensorScatterAdd"
            return self.scatter(buffer, indices, rows, name)
        self.require_fit(rows, (count, *element), buffer.type)
        if not rows.type.has_static_shape:
            rows = self.reshape(rows, [count, *element])
        if is_whole:
            return self.add(buffer, rows)
        size = self.constant([1, *element])
        for number in range(count):
            position = self.rows(indices, number, 1)
            earlier = self.row(buffer, position)
            row = self.build("tf.Slice", rows, self.constant([number] + [0] * len(element)), size, type=earlier.type)
            buffer = self.set_row(buffer, position, self.add(earlier, row))
        return buffer

    # Variables

    def variable(self, type: Type) -> Value:
        assert isinstance(type, TensorType)
        return self.build("tf.MlirLocalVarOp", type=TensorType((), ResourceType((type,))))

    def read(self, variable: Value) -> Value:
        return build_read(self.build, variable, held_type(variable))

    def assign(self, variable: Value, value: Value) -> None:
        self.build.op(ASSIGN, [variable, value])


def held_type(variable: Value) -> TensorType:
    type = value_type_of(variable)
    assert type is not None
    return type


def count_of(indices: Value) -> int:
    shape = indices.type.shape
    return shape[0] if shape is not None and len(shape) == 1 else DYNAMIC


def _run_of(indices: Value) -> range | None:
    """The indices, if they are constant and consecutive."""
    values = constant_ints(indices)
    if not values or values[0] < 0:
        return None
    run = range(values[0], values[0] + len(values))
    return run if values == list(run) else None
