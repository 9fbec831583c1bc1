from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass

_SUMMARIES = frozenset(
    {
        *(f"tf.Write{kind}Summary" for kind in ("", "Audio", "Graph", "Histogram", "Image", "RawProto", "Scalar")),
        *(f"tf.{verb}Writer" for verb in ("CloseSummary", "CreateSummaryDb", "CreateSummaryFile", "FlushSummary")),
        "tf.ImportEvent",
    }
)
_CHECKS = ("tf.CheckNumerics", "tf.CheckNumericsV2")


@function_pass("tf-strip-training-ops")
def strip_training_ops(function: Func, *, strip_guards: bool = False) -> None:
    """Remove the ops that write summaries for TensorBoard.

    `strip-guards` also removes `tf.Assert` and `tf.CheckNumerics`, so that inputs that they refused are computed on.
    """
    for op in function.walk():
        if op.name in _SUMMARIES or (strip_guards and op.name == "tf.Assert"):
            op.erase()
        elif strip_guards and op.name in _CHECKS and len(op.operands) == len(op.results) == 1:
            op.replace_with(cast_to(Builder.before(op), op.operands[0], op.result.type))
