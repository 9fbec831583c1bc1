"""Where a rewrite must keep the gradient as well as the value: in what `tf.SymbolicGradient` differentiates."""

from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of, lasting_facts
from tfx_opt.analysis.calls import functions_reached, referenced_functions
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, SymbolTables
from tfx_opt.rewrite.pins import pinning_attribute

OWN_GRADIENT = "tf.gradient"
"""On a function: another function that stands for its derivative."""
GRADIENT_OVERRIDE = "_gradient_op_type"
"""On an op: the name of a gradient to use in place of the op's own."""


def differentiated_functions(module: Operation) -> set[Func]:
    """The functions that a `tf.SymbolicGradient` names, and all that they reach."""
    # Few modules take a gradient, and no pass adds one, so most are searched only once.
    takes_none = lasting_facts(differentiated_functions)
    gradients = [] if module in takes_none else list(module.walk("tf.SymbolicGradient"))
    if not gradients:
        takes_none[module] = True
        return set()
    symbols = SymbolTables()
    return set(functions_reached([f for op in gradients for f in referenced_functions(op, symbols)], symbols))


@pinning_attribute(OWN_GRADIENT, GRADIENT_OVERRIDE)
def is_differentiated(op: Operation) -> bool:
    function = op.enclosing(Func)
    module = function.parent if function else None
    return module is not None and function in analysis_of(module, differentiated_functions)


def overrides_gradient(op: Operation) -> bool:
    """Whether the op stands for a gradient that an equal computation would not give."""
    return GRADIENT_OVERRIDE in op.attributes and is_differentiated(op)
