"""The mark that says to which levels a fake quantization has rounded a value.

It is an `optimization_barrier` with a type as an attribute, so the marked program is still plain StableHLO.
"""

from __future__ import annotations

from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Builder, Operation, TypeAttr

FAKES = ("tf.FakeQuantWithMinMaxArgs", "tf.FakeQuantWithMinMaxVars")
"""Those with one range for a whole tensor."""

_MARK, _LEVELS = "stablehlo.optimization_barrier", "quant.levels"


def mark_levels(fake: Operation, type: UniformType) -> None:
    mark = Builder.after(fake).op(_MARK, fake.results, fake.result_types, {_LEVELS: type})
    fake.result.replace_uses(mark.result, lambda user: user is not mark)


def marked_levels(op: Operation) -> UniformType | None:
    levels = op.get_attr(_LEVELS, TypeAttr) if op.name == _MARK and len(op.results) == 1 else None
    return levels.value if levels and isinstance(levels.value, UniformType) else None


def erase_levels(function: Operation) -> None:
    for mark in filter(marked_levels, function.walk(_MARK)):
        mark.replace_with(mark.operands)
