from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.variables import value_type_of
from tfx_opt.dialects.tfl.rules.legalize.variables import CAN_LEGALIZE, VARIABLES
from tfx_opt.ir import FALSE
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet


@module_pass("tfl-legalize-variables-tf")
def legalize_variables(module: Module) -> None:
    """Turn the handles, reads and assignments of resource variables into TFLite's.

    Nothing changes if `tfl-analyze-variables-pass` has found another use of a variable. A variable of a type that
    TFLite cannot store stays as it is.
    """
    if module.attributes.get(CAN_LEGALIZE) is not FALSE and any(VARIABLES.rules_for(op.name) for op in module.walk()):
        VARIABLES.apply(module)
        _warn_of_changing_shapes(module)
        apply_rules(module, RuleSet())  # Drops the handles that nothing uses, and gathers constants.


def _warn_of_changing_shapes(module: Module) -> None:
    handles = {handle.get_str("shared_name"): handle for handle in module.walk("tfl.var_handle")}
    for name, handle in handles.items():
        if (held := value_type_of(handle.result)) and not held.has_static_shape:
            handle.warn(f"the variable '{name}' has no fixed shape: if it changes, run the model without XNNPACK")
