from __future__ import annotations

from typing import Literal, get_args

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.target import build_after, is_real
from tfx_opt.dialects.tf.transforms.quantization.lifted_calls import quantizable_calls
from tfx_opt.ir import F32, I32, I64, AttributeLike, IntegerAttr, TensorType, Value
from tfx_opt.pipeline import function_pass

Method = Literal[
    "MIN_MAX",
    "AVERAGE_MIN_MAX",
    "HISTOGRAM_PERCENTILE",
    "HISTOGRAM_MSE_BRUTEFORCE",
    "HISTOGRAM_MSE_MAX_FREQUENCY",
    "HISTOGRAM_MSE_SYMMETRIC",
]
"""TensorFlow numbers them in this order, from 1."""

_AGGREGATOR = "tf.CustomAggregator"
_BINS = 512
_PERCENTILES = 0.001, 99.999


@function_pass("quant-insert-custom-aggregation-ops")
def insert_aggregators(function: Func, *, test_case: Method = "MIN_MAX") -> None:
    """Put a `tf.CustomAggregator` on each `f32` activation that goes into or out of a quantizable call.

    It passes its operand on, and measures it for the calibration method that `test-case` names. Its `id` is made of
    the name of the called function. A gather's result gets none, nor does a call that quantizes only weights.
    """
    for call, name in reversed(quantizable_calls(function)):
        if not (call.get_str("_quantization_method") or "static_range_ptq").startswith("static_range_ptq"):
            continue
        for result in () if "gather" in name else call.results:
            if any(user.name != _AGGREGATOR for user in result.users):
                _aggregate(result, name, test_case)
        for index in range(len(call.operands)):
            _aggregate(call.operands[index], f"{name}_arg_{index}", test_case)


def _aggregate(value: Value, name: str, method: Method) -> None:
    if not is_real(value) or value.defined_by(_AGGREGATOR) or constant_of(value) is not None:
        return
    number, bins = get_args(Method).index(method) + 1, _BINS if method.startswith("HISTOGRAM") else 0
    low, high = _PERCENTILES if method == "HISTOGRAM_PERCENTILE" else (0.0, 0.0)
    attributes: dict[str, AttributeLike] = {
        "id": f"{name}_calibration_method_{number}",
        "calibration_method": IntegerAttr(number, I32),
        "num_bins": IntegerAttr(bins, I32),
        "min_percentile": low,
        "max_percentile": high,
    }
    types = [value.type, TensorType((), F32), TensorType((), F32), TensorType((bins,), I64)]
    aggregator = build_after(value).op(_AGGREGATOR, [value], types, attributes)
    value.replace_uses(aggregator.results[0], where=lambda user: user is not aggregator)
