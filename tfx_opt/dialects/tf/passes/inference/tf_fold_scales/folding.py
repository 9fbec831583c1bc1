"""Finds the weights that can take each run's scale, before it or after it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.passes.inference.tf_fold_scales import carrying
from tfx_opt.dialects.tf.passes.inference.tf_fold_scales.affine import (
    BATCH_NORMS,
    ONE,
    ZERO,
    Affine,
    Run,
    can_put_off,
    runs_in,
)
from tfx_opt.dialects.tf.passes.inference.tf_fold_scales.building import insert_after, replace_run, scale_weights
from tfx_opt.dialects.tf.transforms.linear import Linear, as_linear, is_rewritable
from tfx_opt.dialects.tf.transforms.reshaping import RESHAPES, only_user
from tfx_opt.dialects.tf.transforms.weights import SMALL_BYTES, stored_bytes
from tfx_opt.ir import Value
from tfx_opt.numerics.arrays import Array

_LONGEST_PATH = 8
"""How many ops may stand between a run and the weights."""


class _Fold(NamedTuple):
    """With its weights times `factor`, and `bias` added to its result, `linear` leaves only `rest` to the run."""

    run: Run
    linear: Linear
    factor: Array
    bias: Array
    rest: Array


def fold_scales(function: Func, *, carry_shifts: bool) -> None:
    with np.errstate(all="ignore"):
        _sweep(function, _into_producer)
        if _sweep(function, partial(_into_consumer, carry_shifts=carry_shifts)):
            _sweep(function, _into_producer)  # The consumer may now have two biases.
        for run in runs_in(function):
            _shorten(run)


def _sweep(function: Func, plan: Callable[[Run], _Fold | None]) -> bool:
    # Two runs may lead to one op. A bias that is planned from its weights would be wrong once they have changed.
    folds = list({fold.linear.op: fold for run in runs_in(function) if (fold := plan(run))}.values())
    copied = _weights_that_would_be_copied(folds)
    changed = False
    for run, linear, factor, bias, rest in folds:
        if (factor != 1).any() and (linear.weights in copied or not scale_weights(linear, factor)):
            continue
        insert_after(linear, Affine(shift=bias), run.ops[-1])
        replace_run(run, Affine(shift=rest), as_bias=plan is _into_producer)
        changed = True
    return changed


def _weights_that_would_be_copied(folds: list[_Fold]) -> set[Value]:
    """Large weights may change only if they change alike for all their users."""
    versions: dict[Value, list[object]] = {}
    for fold in folds:
        versions.setdefault(fold.linear.weights, []).append((fold.factor.shape, fold.factor.tobytes()))
    return {
        weights
        for weights, factors in versions.items()
        if stored_bytes(constant_of(weights)) > SMALL_BYTES
        if len(factors) != weights.use_count or len(set(factors)) != 1
    }


def _into_producer(run: Run) -> _Fold | None:
    """(w x) * s + t is (w s) x + t. The shift goes back through reshapes too, to stand right after the product."""
    value, (scale, shift) = run.source, run.affine
    moved: Array | None = shift
    for _ in range(_LONGEST_PATH):
        op = value.op
        if op is None or only_user(value) is None or not op.operands or not is_rewritable(op):
            return None
        if linear := as_linear(op):
            break
        if len(op.results) != 1 or (carried := carrying.before(op, scale)) is None:
            return None
        moved = carrying.before(op, moved) if moved is not None and op.name in RESHAPES else None
        value, scale = op.operands[0], carried
    else:
        return None
    factor = linear.factor(scale, linear.outputs)
    if factor is None:
        return None
    if value is not run.source and moved is not None and linear.factor(moved, linear.outputs) is not None:
        return _Fold(run, linear, factor, moved, ZERO)
    is_settled = [op.name for op in run.ops] == ["tf.BiasAdd"] and run.affine.shifts
    return None if is_settled else _Fold(run, linear, factor, ZERO, shift)


def _into_consumer(run: Run, *, carry_shifts: bool) -> _Fold | None:
    """w (x * s + t) is (w s) x + w t. Where zeros are padded in, it is (w s) (x + t / s)."""
    scale, shift = run.affine
    is_bias = not run.affine.scales and (run.ops[0].name == "tf.BiasAdd" or as_linear(run.source.op))
    if is_bias or not can_put_off(shift, run.result.type):
        return None
    if found := _consumer(run.result, run.affine, only_reshapes=run.affine.shifts and not carry_shifts):
        linear, (factor, offset) = found
        if not run.affine.shifts:
            return _Fold(run, linear, factor, ZERO, ZERO)
        if not linear.pads and _takes_bias(linear, bias := linear.response(offset)):
            return _Fold(run, linear, factor, bias, ZERO)
    early = Affine(shift=shift / scale)
    if run.affine.scales and early.fits(run.result.type) and (found := _consumer(run.result, Affine(scale))):
        return _Fold(run, found[0], found[1].scale, ZERO, early.shift)
    return None


def _takes_bias(linear: Linear, bias: Array) -> bool:
    """Whether the bias is finite, and the types show that it has a place in the result."""
    type = linear.op.result.type
    return type.shape is not None and Affine(ONE, bias).fits(type)


def _consumer(value: Value, affine: Affine, *, only_reshapes: bool = False) -> tuple[Linear, Affine] | None:
    """The op with weights that `value` leads to, and `affine` lined up with those."""
    for _ in range(_LONGEST_PATH):
        op = only_user(value)
        if op is None or len(op.results) != 1 or not is_rewritable(op):
            break
        if linear := as_linear(op):
            scale, shift = [linear.factor(constant, linear.inputs) for constant in affine]
            if op.operands[linear.data_index] is not value or scale is None or shift is None:
                break
            return linear, Affine(scale, shift)
        if (only_reshapes and op.name not in RESHAPES) or (carried := carrying.after(op, value, affine)) is None:
            break
        value, affine = op.result, carried
    return None


def _shorten(run: Run) -> None:
    if len(run.ops) > run.affine.scales + run.affine.shifts or any(op.name in BATCH_NORMS for op in run.ops):
        replace_run(run, run.affine, as_bias=run.ops[0].name == "tf.BiasAdd" and not run.affine.scales)
