"""The types of loop variables. They keep their shapes, unless the loop is marked `shape_invariant`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible, subtypes_of, with_element
from tfx_opt.ir import Operation, TensorType, Type
from tfx_opt.shapes.dims import either

ON_TRIAL = "_shapes_on_trial"
"""Marks a loop that is only assumed to keep its shapes. Whoever assumed that looks at what the body returns."""


def types_inside(loop: Operation, current: Sequence[Type]) -> list[Type]:
    """The types for the arguments of the condition and the body, which are now `current`."""
    if not loop.get_flag("shape_invariant"):
        return loop.operand_types
    return list(map(_type_inside, loop.operand_types, loop.result_types, current))


def _type_inside(initial: Type, final: Type, current: Type) -> Type:
    if initial is final:
        return initial
    if initial.rank is not None and initial.rank == final.rank:
        return TensorType(either(initial.shape, final.shape), initial.element)
    return _with_subtypes_of(initial, current)


def types_after(loop: Operation, returned: Sequence[Type]) -> list[Type]:
    """What is known of the results, given the types that the body returns."""
    if loop.get_flag(ON_TRIAL):
        return loop.operand_types
    if not loop.get_flag("shape_invariant"):
        for index, (initial, last) in enumerate(zip(loop.operand_types, returned)):
            if initial is not last and not are_cast_compatible(initial, last):
                error = loop.error(f"changes the shape of its variable {index}, from '{initial}' to '{last}'")
                raise error.hint("only a loop with 'shape_invariant' may do so, and XLA compiles none that does")
        return loop.operand_types
    # The body may never run, so only what holds before it and after it holds for the result.
    return [
        TensorType(either(initial.shape, last.shape), _with_subtypes_of(initial, last).element)
        for initial, last in zip(loop.operand_types, returned)
    ]


def _with_subtypes_of(source: Type, type: Type) -> Type:
    return with_element(type, source.element) if subtypes_of(source) else type
