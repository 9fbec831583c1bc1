"""Builds the `tf` ops that read and write the rows of a tensor, whatever is known of its shape."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.ir import (
    DYNAMIC,
    I1,
    I32,
    Builder,
    DenseElementsAttr,
    DenseStringsAttr,
    ElementsAttr,
    TensorType,
    Type,
    Value,
)
from tfx_opt.shapes.dims import dim, joined, part

SCALAR = TensorType((), I32)


def vector_type(length: int | None = None) -> TensorType:
    return TensorType((DYNAMIC if length is None else length,), I32)


def zeros_of(type: TensorType) -> ElementsAttr:
    if type.element is STRING:
        return DenseStringsAttr(type, (b"",) if type.size else ())
    return DenseElementsAttr.of(type, [0] if type.size else [])


def with_length(type: Type, length: int = DYNAMIC) -> TensorType:
    """The type of a tensor with rows like these."""
    return TensorType(joined((length,), part(type.shape, 1)), type.element)


class Rows:
    """The ops come in TensorFlow's order, and many have vague types: folding and shape inference tidy them."""

    def __init__(self, build: Builder) -> None:
        self.build = build

    def constant(self, value: ElementsAttr) -> Value:
        return self.build(
            "tf.Const" if value.type.element is STRING else "arith.constant", type=value.type, value=value
        )

    def number(self, number: int) -> Value:
        return self.constant(DenseElementsAttr.of(SCALAR, [number]))

    def vector(self, numbers: Sequence[int]) -> Value:
        return self.constant(DenseElementsAttr.of(vector_type(len(numbers)), numbers))

    def as_vector(self, scalar: Value, zero: Value | None = None) -> Value:
        return self.build("tf.ExpandDims", scalar, zero or self.number(0), type=vector_type(1))

    def shape(self, tensor: Value) -> Value:
        return self.build("tf.Shape", tensor, type=vector_type(tensor.type.rank))

    def length(self, tensor: Value) -> Value:
        return self.gather(self.shape(tensor), self.number(0), SCALAR)

    def row_shape(self, tensor: Value) -> Value:
        rank = tensor.type.rank
        type = vector_type(rank - 1 if rank else None)
        return self.build("tf.Slice", self.shape(tensor), self.vector([1]), self.vector([-1]), type=type)

    def gather(self, tensor: Value, indices: Value, type: Type) -> Value:
        return self.build("tf.Gather", tensor, indices, type=type, validate_indices=True)

    def concatenate(self, parts: Sequence[Value], type: Type, zero: Value | None = None) -> Value:
        return self.build("tf.Concat", zero or self.number(0), *parts, type=type)

    def as_row(self, item: Value, zero: Value | None = None) -> Value:
        type = TensorType(joined((1,), item.type.shape), item.type.element)
        return self.build("tf.ExpandDims", item, zero or self.number(0), type=type)

    def zeros(self, length: Value, row_shape: Value, type: TensorType) -> Value:
        """`length` is a vector of one."""
        shape = self.concatenate([length, row_shape], vector_type(type.rank))
        return self.build("tf.Fill", shape, self.constant(zeros_of(type.with_shape(()))), type=type)

    def slice(self, tensor: Value, start: Value, count: Value, row_rank: Value, type: Type) -> Value:
        """`count` rows from `start`, or all the rest for -1. `row_rank` is a vector of one."""
        origin = self.build("tf.Fill", row_rank, self.number(0), type=vector_type())
        zero = self.number(0)
        begin = self.concatenate([self.as_vector(start, zero), origin], vector_type(), zero)
        leading = self.as_vector(count, zero)
        whole = self.build("tf.Fill", row_rank, self.number(-1), type=vector_type())
        return self.build("tf.Slice", tensor, begin, self.concatenate([leading, whole], vector_type(), zero), type=type)

    def first_rows(self, tensor: Value, count: Value) -> Value:
        zero, one = self.number(0), self.vector([1])
        row_rank = self.build("tf.Sub", self.build("tf.Rank", tensor, type=SCALAR), one, type=one.type)
        return self.slice(tensor, zero, count, row_rank, with_length(tensor.type))

    def splice(self, tensor: Value, index: Value, item: Value) -> Value:
        """The rows before `index`, then the item, then those after it."""
        rank, zero = self.build("tf.Rank", item, type=SCALAR), self.number(0)
        following = self.build("tf.Add", index, self.number(1), type=SCALAR)
        row_rank, rest, vague = self.as_vector(rank, zero), self.number(-1), TensorType(None, item.type.element)
        before = self.slice(tensor, zero, index, row_rank, vague)
        after = self.slice(tensor, following, rest, row_rank, vague)
        row = self.build("tf.ExpandDims", item, zero, type=vague)
        return self.concatenate([before, row, after], tensor.type, zero)

    def update(self, tensor: Value, index: Value, item: Value) -> Value:
        """The same as one op, which does not check that the item fills its row."""
        rank, zero = self.build("tf.Rank", item, type=SCALAR), self.number(0)
        origin = self.build("tf.Fill", self.as_vector(rank, zero), self.number(0), type=vector_type())
        begin = self.concatenate([self.as_vector(index, zero), origin], vector_type(), zero)
        row = self.build("tf.ExpandDims", item, zero, type=TensorType(None, item.type.element))
        return self.build("tf.XlaDynamicUpdateSlice", tensor, row, begin)

    def extend_past(self, tensor: Value, index: Value) -> Value:
        """Add rows of zeros until there is one at `index`."""
        needed = self.build("tf.AddV2", index, self.number(1), type=SCALAR)
        count = self.build("tf.Maximum", self.build("tf.Sub", needed, self.length(tensor)), self.number(0))
        type = with_length(tensor.type)
        return self.concatenate([tensor, self.zeros(self.as_vector(count), self.row_shape(tensor), type)], type)

    def widen(self, tensor: Value, shape: Value, type: TensorType) -> Value:
        """Give each dimension of a ranked tensor that is still 0, but the first, its size in `shape`."""
        rank = type.rank or 0
        is_open = self.build(
            "tf.Equal", self.shape(tensor), self.vector([-1] + [0] * (rank - 1)), type=TensorType((rank,), I1)
        )
        nothing = self.vector([0] * rank)
        added = self.build("tf.SelectV2", is_open, shape, nothing, type=nothing.type)
        paddings = self.build("tf.Pack", nothing, added, type=TensorType((rank, 2), I32), axis=1)
        return self.build("tf.Pad", tensor, paddings, type=type)

    def scatter(self, tensor: Value, indices: Value, rows: Value) -> Value:
        """One gather from the old rows and the new, so that any type will do, and the last of equal indices wins."""
        one, length = self.number(1), self.length(tensor)
        end = self.build("tf.AddV2", length, self.length(indices))
        old = self.build("tf.Range", self.number(0), length, one, type=vector_type(dim(tensor.type.shape, 0)))
        new = self.build("tf.Range", length, end, one, type=vector_type())
        latest = self.build("tf.UnsortedSegmentMax", new, indices, length, type=old.type)
        both = self.concatenate([tensor, rows], with_length(tensor.type))
        return self.gather(both, self.build("tf.Maximum", old, latest), tensor.type)
