"""Flex ops: the `tf` ops that TensorFlow's own kernels can run inside TFLite."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from tfx_opt.ir import Operation


def is_flex_op(op: Operation) -> bool:
    return op.name.removeprefix("tf.") in _names()


@cache
def _names() -> frozenset[str]:
    """`scripts/generate_tflite_schema.py` writes the list."""
    return frozenset(Path(__file__).with_name("flex_ops.txt").read_text(encoding="ascii").split())
