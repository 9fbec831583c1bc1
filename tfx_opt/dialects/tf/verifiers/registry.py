"""Decorators that register a check by what it reads, which decides how often it must run."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from tfx_opt.ir import Operation, SymbolTables

F = TypeVar("F")

TYPE_CHECKS: dict[str, Callable[[Operation], None]] = {}
CONSTANT_CHECKS: dict[str, Callable[[Operation], None]] = {}
REGION_CHECKS: dict[str, Callable[[Operation], None]] = {}
SYMBOL_CHECKS: dict[str, Callable[[Operation, SymbolTables], None]] = {}


def _decorator(table: dict[str, F]) -> Callable[[str], Callable[[F], F]]:
    def for_ops(names: str) -> Callable[[F], F]:
        def register(check: F) -> F:
            table.update({f"tf.{name}": check for name in names.split()})
            return check

        return register

    return for_ops


checks_types = _decorator(TYPE_CHECKS)
"""For a check that reads only attributes and types. It runs once for all ops that share them."""
checks_constants = _decorator(CONSTANT_CHECKS)
"""For a check that also reads the operands that are constants."""
checks_regions = _decorator(REGION_CHECKS)
checks_symbols = _decorator(SYMBOL_CHECKS)
