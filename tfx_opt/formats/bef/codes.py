"""The codes of attributes and of types."""

from __future__ import annotations

import re
from enum import IntEnum

from tfx_opt.ir import types as t
from tfx_opt.ir.elements import element_bytes, scalar_type


class Code(IntEnum):
    """Those of the attributes that are no numbers."""

    STRING = 16
    TYPE = 25
    FUNCTION = 26
    SHAPE = 27
    DENSE = 28
    NESTED_SYMBOL = 29
    AGGREGATE = 30
    ARRAY = 128
    """Added to the code of the elements."""
    EMPTY_ARRAY = 136


_NUMBERS = [t.UI8, t.UI16, t.UI32, t.UI64, t.I1, t.I8, t.I16, t.I32, t.I64, t.F32, t.F64, t.COMPLEX64, t.COMPLEX128]
NUMBER_TYPES: dict[int, t.Type] = dict(enumerate([*_NUMBERS, t.F16, t.BF16], 1))
NUMBER_CODES = {type: code for code, type in NUMBER_TYPES.items()}

_OTHERS = ["string", "resource", "variant", "quint8", "quint16", "qint8", "qint16", "qint32"]
TYPE_NAMES = {code: str(type) for code, type in NUMBER_TYPES.items()}
TYPE_NAMES |= {code: f"!corert.{name}" for code, name in enumerate(_OTHERS, Code.STRING)}
TYPE_CODES = {name: code for code, name in TYPE_NAMES.items()}

SHAPE_PREFIX = "#corert.shape"
_SIZE = r"(?:\d{1,18}|\?)"
SHAPE_TEXT = re.compile(rf"{re.escape(SHAPE_PREFIX)}<(\*|(?:{_SIZE}(?:x{_SIZE})*)?)>")
HEADER_SIZE = 8
MAX_RANK = 255


def alignment_of(code: int) -> int:
    """Of a number, or of a type."""
    return 1 if code == Code.TYPE else element_bytes(scalar_type(NUMBER_TYPES[code]))
