"""Threads that work on different modules do not disturb one another."""

import sys
from concurrent.futures import ThreadPoolExecutor

import tfx_opt
from tfx_opt.ir.interning import release_interned

TEXT = """
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Cos"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}"""


def test_a_rule_is_not_blamed_for_the_edits_of_another_thread():
    mine, theirs, rules = tfx_opt.parse(TEXT), tfx_opt.parse(TEXT), tfx_opt.RuleSet()
    before = tfx_opt.to_text(mine)

    @rules("tf.Cos")
    def declines(op, build):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(theirs.set_attr, "tf.edited", 1).result()

    tfx_opt.apply_rules(mine, rules)
    assert theirs.get_int("tf.edited") == 1
    assert tfx_opt.to_text(mine) == before


def test_types_stay_unique_while_another_thread_releases_them():
    def make():
        return [tfx_opt.tensor_type([size, 77], "f32") for size in range(3000)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(1) as pool:
            made = pool.submit(make)
            while not made.done():
                release_interned()
    finally:
        sys.setswitchinterval(interval)
    assert all(old is new for old, new in zip(made.result(), make()))
