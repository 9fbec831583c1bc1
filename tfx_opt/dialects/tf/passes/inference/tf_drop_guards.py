from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Builder
from tfx_opt.pipeline import module_pass

_STAND_INS = {"tf.Assert": "tf.NoOp", "tf.CheckNumerics": "tf.Identity", "tf.CheckNumericsV2": "tf.Identity"}


@module_pass("tf-drop-guards")
def drop_guards(module: Module, *, preserve_assert: bool = False) -> None:
    """Remove `tf.CheckNumerics` and, without `preserve-assert`, `tf.Assert`, with one warning."""
    guards = [op for op in module.walk() if op.name in _STAND_INS and not (preserve_assert and op.name == "tf.Assert")]
    if guards:
        others = f", with {len(guards) - 1} more" if len(guards) > 1 else ""
        guards[0].advise(
            f"this {guards[0].name} is left out{others}, so the new model accepts inputs that the source refuses; "
            "--strip-guards does that without a warning"
        )
    for op in guards:
        operands = op.operands if op.results else ()
        op.replace_with(Builder.before(op).op(_STAND_INS[op.name], operands, op.result_types))
