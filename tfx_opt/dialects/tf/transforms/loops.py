"""Edits to TensorFlow's loops."""

from __future__ import annotations

from tfx_opt.ir import Operation


def drop_shape_invariants(root: Operation) -> None:
    for op in root.walk():
        if op.name in ("tf.While", "tf.WhileRegion"):
            op.remove_attr("shape_invariant")
