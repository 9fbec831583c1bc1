from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import inline_block
from tfx_opt.text.embedded import embedded_function


@function_pass("tf-materialize-passthrough-op")
def materialize_passthrough_ops(function: Func) -> None:
    """Replace each `tf.MlirPassthroughOp` with the body of `@main` in the module that it carries as text."""
    for op in function.walk("tf.MlirPassthroughOp"):
        main = embedded_function(op, "mlir_module", "main")
        op.replace_with(inline_block(main.body, op, op.operands))
        main.erase()
