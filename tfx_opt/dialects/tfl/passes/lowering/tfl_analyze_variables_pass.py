from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tfl.rules.legalize.variables import CAN_LEGALIZE, is_foreign_use
from tfx_opt.ir import Operation
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass


@module_pass("tfl-analyze-variables-pass")
def analyze_variables(module: Module) -> None:
    """Note on the module, as `tfl._legalize_tfl_variables`, whether its variables can become TFLite's.

    They can if they are only read, assigned, and passed to calls, loops and branches.
    """
    module.set_attr(CAN_LEGALIZE, all(_is_overlooked(op) for op in module.walk() if is_foreign_use(op)))


def _is_overlooked(op: Operation) -> bool:
    change = "this dataset op will get a variable of TFLite's, which its kernel cannot use"
    return op.name.endswith("Dataset") and take_hazard(op, change)
