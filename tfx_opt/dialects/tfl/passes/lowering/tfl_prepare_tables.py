from __future__ import annotations

import errno
import os
from functools import partial

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_saved_model import ASSET, bound_inputs
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, variable_name
from tfx_opt.dialects.tf.ops.vocabulary import read_lines
from tfx_opt.dialects.tf.transforms.assets import import_vocabularies, new_path_constant
from tfx_opt.dialects.tf.transforms.initializers import replace_arguments
from tfx_opt.ir import BlockArgument, Builder, Operation, TensorType, Value, erase_all
from tfx_opt.pipeline import module_pass


@module_pass("tfl-prepare-tables")
def prepare_tables(module: Module) -> None:
    """Read a SavedModel's vocabulary files into its tables, since a TFLite model has no assets.

    Only files in the model's folder are opened. Any other use of an asset is an error. A search of a
    `tf.HashTableV2` also gets the shape of its keys, which TensorFlow leaves unknown.
    """
    for search in list(module.walk("tf.LookupTableFindV2")):
        _shape_like_keys(search)
    assets = {argument: symbol for argument, symbol in bound_inputs(module).items() if symbol.name == ASSET}
    for function in functions_in(module):
        if own := {argument: assets[argument] for argument in function.arguments if argument in assets}:
            _embed(module, function, own)
    erase_all([op for op in module.body.ops if op.name == ASSET])


def _shape_like_keys(search: Operation) -> None:
    table, keys, _ = search.operands
    found, unknown = search.result, search.result.type
    if table.defined_by("tf.HashTableV2") and unknown.shape is None and keys.type.shape is not None:
        found.set_type(TensorType(keys.type.shape, unknown.element))
        as_before = Builder.after(search)("tf.Identity", found, type=unknown)
        found.replace_uses(as_before, lambda user: user is not as_before.op)


def _embed(module: Module, function: Func, assets: dict[BlockArgument, Operation]) -> None:
    paths: dict[Value, Operation] = {argument: new_path_constant(asset, "") for argument, asset in assets.items()}
    replace_arguments(function, paths)
    import_vocabularies(function, partial(_read_asset, module))
    for argument, asset in assets.items():
        for user in paths[argument].result.users:
            if user.name != ASSIGN or not _is_never_read(module, user.operands[0]):
                name = asset.get_str("filename")
                error = user.error(f"needs the asset '{name}', but a TFLite model has none")
                raise error.hint("only a vocabulary is read in: a file whose lines a table maps to their numbers")
            opener = user.operands[0].op
            user.erase()
            if opener and not opener.is_used:
                opener.erase()


def _is_never_read(module: Module, handle: Value) -> bool:
    """TensorFlow keeps the path of each asset in a variable."""
    opener = handle.defined_by(HANDLE)
    if opener is None:
        return False
    openers = [op for op in module.walk(HANDLE) if variable_name(op) == variable_name(opener)]
    return all(user.name == ASSIGN for op in openers for user in op.users)


def _read_asset(module: Module, name: str) -> list[bytes]:
    from tfx_opt.interpreter.files import ReadableFiles, folder_of  # It loads numpy.

    folder = folder_of(module)
    path = os.path.join(folder or "", name)
    if not ReadableFiles(folder, (), {})(path):
        raise OSError(errno.EACCES, "it is not in the model's folder")
    return read_lines(path)
