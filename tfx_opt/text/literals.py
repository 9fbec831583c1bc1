"""The meaning of string, symbol and number tokens."""

from __future__ import annotations

import re

from tfx_opt.ir import I1, FloatType, IntegerType
from tfx_opt.ir.spelling import from_bytes, to_bytes
from tfx_opt.ir.types import INDEX
from tfx_opt.text.lalr import Parser

_ESCAPES = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


def string_bytes(parser: Parser, token: str) -> bytes:
    def unescape(match: re.Match[bytes]) -> bytes:
        escape = match[1]
        if len(escape) == 1 and escape not in _ESCAPES:
            raise parser.error("unknown escape in string literal")
        return _ESCAPES.get(escape) or bytes([int(escape, 16)])

    return re.sub(rb"\\([0-9A-Fa-f]{2}|.)", unescape, to_bytes(token[1:-1]))


def string_value(parser: Parser, token: str) -> str:
    return from_bytes(string_bytes(parser, token)) if "\\" in token else token[1:-1]


def symbol_value(parser: Parser, token: str) -> str:
    return string_value(parser, token[1:]) if token[1] == '"' else token[1:]


def integer_value(token: str) -> int:
    return int(token, 16) if "x" in token else int(token)


def scalar_value(parser: Parser, token: str, type: IntegerType | FloatType) -> int:
    """An integer that fits the type, or the bits of a float."""
    if token[0] == '"':
        raise parser.error(f"expected a number of type '{type}', but parsed a string")
    if token[0] in "tf":
        if not isinstance(type, IntegerType) or type.width != 1:
            raise parser.error("expected i1 type for 'true' or 'false' values")
        return int(token == "true")
    if isinstance(type, FloatType):
        return _float_bits(parser, token, type)
    if "." in token:
        raise parser.error("expected integer elements, but parsed floating-point")
    value = integer_value(token)
    if value < 0 and type.is_unsigned:
        raise parser.error("negative integer literal not valid for unsigned integer type")
    # A signless integer may be written with or without its sign.
    spare_bit = value < 0 or type.prefix == "si" or type is INDEX
    if value and (~value if value < 0 else value).bit_length() + spare_bit > type.width:
        raise parser.error(f"integer constant out of range for type '{type}'")
    return int(bool(value)) if type is I1 else type.wrap(value)


def _float_bits(parser: Parser, token: str, type: FloatType) -> int:
    if "." in token:
        return type.format.encode(float(token))
    if not token.startswith("0x"):
        error = parser.error("unexpected decimal integer literal for a floating point value")
        raise error.hint("add a trailing dot to make the literal a float")
    if (bits := int(token, 16)).bit_length() > type.width:
        raise parser.error("hexadecimal float constant out of range for type")
    return bits
