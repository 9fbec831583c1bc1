from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Operation, SymbolTables, erase_all
from tfx_opt.ir.spec import SYMBOL, SYMBOL_TABLE
from tfx_opt.ir.symbols import references_of, symbol_name, symbol_uses, visibility
from tfx_opt.pipeline import module_pass
from tfx_opt.support.walks import reachable


@module_pass("symbol-dce")
def remove_dead_symbols(module: Module) -> None:
    """Remove the private functions, and other symbols, that nothing public reaches."""
    tables = SymbolTables()
    # Only a module that is part of another can have users that we do not see.
    removable = ("private", "nested") if module.parent is None else ("private",)

    def keeps_alive(op: Operation) -> list[Operation]:
        uses = [(op, reference) for reference in references_of(op)]
        members = []
        if SYMBOL_TABLE in op.spec.traits:
            members = _roots(op, removable)
        else:
            uses += symbol_uses(op)
        return members + [symbol for user, reference in uses for symbol in tables.path(user, reference)]

    live = reachable(_roots(module, removable), keeps_alive)
    for table in [module, *[op for op in module.walk() if op in live and SYMBOL_TABLE in op.spec.traits]]:
        erase_all(op for op in table.body if op not in live and _is_symbol(op))


def _roots(table: Operation, removable: tuple[str, ...]) -> list[Operation]:
    return [op for op in table.body if not _is_symbol(op) or visibility(op) not in removable]


def _is_symbol(op: Operation) -> bool:
    return SYMBOL in op.spec.traits and symbol_name(op) is not None
