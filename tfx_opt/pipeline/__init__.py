"""Passes by name, pipeline strings, and the pass manager."""

from tfx_opt.pipeline.registry import any_op_pass, function_pass, module_pass, pipeline

__all__ = ["any_op_pass", "function_pass", "module_pass", "pipeline"]
