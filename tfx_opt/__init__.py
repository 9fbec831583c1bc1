"""TensorFlow's graph compiler driver, tf-opt, in pure Python. The names in `__all__` are the API."""

from importlib import import_module
from typing import TYPE_CHECKING

from tfx_opt import moved

if TYPE_CHECKING:
    from tfx_opt.api import catch_warnings, load, parse, run_pipeline, save, to_text
    from tfx_opt.api.converting import convert
    from tfx_opt.api.rules import apply_rules
    from tfx_opt.api.running import check_pipeline, run
    from tfx_opt.api.values import constant, from_numpy, node_name, parse_type, tensor_type, to_numpy
    from tfx_opt.dialects.builtin import Module
    from tfx_opt.dialects.func import Func
    from tfx_opt.formats.input_file import InputFile
    from tfx_opt.interpreter.check import SemanticsError
    from tfx_opt.interpreter.running import Outcome
    from tfx_opt.ir import Attribute, Builder, Diagnostic, DiagnosticError, Operation, Type, Value
    from tfx_opt.ir.attributes import SymbolRefAttr, UnitAttr
    from tfx_opt.ir.dialect import Dialect
    from tfx_opt.ir.interfaces import Branch, Call, Effects, Forwards, Loop, MemoryEffect, RunsOnce
    from tfx_opt.ir.storage import Quantized
    from tfx_opt.ir.types import TokenType
    from tfx_opt.kernels.operands import Real
    from tfx_opt.kernels.registry import kernel
    from tfx_opt.pipeline import function_pass, module_pass
    from tfx_opt.pipeline.errors import PipelineError
    from tfx_opt.rewrite.conversion import Conversion
    from tfx_opt.rewrite.expressions import Attrs, Constant, Decline, Operands, Ops, computed
    from tfx_opt.rewrite.patterns import pattern
    from tfx_opt.rewrite.registry import canonical, fold
    from tfx_opt.rewrite.rule_set import RuleSet

__version__ = "0.1.0"
__all__ = [
    "Attribute",
    "Attrs",
    "Branch",
    "Builder",
    "Call",
    "Constant",
    "Conversion",
    "Decline",
    "Diagnostic",
    "DiagnosticError",
    "Dialect",
    "Effects",
    "Forwards",
    "Func",
    "InputFile",
    "Loop",
    "MemoryEffect",
    "Module",
    "Operands",
    "Operation",
    "Ops",
    "Outcome",
    "PipelineError",
    "Quantized",
    "Real",
    "RuleSet",
    "RunsOnce",
    "SemanticsError",
    "SymbolRefAttr",
    "TokenType",
    "Type",
    "UnitAttr",
    "Value",
    "apply_rules",
    "canonical",
    "catch_warnings",
    "check_pipeline",
    "computed",
    "constant",
    "convert",
    "fold",
    "from_numpy",
    "function_pass",
    "kernel",
    "load",
    "module_pass",
    "node_name",
    "parse",
    "parse_type",
    "pattern",
    "run",
    "run_pipeline",
    "save",
    "tensor_type",
    "to_numpy",
    "to_text",
]

_LOADED_ON_DEMAND = {
    "api": "catch_warnings load parse run_pipeline save to_text",
    "api.converting": "convert",
    "api.rules": "apply_rules",
    "api.running": "check_pipeline run",
    "api.values": "constant from_numpy node_name parse_type tensor_type to_numpy",
    "dialects.builtin": "Module",
    "dialects.func": "Func",
    "formats.input_file": "InputFile",
    "interpreter.check": "SemanticsError",
    "interpreter.running": "Outcome",
    "ir": "Attribute Builder Diagnostic DiagnosticError Operation Type Value",
    "ir.attributes": "SymbolRefAttr UnitAttr",
    "ir.dialect": "Dialect",
    "ir.interfaces": "Branch Call Effects Forwards Loop MemoryEffect RunsOnce",
    "ir.storage": "Quantized",
    "ir.types": "TokenType",
    "kernels.operands": "Real",
    "kernels.registry": "kernel",
    "pipeline": "function_pass module_pass",
    "pipeline.errors": "PipelineError",
    "rewrite.conversion": "Conversion",
    "rewrite.expressions": "Attrs Constant Decline Operands Ops computed",
    "rewrite.patterns": "pattern",
    "rewrite.registry": "canonical fold",
    "rewrite.rule_set": "RuleSet",
}

moved.install()


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # A type checker would take any misspelt name for one of these.

    def __getattr__(name):
        for module, names in _LOADED_ON_DEMAND.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"tfx_opt.{module}"), name))
        raise AttributeError(f"module 'tfx_opt' has no attribute '{name}'")
