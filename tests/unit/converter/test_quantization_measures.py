"""The error of an output, and the search for the layers to keep."""

import math
import random

import numpy as np
import pytest

from tfx_opt.converter.quantization.output_errors import Reference
from tfx_opt.converter.quantization.search import keep_fewest

PORT = "signature", "y"


def error(expected, actual, kept=None):
    reference = Reference()
    for index, array in enumerate(expected):
        reference.add({PORT: np.asarray(array)}, keep=kept is None or index < kept)
    return reference.errors({PORT: np.asarray(array)} for array in actual)[PORT]


def test_one_answer_for_all_inputs_scores_1():
    expected = np.random.default_rng(0).normal(100, 3, size=(20, 5))
    assert error(expected, [expected.mean(0)] * 20) == pytest.approx(1)


def test_the_spread_is_that_of_all_the_samples():
    assert error([[0.0], [0.0], [4.0], [4.0]], [[1.0], [1.0]], kept=2) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("expected", "actual", "result"),
    [
        ([[4.0], [4.0]], [[5.0], [5.0]], 0.25),
        ([[0.0]], [[0.5]], 0.5),
        ([[-math.inf, math.nan, 2.0]], [[-math.inf, math.nan, 2.0]], 0),
        ([[1.0]], [[math.nan]], math.inf),
        ([[1.0]], [[1.0, 1.0]], math.inf),
        ([[True], [False]], [[True], [True]], math.sqrt(2)),
        ([np.uint8([0]), np.uint8([200])], [np.uint8([200]), np.uint8([0])], 2),
    ],
)
def test_unusual_outputs(expected, actual, result):
    assert error(expected, actual) == pytest.approx(result)


@pytest.mark.parametrize("seed", range(30))
def test_the_search_keeps_just_enough_in_few_trials(seed):
    numbers = random.Random(seed)
    costs = sorted((numbers.expovariate(1) for _ in range(100)), reverse=True)
    limit, trials = numbers.uniform(0, sum(costs)), []

    def attempt(kept):
        trials.append(list(kept))
        return trials[-1]

    def is_good(kept):
        return sum(cost for layer, cost in enumerate(costs) if layer not in kept) <= limit

    found = keep_fewest(attempt([]), attempt, is_good, lambda kept: range(100))
    assert is_good(found) and not is_good(found[:-1]) and len(trials) <= 15


def test_the_search_ends_when_no_layer_is_left():
    assert keep_fewest([], list, lambda kept: False, lambda kept: "abc") == ["a", "b", "c"]
