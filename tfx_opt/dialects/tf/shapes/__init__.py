"""Shape functions: what an op's operands and attributes say about its results. They need no numpy."""

from tfx_opt.dialects.tf.shapes.inference import has_shape_function, infer_types, refine_results, run_shape_function
from tfx_opt.dialects.tf.shapes.known_values import KnownValues
from tfx_opt.dialects.tf.shapes.refinement import can_be_refined, meet
from tfx_opt.shapes.dims import ShapeError

__all__ = [
    "KnownValues", "ShapeError", "can_be_refined", "has_shape_function", "infer_types", "meet", "refine_results",
    "run_shape_function",
]  # fmt: skip
