from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import OUTSIDE_COMPILATION
from tfx_opt.pipeline import function_pass


@function_pass("verify-no-outside-compilation-markers")
def verify_no_markers(function: Func) -> None:
    """Check that no op is still marked for outside compilation."""
    for op in function.walk(post_order=True):
        if OUTSIDE_COMPILATION in op.attributes:
            message = f"has the attribute '{OUTSIDE_COMPILATION}', which no op may have after clustering"
            raise op.error(message).hint("tf-extract-outside-compilation moves such ops to the host")
