from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import Builder, Operation, TensorType
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_FAKES = ("tf.FakeQuantWithMinMaxArgs", "tf.FakeQuantWithMinMaxVars", "tf.FakeQuantWithMinMaxVarsPerChannel")


@function_pass("quant-convert-fake-quant-to-qdq")
def fake_quantization_to_casts(function: Func) -> None:
    """Replace each fake quantization to 8 bits with a `quantization.qcast` and a `dcast` that have the same levels.

    Its range must be constant. A number halfway between two levels may go to the other one.
    """
    for op in function.walk():
        if op.name in _FAKES and op.get_int("num_bits") == 8:
            _replace(op)
    apply_rules(function, RuleSet())  # Only now, or fake quantizations of weights would fold, and lose their range.


def _replace(fake: Operation) -> None:
    # Listing the passes needs no numpy.
    from tfx_opt.dialects.quant.parameters import Scheme, type_for_fake_quantization
    from tfx_opt.dialects.tf.transforms.quantization.trained_ranges import trained_range

    x = fake.operands[0]
    if x.type.element is fake.result.type.element and (trained := trained_range(fake)):
        low, high, axis = trained
        element = type_for_fake_quantization(low, high, Scheme(narrow=fake.get_flag("narrow_range")), axis)
        build = Builder.before(fake)
        stored = build("quantization.qcast", x, type=TensorType(x.type.shape or fake.result.type.shape, element))
        fake.replace_with(build("quantization.dcast", stored, like=fake))
