from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers
from tfx_opt.dialects.tf.ops.tf_type import FuncAttr, PlaceholderAttr, ShapeAttr, TensorProtoAttr
from tfx_opt.dialects.tf.ops.tfg import VersionAttr
from tfx_opt.ir import Attribute
from tfx_opt.ir.attributes import OpaqueAttr
from tfx_opt.pipeline import module_pass

_PREFIXES = ("tf.", "tf_")


@module_pass("tf-strip-tf-attributes")
def strip_tf_attributes(module: Module) -> None:
    """Remove TensorFlow's attributes from the module, its functions, and their arguments and results.

    Those are the ones whose name starts with `tf.` or `tf_`, or whose value is of a TensorFlow dialect.
    """
    if needed := initializers(module):
        error = needed[0].error("is an initializer, which the SavedModel could not name without its attributes")
        raise error.hint("quant-merge-initializer-function-ops-to-main makes it part of @main")
    module.set_attrs(_foreign(module.attributes))
    for function in module.walk(Func):
        function.set_attrs(_foreign(function.attributes))
        function.set_argument_attrs([_foreign(attributes) for attributes in function.argument_attrs()])
        function.set_result_attrs([_foreign(attributes) for attributes in function.result_attrs()])


def _foreign(attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
    return {name: value for name, value in attributes.items() if not (name.startswith(_PREFIXES) or _is_tf(value))}


def _is_tf(value: Attribute) -> bool:
    if isinstance(value, OpaqueAttr):
        return value.text.removeprefix("#").startswith(_PREFIXES)
    return isinstance(value, FuncAttr | PlaceholderAttr | ShapeAttr | TensorProtoAttr | VersionAttr)
