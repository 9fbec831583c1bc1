from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir.spec import SYMBOL
from tfx_opt.ir.symbols import set_visibility, symbol_name
from tfx_opt.pipeline import module_pass


@module_pass("symbol-privatize")
def privatize_symbols(module: Module, *, exclude: tuple[str, ...] = ()) -> None:
    """Make the module's symbols private, so that `symbol-dce` may remove them.

    `exclude` names those to leave as they are.
    """
    for op in module.body:
        if SYMBOL in op.spec.traits and symbol_name(op) not in (None, *exclude):
            set_visibility(op, "private")
