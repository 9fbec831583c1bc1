from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, ENTRY, ORIGINAL_ENTRY
from tfx_opt.ir import SymbolTable
from tfx_opt.ir.symbols import in_same_scope, rename_references
from tfx_opt.pipeline import module_pass


@module_pass("tf-stablehlo-restore-function-name")
def restore_function_name(module: Module) -> None:
    """Give the `_entry_function` of each `tf.XlaCallModule` the name in its `_original_entry_function`.

    Serializing renames it to `@main`. A name that is taken gets a suffix, and a public function keeps its own.
    """
    table = SymbolTable(module)
    names: dict[str, str] = {}
    for call in [op for op in in_same_scope(module) if op.name == CALL_MODULE]:
        name, original = call.get_symbol(ENTRY), call.get_str(ORIGINAL_ENTRY)
        entry = table.get(name)
        if name and original and name not in names and isinstance(entry, Func) and not entry.is_public:
            entry.set_attr("sym_name", original)
            names[name] = table.insert(entry)
    rename_references(module, names)
