"""The random choices from which the lines of a program are made."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple

FLOAT, INTEGER, BOOL = ("float32",), ("int32", "int64"), ("bool",)
NUMBER, ANY = FLOAT + INTEGER, FLOAT + INTEGER + BOOL


class Value(NamedTuple):
    name: str
    shape: tuple[int | None, ...]
    dtype: str

    def __str__(self) -> str:
        return self.name

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def sizes(self) -> list[int]:
        """With 1 for a size that varies."""
        return [1 if size is None else size for size in self.shape]


class Choices(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.values: list[Value] = []
        self.variables: list[Value] = []
        self.odd_share = 0.0
        """Of the float constants, how many hold NaNs, infinities or zeros."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def one(self, *options: object) -> object:
        return self.choice(options)

    def word(self, words: str) -> str:
        return self.choice(words.split())

    def axis(self, x: Value) -> int:
        return self.choice([-1, self.randrange(-x.rank, x.rank)])

    def axes(self, x: Value) -> list[int]:
        return [axis - self.choice([0, x.rank]) for axis in self.sample(range(x.rank), self.randint(1, x.rank))]

    def constant(self, shape: Sequence[int], dtype: str = "float32") -> str:
        if dtype in FLOAT and self.chance(self.odd_share):
            odd = self.one("nan", "inf", "-inf", "0", "inf, -inf", "nan, inf, -inf, 0")
            return f"with_some([{odd}], {self.one(0.3, 0.3, 1)}, {self.randrange(1000)}, {list(shape)})"
        if self.chance(0.15):
            fill = self.one(0, 1, 1, -1, 2, 6, *([0.5, 1 / 6] if dtype in FLOAT else []))
            return f"tf.constant({fill}, tf.{dtype}, {list(shape)})"
        if dtype in FLOAT:
            return f"normal({self.randrange(1000)}, {list(shape)})"
        return self.integers(shape, self.choice([-5, 1]), 6, dtype)

    def integers(self, shape: Sequence[int], low: int, high: int, dtype: str = "int32") -> str:
        return f"integers({self.randrange(1000)}, {list(shape)}, {low}, {high}, '{dtype}')"

    def broadcasting(self, x: Value) -> str:
        """A constant that broadcasts with `x`: mostly as a bias or a scale would, or nearly so."""
        last, some = x.sizes[-1:], [self.choice([1, size]) for size in x.sizes]
        wider = [self.choice([1, 3]) if size == 1 else self.choice([1, size or 1]) for size in x.shape]
        shapes = [], [], [1], last, last, last, [*[1] * (x.rank - 1), *last], [*[1] * x.rank, *last], x.sizes
        return self.constant(self.choice([*shapes, some, some[1:], wider, [2, *some], [*x.sizes[-2:-1], 1]]), x.dtype)

    def like(self, x: Value) -> Value:
        return self.choice([value for value in self.values if (value.shape, value.dtype) == (x.shape, x.dtype)])

    def partner(self, x: Value) -> str:
        others = [value for value in self.values if value.dtype == x.dtype]
        return str(self.one(self.like(x), self.choice(others), self.broadcasting(x)))

    def either_order(self, first: object, second: object) -> str:
        return f"{first}, {second}" if self.chance(0.7) else f"{second}, {first}"
