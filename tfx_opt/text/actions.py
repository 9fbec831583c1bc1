"""Where the functions that reduce the grammar's rules, and print custom syntax, are found."""

from __future__ import annotations

import sys
from types import ModuleType

from tfx_opt.support.registry import Registry

SYNTAX_MODULES = Registry[ModuleType]("syntax")
"""By owner: the module whose function `name` reduces the rules that the grammar calls `owner__name`."""


def provide_syntax(owner: str, module_name: str) -> None:
    SYNTAX_MODULES.add(owner, sys.modules[module_name])
