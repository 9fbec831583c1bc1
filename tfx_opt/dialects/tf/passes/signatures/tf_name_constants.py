from __future__ import annotations

from collections import Counter

from tfx_opt.dialects.func import Func
from tfx_opt.ir.locations import NameLoc, own_node_names
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.pipeline import function_pass


@function_pass("tf-name-constants")
def name_constants(function: Func) -> None:
    """Name a constant that shares its name after an op that uses it, as `dense/BiasAdd/constant`.

    Folding gives new weights the location of the op that they are for. As they come first, an export would give
    them that op's name, and a user who fetches it would get the weights.
    """
    names = {op: own[-1] for op in function.regions[0].walk() if (own := own_node_names(op.location))}
    counts = Counter(names.values())
    for op, name in names.items():
        if CONSTANT in op.spec.traits and counts[name] > 1:
            user = next((names[user] for user in op.result.users if user in names), name)
            op.set_location(NameLoc(f"{user}/constant"))
