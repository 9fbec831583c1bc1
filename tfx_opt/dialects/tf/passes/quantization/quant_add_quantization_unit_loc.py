from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.quantization.spots import KINDS
from tfx_opt.dialects.tf.transforms.quantization.units import Unit, unit_in
from tfx_opt.ir.locations import FusedLoc, NameLoc, node_name
from tfx_opt.pipeline import function_pass


@function_pass("quant-add-quantization-unit-loc")
def add_quantization_units(function: Func) -> None:
    """Note in the location of each op that may be quantized which node it is, and of which function.

    The call that replaces the op gets that location. Only a location as the importer writes it changes, such as
    `fused["Conv2D:", "model/conv@function"]`.
    """
    for op in function.walk():
        if op.name not in KINDS or unit_in(location := op.location.resolved()):
            continue
        match location:
            case FusedLoc(parts=(NameLoc(name=label), *_)) if label.endswith(":"):
                if name := node_name(location, with_function=True):
                    node, _, owner = name.partition("@")
                    op.set_location(Unit(label.removesuffix(":"), node, owner or function.symbol).location())
