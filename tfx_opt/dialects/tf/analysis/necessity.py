"""Which ops a model can do without."""

from __future__ import annotations

from tfx_opt.analysis.effects import is_dead_if_unused, is_effect_free
from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.spec import FEED, TERMINATOR

_GENERATORS = ("tf.RandomUniform", "tf.RandomUniformInt", "tf.RandomStandardNormal", "tf.TruncatedNormal")
"""Each has a state that no other op sees."""


def is_needed_only_for_results(op: Operation) -> bool:
    """Unlike `is_dead_if_unused`, this knows of the stateless ops that the dialect does not model."""
    if is_dead_if_unused(op) or op.name in _GENERATORS:
        return True
    is_plain = not op.regions and not op.interface(ControlFlow, opaque=True) and bool(op.results)
    return is_plain and is_effect_free(op) and op.spec.traits.isdisjoint((FEED, TERMINATOR))
