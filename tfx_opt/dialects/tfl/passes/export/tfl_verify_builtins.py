from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.obstacles import Obstacle, or_define, place_of, refusal
from tfx_opt.dialects.tfl.ops.flex import is_flex_op
from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import Call
from tfx_opt.pipeline import module_pass

_CUT = "or cut it off with --new-input or --new-output"
_AS_FLEX = f"give -emit-select-tf-ops and link TensorFlow's kernels into the app, {_CUT}"
_AS_CUSTOM = f"give -emit-custom-ops and register a kernel in the app, {_CUT}"


@module_pass("tfl-verify-builtins")
def verify_builtins(module: Module, *, flex_ops: bool = False, custom_ops: bool = False) -> None:
    """Fail with one error that lists every `tf` op that is left, with its node, why it has no builtin, and a remedy.

    `flex-ops` allows those that TensorFlow's kernels can run inside TFLite, and `custom-ops` allows any but a call.
    """
    left = [op for op in module.walk() if op.spec.dialect == "tf" and op.name not in ("tf.Const", "tf.If")]
    if call := next((op for op in left if op.interface(Call)), None):
        error = call.plain_error("The Graph contains unsupported `StatefulPartionedCallOp`(s): TFLite has no calls")
        raise error.hint(
            "a call is inlined unless it is recursive, or does not fit its function's arguments and results"
        )
    refused = [op for op in left if not custom_ops and not (flex_ops and is_flex_op(op))]
    if refused:
        raise refusal(module, map(_obstacle, refused))


def _obstacle(op: Operation) -> Obstacle:
    from tfx_opt.dialects.tfl.rules.legalize.reasons import why_not_legal

    remedy = _AS_FLEX if is_flex_op(op) else _AS_CUSTOM
    return Obstacle(*place_of(op), f"has no builtin: {why_not_legal(op)}", or_define(op, remedy))
