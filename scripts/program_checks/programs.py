"""Seeded random TensorFlow programs, as Python text.

Each line is run as it is proposed, and dropped if TensorFlow refuses it, or if rounding could change its result much.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from lite_checks.judging import TOLERANCE, Tensors, difference

from program_checks.choices import Choices, Value
from program_checks.steps import propose

CALLS = 3
BATCHES, LENGTHS = [(2, 1, 3), (2, 3, 2), (3, 1, 3), (2, 0, 2), (3, 3, 0)], (5, 8, 5)
"""The first two sizes of the inputs in each call, where they vary."""
MOST_ELEMENTS = 20_000
LARGEST = 1e4
ROUNDING = 1e-5
"""More than any op's own error, as a share of its largest result."""
REFUSALS = tf.errors.OpError, ValueError, TypeError, IndexError, ZeroDivisionError

Scope = dict[str, Any]


def normal(seed: int, shape: list[int]) -> tf.Tensor:
    return tf.constant(np.random.default_rng(seed).standard_normal(shape), tf.float32)


def integers(seed: int, shape: list[int], low: int, high: int, dtype: str = "int32") -> tf.Tensor:
    return tf.constant(np.random.default_rng(seed).integers(low, high, shape), dtype)


def with_some(odd: list[float], share: float, seed: int, shape: list[int]) -> tf.Tensor:
    numbers = np.random.default_rng(seed)
    mixed = np.where(numbers.random(shape) < share, numbers.choice(odd, shape), numbers.normal(0, 2, shape))
    return tf.constant(mixed, tf.float32)


GLOBALS = {"tf": tf, "normal": normal, "integers": integers, "with_some": with_some, "nan": np.nan, "inf": np.inf}


class Line(NamedTuple):
    name: str
    expression: str
    code: CodeType

    @property
    def operands(self) -> set[str]:
        """Inputs, variables and earlier lines."""
        return set(re.findall(r"\b[xsv]\d+\b", self.expression))

    @property
    def written(self) -> list[str]:
        """The variables that it may change."""
        return re.findall(r"\b(s\d)\.(?:assign|scatter)", self.expression)


class Program:
    """A function of `inputs`, which is called `CALLS` times in turn. `calls` has TensorFlow's results."""

    def __init__(self, seed: int) -> None:
        self._choices = choose = Choices(seed)
        self._numbers = np.random.default_rng(seed)
        self._exact: list[Scope] = [dict(GLOBALS) for _ in range(CALLS)]
        self._rounded: list[Scope] = [dict(GLOBALS) for _ in range(CALLS)]
        """The same calls, with an error added to each float."""
        self.lines: list[Line] = []
        self.inputs = self._add_inputs(choose)
        self._initializers = self._add_variables(choose) if choose.chance(0.2) else {}
        choose.odd_share = choose.one(0, 0, 0, 0, 0.25)
        length = choose.randint(3, 14)
        for _ in range(20 * length):
            if len(self.lines) < length:
                self._try_line()
        while self._initializers and not self._carry_state():
            self.lines.pop()
        used = {name for line in self.lines for name in line.operands}
        self.outputs = [line.name for line in self.lines if line.name not in used or choose.chance(0.05)]
        self.calls: list[tuple[Tensors, Tensors]] = [
            (_arrays(call, [value.name for value in self.inputs]), _arrays(call, self.outputs)) for call in self._exact
        ]

    def __str__(self) -> str:
        header = [f"# {value}: {value.dtype}{list(value.shape)}" for value in self.inputs]
        lines = [f"{line.name} = {line.expression}" for line in self.lines]
        body = [*header, *lines, f"return dict({', '.join(f'{name}={name}' for name in self.outputs)})"]
        return "\n    ".join([f"def program({', '.join(map(str, self.inputs))}):", *body])

    @cached_property
    def features(self) -> list[str]:
        text, constants = str(self), set()
        for line in self.lines:
            if line.operands <= constants:
                constants.add(line.name)
        arrays = [np.asarray(call[line.name]) for call in self._exact for line in self.lines]
        found = {
            "ops on constants alone": any(line.operands and line.name in constants for line in self.lines),
            "NaNs": any(np.isnan(array).any() for array in arrays),
            "infinities": any(np.isinf(array).any() for array in arrays),
            "empty tensors": any(not array.size for array in arrays),
            "dynamic shapes": any(None in value.shape for value in self._choices.values),
            "control flow": re.search(r"tf\.(cond|while_loop|scan|map_fn|switch_case)", text),
            "state": any(line.written for line in self.lines),
        }
        return [name for name, is_found in found.items() if is_found]

    def new_variables(self) -> dict[str, tf.Variable]:
        return {name: tf.Variable(value, name=name) for name, value in self._initializers.items()}

    def function(self, variables: dict[str, tf.Variable]) -> Callable[..., dict[str, tf.Tensor]]:
        scope = GLOBALS | variables
        exec(str(self), scope)
        return scope["program"]

    def replay(self) -> Iterator[Scope]:
        """A scope for each call in turn, in which the caller runs the lines."""
        variables = self.new_variables()
        for call in self._exact:
            yield GLOBALS | variables | {value.name: call[value.name] for value in self.inputs}

    def _add_inputs(self, choose: Choices) -> list[Value]:
        rank = choose.choice((1, 2, 2, 3, 3, 4, 4, 4, 4, 5))
        axes = [[choose.choice((1, 2, 3, 4, 4, 5, 6, 8))] * CALLS for _ in range(rank)]
        axes[0] = choose.choice(BATCHES) if choose.chance(0.3) else [choose.randint(1, 4)] * CALLS
        if rank > 2 and choose.chance(0.15):
            axes[1] = LENGTHS
        if choose.chance(0.04):
            axes[choose.randrange(rank)] = [0] * CALLS
        odd = choose.one([], [], [], [], [np.nan], [np.inf, -np.inf], [np.nan, np.inf, -np.inf])
        more = choose.choices(("float32", "float32", "int32"), k=choose.choice((0, 0, 1, 2)))
        for index, dtype in enumerate(["float32", *more]):
            spread = 2 if dtype == "float32" else 5
            tensors = [tf.constant(self._numbers.normal(0, spread, shape).astype(dtype)) for shape in zip(*axes)]
            if odd and dtype == "float32":  # In the last call, so that the others are judged in full.
                tensors[-1] = with_some(odd, choose.one(0.03, 0.3), choose.randrange(1000), tensors[-1].shape)
            self._define(f"x{index}", tensors, tensors)
        return list(choose.values)

    def _add_variables(self, choose: Choices) -> dict[str, tf.Tensor]:
        sizes, initializers = self.inputs[0].sizes, {}
        for index in range(choose.randint(1, 2)):
            shape, dtype = choose.choice([[], sizes[-1:], sizes]), choose.word("float32 float32 float32 int32")
            choose.variables.append(Value(f"s{index}", tuple(shape), dtype))
            initializers[f"s{index}"] = eval(choose.constant(shape, dtype), GLOBALS)
        variables = {name: tf.Variable(value) for name, value in initializers.items()}
        for call in (*self._exact, *self._rounded):
            call.update(variables)
        return initializers

    def _try_line(self) -> None:
        try:
            expression = propose(self._choices)
            line = Line(f"v{len(self.lines):02}", expression, compile(expression, "<program>", "eval"))
            exact, rounded = zip(*[self._run(line, *scopes) for scopes in zip(self._exact, self._rounded)])
        except REFUSALS:
            return
        is_all_empty = not any(result.shape.num_elements() for result in exact)
        if len({result.shape.rank for result in exact}) == 1 and (not is_all_empty or self._choices.chance(0.3)):
            self.lines.append(line)
            self._define(line.name, exact, rounded)

    def _run(self, line: Line, exact: Scope, rounded: Scope) -> tuple[tf.Tensor, tf.Tensor]:
        """Raises `ValueError` if the result is large, or depends on rounding."""
        if exact.get("s0") is rounded.get("s0"):  # Until `_carry_state`, each line finds the first values.
            self._reset_variables(line, exact)
        result = eval(line.code, exact)
        array = np.asarray(result)
        if "map_fn" in line.expression and not len(array):
            raise ValueError("only a graph gives it the shape of its rows")
        if array.size > MOST_ELEMENTS or array.ndim > 6 or _largest(array) >= LARGEST:
            raise ValueError("too large")
        if exact.get("s0") is rounded.get("s0"):
            self._reset_variables(line, exact)
        other = np.asarray(eval(line.code, rounded))
        if difference(array, other, TOLERANCE / 2):
            raise ValueError("too sensitive")
        if other.dtype == np.float32:  # A zero gets an error too, since its sign may change.
            other = other + self._numbers.normal(0, ROUNDING * _largest(other) + 1e-30, other.shape)
        return result, tf.constant(other, result.dtype)

    def _reset_variables(self, line: Line, scope: Scope) -> None:
        for name in line.operands & self._initializers.keys():
            scope[name].assign(self._initializers[name])

    def _carry_state(self) -> bool:
        """Run the calls again, each on what the last has left in the variables. False if a line no longer holds."""
        self._exact, self._rounded = list(self.replay()), list(self.replay())
        try:
            for exact, rounded in zip(self._exact, self._rounded):
                for line in self.lines:
                    exact[line.name], rounded[line.name] = self._run(line, exact, rounded)
        except REFUSALS:
            return False
        return True

    def _define(self, name: str, exact: list[tf.Tensor], rounded: list[tf.Tensor]) -> None:
        for call, result in zip([*self._exact, *self._rounded], [*exact, *rounded]):
            call[name] = result
        shape = tuple(sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*[each.shape for each in exact]))
        self._choices.values.append(Value(name, shape, exact[0].dtype.name))


def _largest(array: np.ndarray) -> float:
    return np.abs(array[np.isfinite(array)].astype(float)).max(initial=0)


def _arrays(call: Scope, names: list[str]) -> Tensors:
    return {name: np.asarray(call[name]) for name in names}
