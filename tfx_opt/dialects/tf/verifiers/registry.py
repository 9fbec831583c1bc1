"""Decorators that register a check by what it reads, which decides how often it must run."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from tfx_opt.ir import Operation, SymbolTables
from tfx_opt.support.registry import Registry

F = TypeVar("F")

TYPE_CHECKS = Registry[Callable[[Operation], None]]("tf-type-check")
CONSTANT_CHECKS = Registry[Callable[[Operation], None]]("tf-constant-check")
REGION_CHECKS = Registry[Callable[[Operation], None]]("tf-region-check")
SYMBOL_CHECKS = Registry[Callable[[Operation, SymbolTables], None]]("tf-symbol-check")


def _decorator(table: Registry[F]) -> Callable[[str], Callable[[F], F]]:
    """Its argument is names of ops, with spaces between them. One with no dialect is of `tf`."""
    return lambda names: table(*[name if "." in name else f"tf.{name}" for name in names.split()])


checks_types = _decorator(TYPE_CHECKS)
"""For a check that reads only attributes and types. It runs once for all ops that share them."""
checks_constants = _decorator(CONSTANT_CHECKS)
"""For a check that also reads the operands that are constants."""
checks_regions = _decorator(REGION_CHECKS)
checks_symbols = _decorator(SYMBOL_CHECKS)
