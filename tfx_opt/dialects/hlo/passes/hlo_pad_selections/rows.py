"""Tensors of a fixed size, of which only the first rows count. The others may hold anything."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.rules.lowering.steps import require, scalar, shaped, static_shape, vector
from tfx_opt.ir import DYNAMIC, I1, I32, Builder, Operation, TensorType, Type, Value

COUNT = TensorType((), I32)


class Rows:
    """Builds in front of `op`. `counts` has the number of rows that count, for each value that is padded."""

    def __init__(self, op: Operation, counts: dict[Value, Value]) -> None:
        self.build = Builder.before(op)
        self.counts = counts

    def number(self, number: float, element: Type = I32) -> Value:
        return self.build("tf.Const", type=TensorType((), element), value=scalar(number, element))

    def numbers(self, numbers: Sequence[int], element: Type = I32) -> Value:
        return self.build("tf.Const", type=TensorType((len(numbers),), element), value=vector(numbers, element))

    def reshaped(self, x: Value, shape: Sequence[int]) -> Value:
        return self.build("tf.Reshape", x, self.numbers(shape), type=shaped(shape, x))

    def cast(self, x: Value, element: Type) -> Value:
        return self.build("tf.Cast", x, type=TensorType(x.type.shape, element), Truncate=False)

    def count(self, x: Value) -> Value:
        return self.counts[x] if x in self.counts else self.number(room(x))

    def mark(self, x: Value, size: int, count: Value) -> None:
        """Note that `x`, whose number of rows was unknown, now has `size`."""
        first, *rest = x.type.shape or (0,)
        require(first == DYNAMIC and DYNAMIC not in rest, "more than its number of rows is unknown")
        x.set_type(shaped([size, *rest], x))
        self.counts[x] = count

    def stretched(self, x: Value, size: int) -> Value:
        """With `size` rows. The last that counts is repeated, so a single row is broadcast."""
        last = self.build("tf.Sub", self.count(x), self.number(1))
        places = self.build("tf.Maximum", self.build("tf.Minimum", self._places(size), last), self.number(0))
        type = shaped([size, *static_shape(x)[1:]], x)
        return self.build("tf.GatherV2", x, places, self.number(0), type=type)

    def masked(self, x: Value, count: Value, filler: float = 0) -> Value:
        """With `filler` in the rows from `count` on."""
        size, *rest = static_shape(x)
        is_kept = self.build("tf.Less", self._places(size), count, type=TensorType((size,), I1))
        is_kept = self.reshaped(is_kept, [size, *[1] * len(rest)])
        return self.build("tf.SelectV2", is_kept, x, self.number(filler, x.type.element), type=x.type)

    def _places(self, size: int) -> Value:
        return self.build("tf.Range", *map(self.number, (0, size, 1)), type=TensorType((size,), I32))


def room(x: Value) -> int:
    """How many rows it has, with the spare ones."""
    shape = static_shape(x)
    require(shape and shape[0], "it has no rows")
    return shape[0]
