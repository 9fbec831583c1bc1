"""The instructions that each op becomes."""

from tfx_opt.formats.hlo.instructions import (
    calls,
    communication,
    einsum,
    elementwise,
    flow,
    indexing,
    layout,
    products,
    reductions,
)

__all__ = ["calls", "communication", "einsum", "elementwise", "flow", "indexing", "layout", "products", "reductions"]
