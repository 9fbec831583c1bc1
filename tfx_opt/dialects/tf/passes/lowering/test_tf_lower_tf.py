from __future__ import annotations

from functools import cache

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.families import FAMILIES, KEPT_BY_DEFAULT, KEPT_FOR_HLO
from tfx_opt.dialects.tf.rules.lowering.steps import combined
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet


@function_pass("test-tf-lower-tf")
def lower_tf(function: Func, *, default_patterns: bool = True, pre_hlo_patterns: bool = True) -> None:
    """Write some fifty `tf` ops with simpler ones, as the converters do before they translate.

    Among them are `AddN`, `Pack`, `Round`, `Softmax`, the cross entropies, fake quantization, `SpaceToBatchND`
    and `ResizeNearestNeighbor`. `default-patterns` lowers all but the two softmaxes. `pre-hlo-patterns` lowers all
    but those that HLO has a better form for, such as `Expm1` and `Lgamma`. A few of TensorFlow's lowerings can
    change a result: each warns, and `--safe` leaves the op or lowers it exactly.
    """
    apply_rules(function, _rules(default_patterns, pre_hlo_patterns))


@cache
def _rules(default: bool, pre_hlo: bool) -> RuleSet:
    kept = [names for names, is_on in ((KEPT_BY_DEFAULT, default), (KEPT_FOR_HLO, pre_hlo)) if is_on]
    return combined(FAMILIES, without=frozenset.intersection(*kept)) if kept else RuleSet()
