"""The tables through which dialects extend the parser and the printer. Each entry loads when it is first asked for."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import TYPE_CHECKING, Any

from tfx_opt.ir import Region
from tfx_opt.ir.dialect import spec_for
from tfx_opt.support.registry import Registry

if TYPE_CHECKING:
    from tfx_opt.text.assembly.elements import Element
    from tfx_opt.text.assembly.syntax import Syntax

PrintFunction = Callable[[Any, Any], None]
"""Takes the printer and the op."""

DECLARED = Registry["Syntax"]("op-syntax")
"""By op: what `Dialect.syntax` declared."""

DIRECTIVES = Registry[Callable[..., "Element"]]()
"""By name: makes the element for `custom<Name>($a, ...)` from the op's spec and those names."""

RULE_MODULES = Registry[ModuleType]("syntax")
"""By owner: the module whose function `name` reduces the rules that the grammar calls `owner__name`."""

PRINTERS = Registry[PrintFunction]("op-printer")
"""By op, or by dialect for the rest of its ops: prints a syntax that has rules of its own in the grammar."""

PLUGIN_LOADERS = Registry[Callable[[], None]]("plugin-loader")
"""Run before text is read, since a plugin may bring a dialect."""

# What older releases of MLIR wrote, each to today's name. A file that has any of them goes through the upgrades.
OLD_OPS = Registry[str]("old-op")
OLD_KEYWORDS = Registry[str]("old-keyword")
OLD_ATTRIBUTES = Registry[str]("old-attribute")
UPGRADES = Registry[Callable[[Region], None]]("upgrade")
"""One under a dialect's name runs instead on every file that has an op of that dialect."""

DEFAULT_PREFIXES = {"builtin.module": "builtin.", "func.func": "func."}
"""The prefix that ops directly inside these leave out."""


def hand_written(owner: str, module_name: str, printers: Mapping[str, PrintFunction] | None = None) -> None:
    """Register the module behind a file of the grammar, for a syntax that no format can declare."""
    RULE_MODULES.add(owner, sys.modules[module_name])
    for name, printer in (printers or {}).items():
        PRINTERS.add(name, printer)


def declared_syntax(op_name: str) -> Syntax | None:
    syntax = DECLARED.get(op_name)
    return syntax if syntax and syntax.spec is spec_for(op_name) else None  # The op may have been defined anew.
