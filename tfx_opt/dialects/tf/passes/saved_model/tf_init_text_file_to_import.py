from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.vocabulary import read_lines
from tfx_opt.dialects.tf.transforms.assets import import_vocabularies
from tfx_opt.pipeline import function_pass


@function_pass("tf-init-text-file-to-import")
def text_file_to_import(function: Func, *, tf_saved_model_dir: str = "") -> None:
    """Put a vocabulary file into the module: fill from constants each table that maps lines to their numbers.

    The table and the constant that names the file must be in the function, so run
    `tf-saved-model-asset-sinking` and `inline` first.

    This pass opens the files that the module names, which only asking for it allows, and copies them into
    its output. It reads only regular files. For a model that you do not trust, give `tf-saved-model-dir`:
    then only the last part of a name counts, and is looked up in that model's `assets` folder.
    """
    import_vocabularies(function, read_lines, tf_saved_model_dir)
