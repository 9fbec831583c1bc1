import gc
import importlib

import pytest

from tfx_opt.rewrite.large_conversion import LargeConversion


def test_every_rule_of_our_conversions_fits_its_op():
    for module in ("hlo.passes.xla_legalize_tf", "tfl.passes.lowering.tfl_legalize_tf"):
        importlib.import_module(f"tfx_opt.dialects.{module}")
    conversions = [each for each in gc.get_objects() if issubclass(type(each), LargeConversion)]
    assert sum(bool(each.rules_for("tf.Relu")) for each in conversions) >= 2
    for conversion in conversions:
        for name in list(conversion.waiting):
            assert conversion.rules_for(name), name


def test_rules_keep_the_order_in_which_they_were_declared():
    conversion = LargeConversion(illegal=["tf"])

    @conversion.op("tf.Neg")
    def first(x):
        return x

    conversion.rename({"tf.Neg": "tf.Abs"})

    @conversion.op("tf.Abs", "tf.Neg")
    def last(x):
        return x

    for _ in range(2):
        assert [rule.__name__ for rule in conversion.rules_for("tf.Neg")] == ["first", "rename", "last"]


def test_a_slip_is_found_when_its_op_is_met():
    conversion = LargeConversion(illegal=["tf"])
    conversion.op("tf.AddV2")(lambda x: x)
    with pytest.raises(TypeError, match="must take the 2 operands"):
        conversion.rules_for("tf.AddV2")
