"""The function that a `tf._XlaHostComputeMlir` carries as text."""

from __future__ import annotations

from importlib import import_module

from tfx_opt.dialects.func import Func
from tfx_opt.ir import DiagnosticError, Operation, SymbolTable
from tfx_opt.ir.locations import Source


def parse_host_function(op: Operation) -> Func | None:
    """A fresh copy of the function, in a module of its own. None if the op carries no text."""
    text = op.get_str("host_mlir_module")
    if not text:
        return None
    # The parser is built on the dialects, so it is looked up by name.
    parse_module = import_module("tfx_opt.text.parser").parse_module
    try:
        module = parse_module(Source(text, "host_mlir_module"))
    except DiagnosticError as error:
        raise op.plain_error(
            f"attribute 'host_mlir_module' can not be deserialized. {error.diagnostics[0].message}"
        ) from None
    function = SymbolTable(module).get("host_func")
    if not isinstance(function, Func):
        raise op.plain_error("serialized module in attribute 'host_mlir_module' does not contain 'host_func' function.")
    return function
