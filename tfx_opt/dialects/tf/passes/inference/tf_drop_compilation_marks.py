from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import MUST_COMPILE
from tfx_opt.pipeline import function_pass

_MARKS = (MUST_COMPILE, f"tf.{MUST_COMPILE}", "tf._noinline")


@function_pass("tf-drop-compilation-marks")
def drop_compilation_marks(function: Func) -> None:
    """Remove the `jit_compile` and `noinline` marks of functions and calls, so that `inline` may inline them.

    This is for a model that is converted whole. Keras marks its grouped and channels-first convolutions in this way.
    """
    for op in function.walk():
        for mark in _MARKS:
            if mark in op.attributes:
                op.remove_attr(mark)
