"""Reads which axes one of XLA's ops works along, for a lowering."""

from __future__ import annotations

from tfx_opt.dialects.tf import protos
from tfx_opt.ir import Operation, StringAttr
from tfx_opt.rewrite.expressions import Decline


def dimension_numbers(op: Operation, kind: str) -> protos.Proto:
    text = op.get_attr("dimension_numbers", StringAttr)
    try:
        return protos.decode(f"xla.{kind}DimensionNumbers", text.data if text else b"")
    except protos.ProtoError:
        raise Decline("its dimension numbers cannot be read") from None
