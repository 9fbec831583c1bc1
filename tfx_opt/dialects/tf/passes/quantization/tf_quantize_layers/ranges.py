"""Keeps only the measured ranges that lead into a product, so that no other op sees a rounded value."""

from __future__ import annotations

from tfx_opt.dialects.quant.statistics import statistics_in
from tfx_opt.dialects.tf.transforms.quantization.lifted_layers import LiftedLayers
from tfx_opt.ir import Operation, Value


def keep_useful_ranges(function: Operation, layers: LiftedLayers) -> None:
    rounded: set[Value] = set()

    def wants_rounded(user: Operation) -> bool:
        how = layers.quantization_of(user) if layers.method == "ptq" else None
        return how is not None and (user.result in rounded if how.same_scale else not how.keeps_float_results)

    for stats in reversed(statistics_in(function)):
        source = stats.operands[0]
        stats.result.replace_uses(source, lambda user: not wants_rounded(user))
        if not stats.is_used:
            stats.erase()
        elif source.use_count == 1:
            rounded.add(source)
