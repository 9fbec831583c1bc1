from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.rules.optimize import (
    activations,
    arithmetic,
    clamps,
    dense,
    indexing,
    layer_inputs,
    layer_outputs,
    layout,
    logic,
    matmuls,
    normalization,
    one_hot,
    products,
    reductions,
    reordering,
    run_time_shapes,
)
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.driver import Driver, Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.rule_set import Rule, RuleSet

_EARLY = [run_time_shapes.rules, dense.early, matmuls.early, layout.early]
"""Layers take in the reshapes around them, before other ops move in between."""

_MAIN = [
    # Formulas come first, since a smaller rule may take away a part of one.
    *[products.rules, activations.rules, normalization.rules],
    *[clamps.rules, layer_outputs.rules, layer_inputs.rules, one_hot.rules, dense.rules, matmuls.rules],
    *[arithmetic.rules, logic.rules, reductions.rules, indexing.rules, layout.rules, reordering.rules],
    run_time_shapes.rules,
]

_LATE = [
    *[layer_inputs.late, dense.late, matmuls.late, layout.late, reordering.late],
    *[arithmetic.late, reductions.late, indexing.late],
]

_round_trips = RuleSet()


@_round_trips("tfl.quantize")
def quantize_dequantized(op: Operation, build: Builder) -> Value | None:
    dequantize = op.operands[0].defined_by("tfl.dequantize")
    return dequantize.operands[0] if dequantize and dequantize.operands[0].type is op.result.type else None


@function_pass("tfl-optimize")
def optimize(
    function: Func,
    *,
    enable_canonicalization: bool = True,
    disable_fuse_mul_and_fc: bool = False,
    enable_strict_qdq_mode: bool = False,
) -> None:
    """Fuse `tfl` ops into fewer and cheaper ones.

    Convolutions and dense layers take in activations, padding, and constant shifts and scales. Formulas become
    the op that TFLite has for them: hard swish, GELU, ELU, the sigmoid, leaky and parametric ReLUs, softmax and L2
    normalization. Reshapes and transposes merge, or go into the products that they surround. Ops that change
    nothing go. A few rewrites can change a result: each warns, and `--safe` prevents them.

    With `enable-canonicalization`, the rules of `canonicalize` run too. `disable-fuse-mul-and-fc` leaves a
    multiplication by a vector in front of its dense layer. `enable-strict-qdq-mode` keeps a `tfl.quantize` that
    undoes a `tfl.dequantize`.
    """
    main = list(_MAIN)
    if not disable_fuse_mul_and_fc:
        main.append(layer_inputs.dense_scales)
    if enable_canonicalization:
        main += [canonical, dense.canonical_forms, matmuls.canonical_forms]
    late = _LATE if enable_strict_qdq_mode else [*_LATE, _round_trips]
    for stage in (_EARLY, main, [*main, *late]):
        _apply(function, stage)


def _apply(function: Func, rule_sets: Sequence[RuleSet]) -> None:
    def rules_for(name: str) -> list[Rule]:
        return [rule for rules in rule_sets for rule in rules.of(name)]

    Driver(rules_for, fold_op, Strategy()).run(function)
