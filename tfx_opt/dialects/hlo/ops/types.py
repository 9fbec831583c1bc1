"""Tokens, and the bounds that a tensor's dynamic sizes may have."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.attributes import Bounds, in_dialect
from tfx_opt.ir import DYNAMIC, Attribute, Shape, TensorType, Type
from tfx_opt.ir.types import TokenType

TOKEN = TokenType("!stablehlo.token")
MHLO_TOKEN = TokenType("!mhlo.token")
TOKENS = {"stablehlo": TOKEN, "mhlo": MHLO_TOKEN}


def bounds_of(type: Type) -> Shape | None:
    """The greatest size of each dimension, `DYNAMIC` where none is given; None for a type that has no bounds."""
    encoding = type.encoding if isinstance(type, TensorType) else None
    found = in_dialect(encoding, "stablehlo") if isinstance(encoding, Attribute) else None
    return found.bounds if isinstance(found, Bounds) else None


def bounded(shape: Shape, element: Type, bounds: Shape, dialect: str = "stablehlo") -> TensorType:
    """A tensor type with those of these bounds that belong to a dynamic size."""
    kept = [bound if size == DYNAMIC else DYNAMIC for size, bound in zip(shape, bounds)]
    is_bounded = any(bound != DYNAMIC for bound in kept)
    return TensorType(shape, element, in_dialect(Bounds(kept), dialect) if is_bounded else None)
