"""TensorFlow's graph compiler driver, tf-opt, in pure Python. The names in `__all__` are the API."""

from importlib import import_module
from typing import TYPE_CHECKING

from tfx_opt import moved
from tfx_opt.api import parse, run_pipeline, to_text
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Builder, DiagnosticError, Operation, Value
from tfx_opt.pipeline import function_pass, module_pass
from tfx_opt.pipeline.errors import PipelineError

if TYPE_CHECKING:
    from tfx_opt.interpreter.check import SemanticsError, check_pipeline
    from tfx_opt.interpreter.running import Outcome, run
    from tfx_opt.rewrite.registry import canonical, fold

__version__ = "0.1.0"
__all__ = [
    "Builder",
    "DiagnosticError",
    "Func",
    "Module",
    "Operation",
    "Outcome",
    "PipelineError",
    "SemanticsError",
    "Value",
    "canonical",
    "check_pipeline",
    "fold",
    "function_pass",
    "module_pass",
    "parse",
    "run",
    "run_pipeline",
    "to_text",
]

_LOADED_ON_DEMAND = {
    "Outcome": "interpreter.running",
    "run": "interpreter.running",
    "SemanticsError": "interpreter.check",
    "check_pipeline": "interpreter.check",
    "canonical": "rewrite.registry",
    "fold": "rewrite.registry",
}

moved.install()


def __getattr__(name: str) -> object:
    if name not in _LOADED_ON_DEMAND:
        raise AttributeError(f"module 'tfx_opt' has no attribute '{name}'")
    return getattr(import_module(f"tfx_opt.{_LOADED_ON_DEMAND[name]}"), name)
