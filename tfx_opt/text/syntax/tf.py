"""`tf` ops have only the generic syntax, and the dialect has no types or attributes of its own."""

from __future__ import annotations

from tfx_opt.ir import Type
from tfx_opt.text.reader import Reader


def named_type(reader: Reader, name: str, body: str | None) -> Type:
    raise reader.error(f"dialect 'tf' provides no type '{name}'").hint("TensorFlow's types are in `!tf_type`")
