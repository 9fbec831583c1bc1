"""Modules that an op carries as text in a string attribute."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import DiagnosticError, Operation, SymbolTable
from tfx_opt.ir.locations import Source
from tfx_opt.ir.symbols import symbol_uses
from tfx_opt.text.parser import parse_module


def embedded_symbols(op: Operation, attribute: str, *, allow_unregistered: bool) -> SymbolTable:
    """The symbols of a fresh copy of the module in the op's `attribute`. Callers word the errors for their op."""
    source = Source(op.get_str(attribute) or "", f"<{attribute}>")
    return SymbolTable(parse_module(source, allow_unregistered=allow_unregistered))


def embedded_function(op: Operation, attribute: str, symbol: str) -> Func:
    """The function `symbol` of the module in the op's `attribute`. It has one block, and can leave that module."""
    try:
        table = embedded_symbols(op, attribute, allow_unregistered=True)
    except DiagnosticError as error:
        raise op.plain_error("could not parse attached MLIR module").hint(str(error)) from None
    function = table.get(symbol)
    if not isinstance(function, Func):
        raise op.error(f"expects a {symbol}() entry point in '{attribute}'")
    if len(function.regions[0].blocks) != 1:
        raise op.error(f"expects a {symbol}() entry point with a single block")
    for noun, ours, theirs in (
        ("operands", op.operands, function.type.inputs),
        ("results", op.results, function.type.results),
    ):
        if len(ours) != len(theirs):
            raise op.error(f"has {len(ours)} {noun}, but {symbol}() in '{attribute}' has {len(theirs)}")
    for _, reference in symbol_uses(function):
        if table.get(reference.name):
            raise op.error(f"cannot take {symbol}() out of '{attribute}', because it refers to {reference}")
    for inner in function.walk():
        inner.origin = op.origin  # Later diagnostics should point into the user's file.
    return function
