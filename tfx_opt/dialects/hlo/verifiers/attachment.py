"""Gives an op's spec its checks: that its results are what its rule says, and what no rule sees."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.types import bounds_of
from tfx_opt.dialects.hlo.shapes import run_rule
from tfx_opt.dialects.hlo.shapes.tensors import all_agree, listed
from tfx_opt.dialects.hlo.verifiers import calls
from tfx_opt.dialects.hlo.verifiers.regions import check_regions
from tfx_opt.ir import DYNAMIC, Operation, Type
from tfx_opt.ir.spec import OpSpec
from tfx_opt.shapes.dims import ShapeError, require

_OWN_CHECKS: dict[str, Callable[[Operation], None]] = {
    "custom_call": calls.check_custom_call,
    "composite": calls.check_composite_name,
    "send": calls.check_channel,
    "recv": calls.check_channel,
    "infeed": calls.check_infeed_layout,
    "all_gather": calls.check_device_ids,
    "all_reduce": calls.check_device_ids,
    "reduce_scatter": calls.check_device_ids,
}


def attach_checks(spec: OpSpec) -> None:
    spec.verify_types = _verify_types
    if spec.regions:
        spec.verify = _verify_regions
    if spec.name.endswith(".composite"):
        spec.verify_symbols = calls.verify_decomposition


def _verify_types(op: Operation) -> None:
    try:
        for type in (*op.operand_types, *op.result_types):
            _check_bounds(type)
        if check := _OWN_CHECKS.get(short_name(op)):
            check(op)
        _check_results(op, may_look_around=False)
    except ShapeError as error:
        raise op.error(str(error)) from None


def _verify_regions(op: Operation) -> None:
    try:
        check_regions(op)
        _check_results(op, may_look_around=True)
    except ShapeError as error:
        raise op.error(str(error)) from None


def _check_results(op: Operation, *, may_look_around: bool) -> None:
    found = run_rule(op, may_look_around=may_look_around)
    if found is not None and not all_agree(found, op.result_types):
        raise ShapeError(
            f"inferred type(s) {listed(found)} are incompatible with return type(s) of operation "
            f"{listed(op.result_types)}"
        )


def _check_bounds(type: Type) -> None:
    if (bounds := bounds_of(type)) is not None:
        require(len(bounds) == type.rank, f"has the type '{type}', which needs a bound or '?' for each dimension")
        is_apart = all(DYNAMIC in pair for pair in zip(type.shape or (), bounds))
        require(is_apart, f"has the type '{type}', in which a static dimension has a bound")
