"""`tfl-optimize` keeps the results of random chains of ops."""

import pytest
from random_lite_chains import random_chain, random_input

import tfx_opt

CHAINS_IN_A_TEST = 50


def count_ops(module):
    return sum(op.spec.dialect == "tfl" and bool(op.operands) for op in module.walk())


@pytest.mark.parametrize("first", range(0, 4 * CHAINS_IN_A_TEST, CHAINS_IN_A_TEST))
def test_random_chains_get_shorter_and_keep_their_results(first):
    before = after = 0
    for seed in range(first, first + CHAINS_IN_A_TEST):
        module = random_chain(seed)
        before += count_ops(module)
        inputs = {"in0": random_input(module, seed)}
        tfx_opt.check_pipeline(module, "tfl-optimize", inputs=inputs, trials=1, strict=True, safe=True)
        tfx_opt.run_pipeline(module, "tfl-runtime-verify")
        after += count_ops(module)
    assert after < 0.85 * before
