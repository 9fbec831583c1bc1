"""The encodings of `sparse_tensor`, which are passed through, but printed as MLIR does: on one line, by an alias."""

from __future__ import annotations

from tfx_opt.ir import Attribute, Type
from tfx_opt.ir.attributes import OpaqueAttr
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.opaque import opaque_text
from tfx_opt.text.reader import Reader


class Encoding(OpaqueAttr):
    __slots__ = ()
    alias_stem = "sparse"


def named_attribute(reader: Reader, name: str, body: str | None, type: Type | None) -> Attribute | None:
    if name != "#sparse_tensor.encoding":
        return None
    lines = [line.partition("//")[0] for line in opaque_text(reader, name, body).splitlines()]
    return Encoding(" ".join(" ".join(lines).split()), type)


hand_written("sparse_tensor", __name__)
