from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.loop_shapes import narrow_loops
from tfx_opt.pipeline import module_pass


@module_pass("tf-infer-loop-shapes")
def infer_loop_shapes(module: Module) -> None:
    """Find the ranks and sizes that the variables of a `tf.While` keep, though it is marked `shape_invariant`.

    `tf-shape-inference` leaves those of a TensorFlow 1 loop unranked, and with them most of its body.
    """
    narrow_loops(module)
