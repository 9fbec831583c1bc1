from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.rules.legalize.legalizer import LEGALIZE
from tfx_opt.dialects.tfl.rules.legalize.runtime import require_kernel, require_valid
from tfx_opt.ir import erase_all
from tfx_opt.pipeline import function_pass


@function_pass("tfl-legalize-tf")
def legalize_tf(function: Func, *, run_tfl_runtime_verification: bool = True, preserve_assert_op: bool = False) -> None:
    """Turn `tf` ops into TFLite's builtins, and leave those that have none.

    An op that TFLite lacks is written with simpler ones, if all of those have builtins. Operands are broadcast
    first where a kernel cannot do that. No new op fails `tfl-runtime-verify`, unless `run-tfl-runtime-verification`
    is off. A `tf.Assert` is dropped, unless `preserve-assert-op` is on. 2D convolutions are for `tfl-prepare-tf`,
    and variables, tables and loops have passes of their own.
    """
    if not preserve_assert_op:
        erase_all(function.walk("tf.Assert"))
    LEGALIZE.apply(function, check=require_kernel if run_tfl_runtime_verification else require_valid)
