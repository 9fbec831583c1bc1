from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.ir import SymbolTable
from tfx_opt.ir.attribute_access import SYMBOL_NAME
from tfx_opt.ir.symbols import rename_references, symbol_uses
from tfx_opt.pipeline import module_pass
from tfx_opt.support.suggestions import suggestion


@module_pass("tfl-trim-funcs-tf")
def trim_functions(module: Module, *, trim_funcs_allowlist: tuple[str, ...] = ()) -> None:
    """Erase the functions that `trim-funcs-allowlist` does not name, if it names any.

    Unless `@main` is among them, the first becomes `@main`. It is an error if what stays refers to what goes.
    """
    if not trim_funcs_allowlist:
        return
    functions = {function.symbol: function for function in functions_in(module)}
    for name in trim_funcs_allowlist:
        if name not in functions:
            raise module.plain_error(f"there is no function {name!r} to keep{suggestion(name, list(functions))}")
    dropped = {name: function for name, function in functions.items() if name not in trim_funcs_allowlist}
    going = set(dropped.values())
    for user, reference in symbol_uses(module):
        if reference.name in dropped and module.body.ancestor_of(user) not in going:
            raise user.plain_error(f"{reference.name} is not in the funcs allowlist")
    for function in dropped.values():
        function.erase()
    if SymbolTable(module).get("main") is None:
        functions[trim_funcs_allowlist[0]].set_attr(SYMBOL_NAME, "main")
        rename_references(module, {trim_funcs_allowlist[0]: "main"})
