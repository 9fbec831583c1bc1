"""Ordering types by how much they say."""

from __future__ import annotations

from functools import cache

from tfx_opt.dialects.tf.ops.tf_type import HandleType
from tfx_opt.ir import DYNAMIC, TensorType, Type


@cache
def can_be_refined(type: Type) -> bool:
    """Whether a dimension, the rank, or something of what a handle holds is unknown."""
    if not isinstance(type, TensorType):
        return False
    element = type.element
    if isinstance(element, HandleType) and (not element.subtypes or any(map(can_be_refined, element.subtypes))):
        return True
    return not type.has_static_shape


@cache
def meet(current: Type, other: Type) -> Type:
    """`current`, with what it leaves open taken from `other`. Where the two disagree, `current` wins."""
    if current is other or not (isinstance(current, TensorType) and isinstance(other, TensorType)):
        return current
    return _meet_tensors(current, other)


def _meet_tensors(current: TensorType, other: TensorType) -> TensorType:
    shape, element = current.shape, current.element
    if shape is None:
        shape = other.shape
    elif other.shape is not None:
        if len(shape) != len(other.shape):
            return current
        shape = tuple([theirs if ours == DYNAMIC else ours for ours, theirs in zip(shape, other.shape)])
    if isinstance(element, HandleType) and isinstance(other.element, HandleType):
        offered = other.element.subtypes
        if not element.subtypes:
            element = element.with_subtypes(offered)
        elif len(offered) == len(element.subtypes):
            element = element.with_subtypes(list(map(_meet_tensors, element.subtypes, offered)))
    return TensorType(shape, element, current.encoding)
