from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.hlo.transforms.main_function import rename_to_main
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION
from tfx_opt.dialects.tf.ops.tf_saved_model import INITIALIZER_TYPE
from tfx_opt.pipeline import module_pass


@module_pass("rename-entrypoint-to-main")
def rename_entry(module: Module) -> None:
    """Call the module's one entry `@main`. That is its public function with a `tf.entry_function`, or its only one.

    Initializers do not count. It is an error if there is no entry, or if there are several.
    """
    public = [each for each in functions_in(module) if each.is_public and INITIALIZER_TYPE not in each.attributes]
    entries = [each for each in public if ENTRY_FUNCTION in each.attributes] or public
    if len(entries) != 1:
        raise module.plain_error(f"the module must have one entry, but has {len(entries)}")
    rename_to_main(module, entries[0])
