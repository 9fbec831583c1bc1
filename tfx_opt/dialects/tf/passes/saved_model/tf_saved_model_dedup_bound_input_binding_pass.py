from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import BOUND_INPUT
from tfx_opt.ir import Attribute, Value
from tfx_opt.pipeline import function_pass


@function_pass("tf-saved-model-dedup-bound-input-binding-pass")
def merge_bound_inputs(function: Func) -> None:
    """Merge the arguments that are bound to one global tensor or asset, as a finished SavedModel requires."""
    first: dict[Attribute, Value] = {}
    repeated = []
    for argument, attributes in zip(function.arguments, function.argument_attrs()):
        if BOUND_INPUT in attributes and (kept := first.setdefault(attributes[BOUND_INPUT], argument)) is not argument:
            argument.replace_uses(kept)
            repeated.append(argument.index)
    if repeated:
        function.erase_arguments(repeated)
