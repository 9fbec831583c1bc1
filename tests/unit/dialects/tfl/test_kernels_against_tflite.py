"""The kernels give what TFLite's gave, on the calls that `scripts/compare_lite.py` recorded."""

import numpy as np
import pytest
from lite_cases import CASES, RECORDED
from lite_cases.layers import WITHIN_A_STEP

import tfx_opt
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.session import Session
from tfx_opt.kernels import KERNELS
from tfx_opt.kernels.state import RunState

TESTED_WITH_STATE = {"tfl.var_handle", "tfl.read_variable", "tfl.assign_variable"}


@pytest.fixture(scope="module")
def recorded():
    by_case = {}
    with np.load(RECORDED) as arrays:
        for key in arrays:
            case, _, name = key.partition("/")
            by_case.setdefault(case, {})[name] = arrays[key]
    return by_case


@pytest.mark.parametrize("name", CASES)
def test_calls_in_a_row_give_the_same_integers_and_nearly_the_same_floats(name, recorded):
    module, arrays, session = tfx_opt.parse(CASES[name]), recorded[name], Session(RunState())
    runner = Runner(module.body.ops[0], Program(module))
    for call in range(len(arrays["out0"])):
        given = {key: calls[call] for key, calls in arrays.items() if key.startswith("in")}
        for index, actual in enumerate(runner.run(given, session, max_steps=1).results):
            expected = arrays[f"out{index}"][call, ...]
            if expected.dtype.kind in "fc":
                np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5, strict=True)
            elif name in WITHIN_A_STEP:
                np.testing.assert_allclose(actual.astype(int), expected.astype(int), atol=1, strict=True)
            else:
                assert actual.tolist() == expected.tolist()


def test_every_kernel_has_a_case():
    text = "".join(CASES.values())
    untested = {name for name in KERNELS.names() if name.startswith("tfl.") and f'"{name}"' not in text}
    assert untested == TESTED_WITH_STATE
