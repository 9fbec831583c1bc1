from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Operation
from tfx_opt.ir.dialect import dialect_named
from tfx_opt.ir.spec import SYMBOL
from tfx_opt.ir.symbols import set_visibility, symbol_name
from tfx_opt.pipeline import module_pass


@module_pass("symbol-privatize")
def privatize_symbols(module: Module, *, exclude: tuple[str, ...] = ()) -> None:
    """Make the module's symbols private, so that `symbol-dce` may remove them.

    `exclude` names those to leave as they are. It must name any that a dialect needs to be public, such as the
    functions that a model exports.
    """
    symbols = [op for op in module.body if SYMBOL in op.spec.traits and symbol_name(op) not in (None, *exclude)]
    if reasons := {symbol: reason for symbol in symbols if (reason := _why_public(symbol))}:
        first, reason = next(iter(reasons.items()))
        names = ",".join([*exclude, *[symbol_name(symbol) or "" for symbol in reasons]])
        error = first.plain_error(f"cannot make @{symbol_name(first)} private: {reason}")
        raise error.hint(f"give the option exclude={names}")
    for symbol in symbols:
        set_visibility(symbol, "private")


def _why_public(symbol: Operation) -> str | None:
    dialects = [dialect_named(name.partition(".")[0]) for name in symbol.attributes if "." in name]
    return next(filter(None, [dialect.why_public(symbol) for dialect in dialects]), None)
