"""Makes a program with open sizes, as JAX exports it, into one for given sizes, as XLA needs it."""

from tfx_opt.dialects.hlo.transforms.refinement.sweep import has_open_sizes, refine_shapes

__all__ = ["has_open_sizes", "refine_shapes"]
