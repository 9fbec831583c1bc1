"""XLA runs the function that is called `@main`."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.ir.symbols import rename_references, symbol_name
from tfx_opt.support.naming import UniqueNames

_MAIN = "main"


def rename_to_main(module: Module, function: Func) -> None:
    """A symbol that had the name gets another."""
    if function.symbol != _MAIN:
        symbols = {name: op for op in module.body.ops if (name := symbol_name(op))}
        names = {function.symbol: _MAIN}
        if _MAIN in symbols:
            names[_MAIN] = UniqueNames(symbols).claim(_MAIN, "_")
        rename_references(module, names)
        for old, new in names.items():
            symbols[old].set_attr("sym_name", new)
