from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.dialect import in_both
from tfx_opt.pipeline import function_pass


@function_pass("infeed-ops-xla-adjust-layout")
def adjust_layout(function: Func) -> None:
    """Give each `infeed` that has no `layout` the one that a TPU prefers: the larger an axis, the more minor it is."""
    for op in [op for name in in_both("infeed") for op in function.walk(name)]:
        tensors = op.result_types[:-1]
        if "layout" not in op.attributes and all(type.has_static_shape for type in tensors):
            op.set_attr("layout", [_minor_to_major(type.shape or ()) for type in tensors])


def _minor_to_major(shape: tuple[int, ...]) -> list[int]:
    return sorted(range(len(shape)), key=lambda axis: (shape[axis], axis), reverse=True)
