"""Reductions, by the name of the op that combines two elements or with a body of the rule's own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfx_opt.dialects.hlo.rules.building.constants import highest, lowest, scalar
from tfx_opt.dialects.hlo.rules.building.drafts import body, hlo
from tfx_opt.dialects.hlo.rules.building.layout import expand_dims
from tfx_opt.dialects.hlo.rules.building.operands import tensor
from tfx_opt.dialects.hlo.rules.building.sizes import noted, sizes_of, type_of
from tfx_opt.ir import Region, Type, Value


def identity_of(name: str, element: Type) -> Value:
    """The scalar that "add", "multiply", "maximum", "minimum", "and" or "or" leaves everything unchanged with."""
    if name in ("maximum", "minimum"):
        return scalar(lowest(element) if name == "maximum" else highest(element), element)
    return scalar(1 if name in ("multiply", "and") else 0, element)


def combiner(name: str, element: Type) -> Region:
    """A body that applies the op to two scalars."""
    return body([tensor((), element)] * 2, hlo[name])


def reduce_with(
    combine: Callable[..., Value | Sequence[Value]],
    inputs: Sequence[Value],
    starts: Sequence[Value],
    axes: Sequence[int],
) -> list[Value]:
    """`combine` takes a scalar for each input, then a second one for each."""
    sizes = [size for axis, size in enumerate(sizes_of(inputs[0])) if axis not in axes]
    types = [type_of(sizes, start.type.element) for start in starts]
    region = body([start.type for start in starts] * 2, combine)
    results = hlo.results("reduce", list(inputs), list(starts), dimensions=list(axes), regions=[region], types=types)
    return [noted(result, sizes) for result in results]


def reduce(name: str, x: Value, axes: Sequence[int], *, keep: bool = False) -> Value:
    """With `keep`, the axes stay with a size of 1."""
    [reduced] = reduce_with(hlo[name], [x], [identity_of(name, x.type.element)], axes)
    return expand_dims(reduced, axes) if keep else reduced


def reduce_window(name: str, x: Value, sizes: Sequence[int], **geometry: Any) -> Value:
    """`geometry` is the op's other attributes: `window_strides`, `padding`, and the dilations."""
    start, region = identity_of(name, x.type.element), combiner(name, x.type.element)
    return hlo.results("reduce_window", [x], [start], window_dimensions=list(sizes), regions=[region], **geometry)[0]
