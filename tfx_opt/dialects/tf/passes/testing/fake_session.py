"""A fake session, and the passes that hand it to the real transformations.

TensorFlow's tests of these transformations assume a session with a few variables, and one vocabulary file. What
those hold is made up here, as the tests show it. No other module knows these names.
"""

from __future__ import annotations

import errno
import os
import posixpath

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_saved_model import global_tensors
from tfx_opt.dialects.tf.transforms.assets import import_vocabularies
from tfx_opt.dialects.tf.transforms.variable_freezing import freeze_variables
from tfx_opt.dialects.tf.transforms.variable_values import (
    VariableValues,
    initialize_variables,
    lift_variables,
    mark_initialized_variables,
)
from tfx_opt.ir import F32, DenseElementsAttr, DenseResourceAttr, TensorType
from tfx_opt.ir.elements import element_bytes
from tfx_opt.pipeline import function_pass, module_pass
from tfx_opt.support.naming import UniqueNames

_VARIABLES: VariableValues = {
    "dense/kernel": DenseElementsAttr.of(TensorType((100, 50), F32), [0]),
    "dense/bias": DenseElementsAttr.of(TensorType((50,), F32), [0]),
    "var1": DenseElementsAttr.of(TensorType((0,), F32), []),
    "var2": DenseElementsAttr.of(TensorType((0,), F32), []),
    "var3": None,
    "invalid_var": None,
}
_MODEL_FOLDER = "fake_model"
_VOCABULARY_PATHS = ("%FILE_PLACEHOLDER", posixpath.join(_MODEL_FOLDER, "assets/tokens.txt"))


def _read_lines(path: str) -> list[bytes]:
    if path not in _VOCABULARY_PATHS:
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    return [b"apple", b"banana", b"grape"]


@module_pass("tf-freeze-variables-test-pass")
def freeze(module: Module) -> None:
    """Run `tf-freeze-variables` with the values of a fake session, in which `var1` and `var2` are empty vectors."""
    freeze_variables(module, _VARIABLES)


@module_pass("tf-saved-model-initialize-variables-in-session-init")
def initialize(module: Module) -> None:
    """Make the `restore_op` initializer assign each variable its value in a fake session."""
    initialize_variables(module, _VARIABLES)


@module_pass("tf-saved-model-lift-variables-test")
def lift(module: Module, *, import_variables_as_dense_resources: bool = False) -> None:
    """Bind the arguments that have a `tf.resource_name` to global tensors, with the values of a fake session."""
    before = set(global_tensors(module))
    lift_variables(module, _VARIABLES)
    if import_variables_as_dense_resources:
        blobs = module.metadata.setdefault("dialect_resources", {}).setdefault("builtin", {})
        names = UniqueNames(blobs)
        for tensor in global_tensors(module):
            if tensor not in before and isinstance(value := tensor.value, DenseElementsAttr):
                name = names.claim(f"dense_elements_{value.type.element}", "_")
                alignment = element_bytes(value.type.element).to_bytes(4, "little")
                data = value.data * value.size if value.is_splat else value.data
                blobs[name] = f'"0x{(alignment + data).hex().upper()}"'
                tensor.set_attr("value", DenseResourceAttr(value.type, name))


@module_pass("tf-saved-model-lift-variables-invalid-session-test")
def lift_without_session(module: Module) -> None:
    """Lift variables with no session, which is an error if there are any."""
    lift_variables(module, None)


@function_pass("tf-saved-model-mark-initialized-variables-test")
def mark(function: Func) -> None:
    """Set `_is_initialized` on each `tf.VarHandleOp`, by whether a fake session has a value for it."""
    mark_initialized_variables(function, _VARIABLES)


@function_pass("tf-saved-model-mark-initialized-variables-invalid-session-test")
def mark_without_session(function: Func) -> None:
    """Mark variables with no session, which leaves them unmarked with a warning."""
    mark_initialized_variables(function, None)


@module_pass("tf-init-text-file-to-import-test")
def import_vocabulary(module: Module) -> None:
    """Run `tf-init-text-file-to-import` as if the file `%FILE_PLACEHOLDER` listed three fruits."""
    for function in functions_in(module):
        import_vocabularies(function, _read_lines)


@module_pass("tf-init-text-file-to-import-saved-model-test")
def import_vocabulary_asset(module: Module) -> None:
    """Run `tf-init-text-file-to-import` on a fake model's folder, whose asset `tokens.txt` lists three fruits."""
    for function in functions_in(module):
        import_vocabularies(function, _read_lines, _MODEL_FOLDER)
