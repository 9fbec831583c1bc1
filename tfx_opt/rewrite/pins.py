"""Attributes that make an op or a function stand for more than the values that it computes, such as a gradient."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.ir import Operation
from tfx_opt.support.registry import Registry

pinning_attribute = Registry[Callable[[Operation], bool]]("pinning-attribute")
"""By attribute: whether it matters at an op. There its holder is not rewritten, inlined or looked into."""


def is_pinned(holder: Operation, at: Operation) -> bool:
    names = [name for name in pinning_attribute.names() if name in holder.attributes]
    return any(matters(at) for name in names for matters in pinning_attribute.of(name))
