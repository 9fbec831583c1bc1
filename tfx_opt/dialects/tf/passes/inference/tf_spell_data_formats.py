from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import ALWAYS_SPELLED
from tfx_opt.pipeline import module_pass

_DATA_FORMAT = "data_format"


@module_pass("tf-spell-data-formats")
def spell_data_formats(module: Module) -> None:
    """Have an export write each `data_format`, even if it is the default and the input left it out.

    A SavedModel is saved without its defaults, but OpenCV learns the layout of a graph's input from this one.
    """
    if any(_DATA_FORMAT in op.spec.attributes for op in module.walk()):
        module.set_attr(ALWAYS_SPELLED, [_DATA_FORMAT])
