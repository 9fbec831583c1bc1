"""Composites that are one builtin op."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.passes.lowering.tfl_prepare_composite_funcs_tf.composite import (
    Body,
    Fusion,
    Options,
    require,
    require_counts,
)
from tfx_opt.ir import DYNAMIC, F32, I32

_SUPPRESSION = "non_max_suppression_padded_v2"
_SUPPRESSION_OPERANDS = 5
"""Boxes, scores, a limit and two thresholds. Later arguments only tune the algorithm."""


def _embedding(function: Func, options: Options) -> Body:
    require_counts(function, "embedding_matmul", arguments=2, results=1)
    table, ids = function.type.inputs
    fits = table.rank in (None, 2) and ids.rank in (None, 1) and ids.element is I32
    require(fits, "the arguments of embedding_matmul are not a matrix and a vector of i32")
    return lambda build, arguments: build.op("tfl.embedding_lookup", arguments[::-1], function.type.results).results


def _suppression(function: Func, options: Options) -> Body:
    inputs, results = function.type.inputs, function.type.results
    require(len(inputs) >= _SUPPRESSION_OPERANDS, f"Invalid number of arguments to {_SUPPRESSION}: it needs at least 5")
    require(len(results) == 2, f"Invalid number of results from {_SUPPRESSION}: it gives 2")
    boxes, scores, *limits = inputs[:_SUPPRESSION_OPERANDS]
    require(boxes.rank == 2, "TFLite does not support batched input for non_max_suppression_padded")
    fits = (boxes.shape or ())[-1] in (4, DYNAMIC) and scores.rank == 1 and all(limit.rank == 0 for limit in limits)
    require(fits and boxes.element is F32, f"the arguments of {_SUPPRESSION} are not those that TFLite takes")
    name = "tfl.non_max_suppression_v4"
    return lambda build, arguments: build.op(name, arguments[:_SUPPRESSION_OPERANDS], results).results


BUILTINS = {
    "embedding_matmul": Fusion(
        _embedding, "this product becomes a lookup, which fails for an id outside the table", "embedding_lookup"
    ),
    _SUPPRESSION: Fusion(
        _suppression, "this suppression becomes TFLite's, which also selects boxes that have no positive coordinate"
    ),
}
