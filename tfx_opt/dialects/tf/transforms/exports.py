"""Takes away what makes a function a part of a SavedModel's interface."""

from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES
from tfx_opt.ir import Attribute
from tfx_opt.ir.symbols import set_visibility


def without_metadata(attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
    return {name: value for name, value in attributes.items() if not name.startswith("tf_saved_model.")}


def strip_signature(function: Func) -> None:
    """Its arguments and results lose their index paths and bindings."""
    function.set_argument_attrs(list(map(without_metadata, function.argument_attrs())))
    function.set_result_attrs(list(map(without_metadata, function.result_attrs())))


def unexport(function: Func) -> None:
    """Make it a private function, which others may call."""
    set_visibility(function, "private")
    function.remove_attr(EXPORTED_NAMES)
    strip_signature(function)
