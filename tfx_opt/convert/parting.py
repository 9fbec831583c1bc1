"""Finds the node at which two versions of a function part."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from tfx_opt.analysis.nodes import as_node, data_inputs, line_of, payload
from tfx_opt.interpreter.behaviour import Settings
from tfx_opt.interpreter.comparison import difference
from tfx_opt.interpreter.conversion import Given
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.runner import Runner
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.locations import own_node_names
from tfx_opt.numerics.arrays import Array

Name = tuple[str, int]


def parting_node(
    before: Runner, after: Runner, inputs: Mapping[str, Given], settings: Settings
) -> tuple[Operation, str] | None:
    """The first node of `after` that differs from its namesake in a way that lasts, and a sentence on it.

    A right rewrite may change a node too, such as by scaling its weights; but then a later one agrees again.
    """
    expected: dict[Name, list[Array]] = {}
    for value, array in _trace(before, inputs, settings).items():
        for name in _names(value)[-1:]:
            expected.setdefault(name, []).append(array)
    actual = _trace(after, inputs, settings)
    differences: dict[Value, str | None] = {}
    for value, array in actual.items():
        namesakes = [each for name in _names(value) for each in expected.get(name, ())]
        if hows := [difference(each, array, settings.tolerance) for each in namesakes]:
            differences[value] = hows[-1] if all(hows) else None
    lasting: dict[Value, None] = {}
    for value in reversed(actual):
        users = [result for user in value.users for result in as_node(user).results if result in actual]
        if differences.get(value, "unknown") and (not users or any(user in lasting for user in users)):
            lasting[value] = None
    suspects = [value for value in reversed(lasting) if value in differences]
    computed = [value for value in suspects if value.op and data_inputs(value.op)]
    if not suspects:
        return None
    value = (computed or suspects)[0]
    assert value.op is not None
    op = payload(value.op)
    return op, f"the first node that differs is '{_names(value)[-1][0]}' ({op.name}), which {differences[value]}"


def _trace(runner: Runner, inputs: Mapping[str, Given], settings: Settings) -> dict[Value, Array]:
    """The first array of each node's result, in the order in which they were computed."""
    arrays: dict[Value, Array] = {}

    def observe(value: Value, array: object) -> None:
        if value.op is not None and isinstance(array, np.ndarray):
            arrays.setdefault(value, array)

    with suppress(RunError):
        runner.run(inputs, settings.new_session(), settings.max_steps, observe=observe)
    return arrays


def _names(value: Value) -> list[Name]:
    assert value.op is not None
    op = payload(value.op)
    names = own_node_names(op.location) or ([f"line {line}"] if (line := line_of(op)) else [])
    return [(name, value.index) for name in names]
