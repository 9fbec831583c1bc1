"""TensorFlow's graph compiler driver, tf-opt, in pure Python. The names in `__all__` are the API."""

from tfx_opt.api import parse, run_pipeline, to_text
from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import DiagnosticError
from tfx_opt.pipeline.errors import PipelineError

__version__ = "0.1.0"
__all__ = ["DiagnosticError", "Module", "PipelineError", "parse", "run_pipeline", "to_text"]
