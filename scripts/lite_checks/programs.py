"""Seeded random TensorFlow programs, as Python text.

Each line is run as it is proposed, and dropped if TensorFlow refuses it, or if rounding could change its result much.
"""

from __future__ import annotations

import random
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from lite_checks.choices import Choices, Value
from lite_checks.judging import TOLERANCE, difference, record_calls
from lite_checks.steps import propose

CALLS = 3
BATCHES, LENGTHS = (2, 1, 3), (5, 8, 6)
"""The first two sizes of the inputs in each call, where they vary."""
MOST_ELEMENTS = 20_000
LARGEST = 1e4
ROUNDING = 1e-5
"""More than any op's own error, as a share of its largest result."""

Scope = dict[str, Any]


def normal(seed: int, shape: list[int]) -> tf.Tensor:
    return tf.constant(np.random.default_rng(seed).standard_normal(shape), tf.float32)


def integers(seed: int, shape: list[int], low: int, high: int, dtype: str = "int32") -> tf.Tensor:
    return tf.constant(np.random.default_rng(seed).integers(low, high, shape), dtype)


GLOBALS = {"tf": tf, "normal": normal, "integers": integers}


class Program:
    def __init__(self, seed: int) -> None:
        self._choices = Choices(seed)
        self._numbers = np.random.default_rng(seed)
        self._exact: list[Scope] = [dict(GLOBALS) for _ in range(CALLS)]
        self._rounded: list[Scope] = [dict(GLOBALS) for _ in range(CALLS)]
        """The same calls, with an error added to each float."""
        self._lines: list[str] = []
        self._inputs = self._add_inputs(self._choices)
        length = self._choices.randint(3, 14)
        for _ in range(20 * length):
            if len(self._lines) < length:
                self._try_line(propose(self._choices))
        results = [value.name for value in self._choices.values[len(self._inputs) :]]
        text = " ".join(line.partition(" = ")[2] for line in self._lines)
        self._outputs = [name for name in results if name not in text or self._choices.chance(0.05)]

    def __str__(self) -> str:
        header = [f"# {value}: {value.dtype}{list(value.shape)}" for value in self._inputs]
        body = [*header, *self._lines, f"return dict({', '.join(f'{name}={name}' for name in self._outputs)})"]
        return "\n    ".join([f"def program({', '.join(map(str, self._inputs))}):", *body])

    def save(self, folder: Path) -> None:
        scope = dict(GLOBALS)
        exec(str(self), scope)
        specs = [tf.TensorSpec(value.shape, value.dtype, value.name) for value in self._inputs]
        function = tf.function(scope["program"], autograph=False).get_concrete_function(*specs)
        tf.saved_model.save(tf.Module(), str(folder / "saved_model"), function)
        sides = [value.name for value in self._inputs], self._outputs
        calls = [[{name: call[name].numpy() for name in names} for names in sides] for call in self._exact]
        record_calls(folder, calls)

    def _add_inputs(self, choose: random.Random) -> list[Value]:
        rank = choose.choice((1, 2, 2, 3, 3, 4, 4, 4, 4, 5))
        axes = [[choose.choice((1, 2, 3, 4, 4, 5, 6, 8))] * CALLS for _ in range(rank)]
        axes[0] = BATCHES if choose.random() < 0.3 else [choose.randint(1, 4)] * CALLS
        if rank > 2 and choose.random() < 0.2:
            axes[1] = LENGTHS
        more = choose.choices(("float32", "float32", "int32"), k=choose.choice((0, 0, 1, 2)))
        for index, dtype in enumerate(["float32", *more]):
            spread = 2 if dtype == "float32" else 5
            arrays = [self._numbers.normal(0, spread, shape).astype(dtype) for shape in zip(*axes)]
            self._define(f"x{index}", list(map(tf.constant, arrays)), list(map(tf.constant, arrays)))
        return list(self._choices.values)

    def _try_line(self, expression: str) -> None:
        code = compile(expression, "<program>", "eval")
        try:
            exact = [eval(code, call) for call in self._exact]
            rounded = [eval(code, call) for call in self._rounded]
        except (tf.errors.OpError, ValueError, TypeError):
            return
        if len({result.shape.rank for result in exact}) == 1 and all(map(is_tame, exact, rounded)):
            name = f"v{len(self._lines):02}"
            self._lines.append(f"{name} = {expression}")
            self._define(name, exact, rounded)

    def _define(self, name: str, exact: list[tf.Tensor], rounded: list[tf.Tensor]) -> None:
        for call, result in zip(self._exact, exact):
            call[name] = result
        for call, result in zip(self._rounded, rounded):
            call[name] = self._with_error(result.numpy()) if result.dtype == tf.float32 else result
        shape = tuple(sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*[each.shape for each in exact]))
        self._choices.values.append(Value(name, shape, exact[0].dtype.name))

    def _with_error(self, array: np.ndarray) -> tf.Tensor:
        return tf.constant(array + self._numbers.normal(0, ROUNDING * np.abs(array).max(), array.shape), tf.float32)


def is_tame(exact: tf.Tensor, rounded: tf.Tensor) -> bool:
    array = np.asarray(exact)
    is_small = 0 < array.size <= MOST_ELEMENTS and array.ndim <= 6 and np.abs(array).max() < LARGEST
    return is_small and not difference(array, np.asarray(rounded), TOLERANCE / 2)
