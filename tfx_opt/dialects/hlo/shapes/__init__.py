"""The result types of ops. A rule also holds the constraints of the specification, so the verifier runs it too."""

from tfx_opt.dialects.hlo.shapes import elementwise, flow, indexing, layout, products, windows  # noqa: F401
from tfx_opt.dialects.hlo.shapes.inference import infer_types, rule_for, run_rule

__all__ = ["infer_types", "rule_for", "run_rule"]
