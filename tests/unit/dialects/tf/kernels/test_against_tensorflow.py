"""The kernels on the seeded cases: against TensorFlow's recorded results, on splats, and on wrong operands."""

import copy
import random

import numpy as np
import pytest
from kernel_cases import cases_by_op, recording
from kernel_cases.case import BF16, BOOL, C64, F32, I32, STRING, Case, Inputs, Var, flatten, run_case, tolerance

from tfx_opt.kernels import KernelError
from tfx_opt.numerics.dtypes import dtype_of

RECORDED = {op: rows for op, rows in recording.load().items() if rows}

pytestmark = pytest.mark.filterwarnings("error")


def run(case, dtypes, finish=flatten, **options):
    def result_types_of(part):
        if part is case:
            return recording.result_types(dtypes)
        if "TensorList" in part.op:
            return recording.result_types(["variant"])
        if "HashTable" in part.op:
            return recording.result_types(["resource"])
        return recording.result_types(["complex64" if "FFT" in part.op else part.operands[0].dtype.name])

    return finish(run_case(case, result_types_of, **options))


def outcome(case, dtypes, **options):
    try:
        return run(case, dtypes, **options)
    except KernelError:
        return None


@pytest.mark.parametrize("op", RECORDED)
def test_agrees_with_tensorflow(op):
    for number, dtypes, summaries in RECORDED[op]:
        case = cases_by_op()[op][number]
        if summaries is None:
            assert outcome(case, dtypes) is None, case
            continue
        for array, summary in zip(run(case, dtypes), summaries, strict=True):
            assert recording.matches(array, summary), (case, array)


def as_splat(array):
    """Integers stay, since they may be shapes or indices."""
    if not array.size or array.dtype.kind == "i":
        return array
    return np.broadcast_to(array.reshape(-1)[:1].reshape(()), array.shape)


def test_a_splat_gives_what_its_expansion_gives():
    for op, rows in RECORDED.items():
        for number, dtypes, _ in rows[:3]:
            case = cases_by_op()[op][number]
            viewed = outcome(case, dtypes, prepare=as_splat)
            expanded = outcome(case, dtypes, prepare=lambda array: as_splat(array).copy())
            assert (viewed is None) == (expanded is None), case
            for left, right in zip(viewed or [], expanded or [], strict=True):
                assert left.shape == right.shape, case
                if slack := tolerance(left.dtype):
                    left, right = left.astype(complex), right.astype(complex)
                    assert np.allclose(left, right, slack, slack, equal_nan=True), case
                else:
                    assert np.array_equal(left, right), case


def test_wrong_operands_give_results_of_the_declared_types_or_a_kernel_error():
    make, chance = Inputs(), random.Random(0)
    huge = np.broadcast_to(np.float32(1), [1 << 20] * 2)
    strays = [
        *[make(dtype, *shape) for dtype in (F32, I32, BF16, BOOL, STRING, C64) for shape in ([], [0], [2], [2, 2])],
        *[np.array(numbers, I32) for numbers in (-1, 2**31 - 1, [2**30] * 2, [2**30] * 4, [-3, 2])],
        huge, huge[0], huge[None, :, :, None], Var(make(F32, 2)), Case("TensorListFromTensor", make(F32, 2), -1),
    ]  # fmt: skip
    refusals = 0
    for op, rows in RECORDED.items():
        for number, dtypes, _ in chance.choices(rows, k=12):
            case = copy.copy(cases_by_op()[op][number])
            case.operands = list(case.operands)
            for index in chance.choices(range(len(case.operands)), k=min(len(case.operands), 1)):
                case.operands[index] = chance.choice(strays)
            results = outcome(case, dtypes, finish=list)
            refusals += results is None
            if results and "variant" not in dtypes:
                expected = list(map(dtype_of, recording.result_types(dtypes)))[: case.defined_results]
                assert [result.dtype for result in results[: len(expected)]] == expected, case
    assert refusals > len(RECORDED) * 6
