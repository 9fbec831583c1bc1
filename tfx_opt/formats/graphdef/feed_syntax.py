"""Reads feeds as `tf-mlir-translate` spells them: lists of names, of types and of shapes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from tfx_opt.dialects.tf.ops.data_types import ELEMENTS_BY_NAME
from tfx_opt.dialects.tf.ops.tf_type import HandleType
from tfx_opt.formats.graphdef.boundary import Feed
from tfx_opt.ir import DYNAMIC, Shape, TensorType, Type


def parse_names(text: str | None) -> list[str]:
    return [name.strip() for name in (text or "").split(",") if name.strip()]


def parse_feeds(names: str | None, types: str | None, shapes: str | None) -> list[Feed]:
    """Such as `x,y:1`, `DT_FLOAT,DT_RESOURCE(2,3:DT_INT32)` and `1,?,3:*`. Raises ValueError."""
    feeds = parse_names(names)
    elements = (
        [parse_element(text.strip()) for text in re.split(r",(?![^(]*\))", types)] if types else [None] * len(feeds)
    )
    dimensions: Sequence[Shape | Literal["declared"] | None] = ["declared"] * len(feeds)
    if shapes is not None and (shapes or feeds):
        dimensions = [parse_shape(text) for text in shapes.split(":")] if shapes else [()] * len(feeds)
    for kind, items in (("data types", elements), ("shapes", dimensions)):
        if len(items) != len(feeds):
            raise ValueError(f"there are {len(feeds)} input arrays, but {len(items)} input {kind}")
    return list(map(Feed, feeds, elements, dimensions))


def parse_shape(text: str) -> Shape | None:
    if text.strip() == "*":
        return None
    sizes = [size.strip() for size in text.split(",") if size.strip()]  # Python prints a vector's shape as "3,".
    if not all(re.fullmatch(r"\?|-1|[0-9]{1,18}", size) for size in sizes):
        raise ValueError(f"'{text}' is not a shape, such as 1,?,3 or *")
    return tuple([DYNAMIC if size == "?" else int(size) for size in sizes])


def parse_element(text: str) -> Type | None:
    if not text:
        return None
    if held := re.fullmatch(r"(\w+)\((?:(.*):)?(\w+)\)", text):
        handle, element = _named(held[1]), _named(held[3])
        if not isinstance(handle, HandleType):
            raise ValueError(f"only DT_RESOURCE and DT_VARIANT hold another type, not {held[1]}")
        return handle.with_subtypes([TensorType(parse_shape(held[2] or ""), element)])
    return _named(text)


def _named(name: str) -> Type:
    if name not in ELEMENTS_BY_NAME:
        raise ValueError(f"'{name}' is not a data type, such as DT_FLOAT, DT_INT32 or DT_STRING")
    return ELEMENTS_BY_NAME[name]
