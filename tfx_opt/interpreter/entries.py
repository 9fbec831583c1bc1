"""The functions that a module offers to its callers, and their names."""

from __future__ import annotations

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.program import Program
from tfx_opt.support.suggestions import suggestion

_MOST_LISTED = 10


def entries_of(program: Program) -> dict[str, Func]:
    """The public functions but for initializers, or all if none is public. One may have several names."""
    functions = _defined(program)
    public = [function for function in functions if function.is_public] or functions
    return {
        name: function
        for function in public
        if function not in program.initializers
        for name in [name for each in program.conventions for name in each.signature_names(function)]
        or [function.symbol]
    }


def main_entry(program: Program) -> Func | None:
    """The one to run if none is named."""
    entries = entries_of(program)
    known = entries | {function.symbol: function for function in _defined(program)}
    for name in ["main", *[convention.main_signature for convention in program.conventions]]:
        if name in known:
            return known[name]
    return next(iter(entries.values())) if len(set(entries.values())) == 1 else None


def find_entry(program: Program, name: str | None) -> Func:
    if name is None:
        if function := main_entry(program):
            return function
        names = list(entries_of(program))[:_MOST_LISTED]
        choices = f": choose one of {', '.join(names)} with --entry" if names else ""
        raise InputError(program.module, f"there is no function @main to run{choices}")
    name = name.removeprefix("@")
    known = entries_of(program) | {function.symbol: function for function in _defined(program)}
    if name not in known:
        raise InputError(program.module, f"there is no function @{name} to run{suggestion(name, known)}")
    return known[name]


def _defined(program: Program) -> list[Func]:
    return [function for function in functions_in(program.module) if not function.is_declaration]
