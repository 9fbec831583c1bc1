from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.shape_invariants import drop_shape_invariants
from tfx_opt.pipeline import function_pass


@function_pass("tf-drop-while-shape-invariant")
def drop_from_all_loops(function: Func) -> None:
    """Remove `shape_invariant` from every loop, so that shape inference may refine the loop's values."""
    drop_shape_invariants(function)
