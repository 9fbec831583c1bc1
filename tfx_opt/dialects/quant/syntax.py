"""Reads the types of `quant`, and declares the syntax of its casts."""

from __future__ import annotations

import re

from tfx_opt.dialects.quant.dialect import QUANT
from tfx_opt.dialects.quant.types import AnyQuantizedType, BlockwiseType, CalibratedType, Limits, UniformType
from tfx_opt.ir import F64, I64, Attribute, FloatType, IntegerType, Type
from tfx_opt.ir.floats import FLOAT_FORMATS
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import scalar_value
from tfx_opt.text.reader import Reader

_INTEGER = r"-?(?:0x[0-9a-fA-F]{1,16}|[0-9]{1,20})"
_NUMBER = r"0x[0-9a-fA-F]{1,16}|-?[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]++)?)?"
_STORAGE = rf"(?P<sign>[su]?i|u)(?P<width>[0-9]{{1,9}})(?:<(?P<least>{_INTEGER}):(?P<greatest>{_INTEGER})>)?"
_PAIR = re.compile(rf"({_NUMBER})(?::({_INTEGER}))?")
_SPACE = re.compile(r"\s*+(?://.*\s*+)*+([<>:,{}])\s*+(?://.*\s*+)*+")

_FORMS = {
    "any": (re.compile(rf"<{_STORAGE}(?::(?P<expressed>\w+))?>"), "<i8:f32>"),
    "calibrated": (re.compile(rf"<(?P<expressed>\w+)<(?P<min>{_NUMBER}):(?P<max>{_NUMBER})>>"), "<f32<-1.0:1.0>>"),
    "uniform": (
        re.compile(rf"<{_STORAGE}:(?P<expressed>\w+)(?::(?P<axis>{_INTEGER}),\{{(?P<pairs>.*)\}}|,(?P<pair>[^,]*))>"),
        "<i8:f32, 0.5:-128> or <i8<-127:127>:f32:0, {0.5,0.25}>",
    ),
}
_BY_BLOCKS = re.compile(rf"<{_STORAGE}:(?P<expressed>\w+):(?P<blocks>\{{.*\}})>")


def named_type(reader: Reader, name: str, body: str | None) -> Type:
    if (name, body) not in reader.memo:
        try:
            reader.memo[name, body] = _read(reader, name, _SPACE.sub(r"\1", body or ""))
        except ValueError as error:
            raise reader.error(str(error)) from None
    type: Type = reader.memo[name, body]
    return type


def named_attribute(reader: Reader, name: str, body: str | None, type: Type | None) -> Attribute:
    raise reader.error(f"the 'quant' dialect has no attribute '{name}'")


def _read(reader: Reader, name: str, body: str) -> Type:
    kind = name.removeprefix("!quant.")
    if name == "!quant":
        kind, bracket, rest = body[1:-1].partition("<")
        body = bracket + rest
    if kind not in _FORMS:
        raise ValueError(f"unknown quantized type {kind}")
    form, example = _FORMS[kind]
    if not (parts := form.fullmatch(body) or (kind == "uniform" and _BY_BLOCKS.fullmatch(body))):
        raise ValueError(f"expected '!quant.{kind}' to go on as in {example}")
    if kind == "calibrated":
        return CalibratedType(_expressed(parts), _double(reader, parts["min"]), _double(reader, parts["max"]))
    storage = IntegerType(int(parts["width"]), "ui" if parts["sign"][0] == "u" else "i")
    limits: Limits | None = None
    if parts["least"]:
        limits = _integer(reader, parts["least"]), _integer(reader, parts["greatest"])
    if kind == "any":
        return AnyQuantizedType(storage, _expressed(parts) if parts["expressed"] else None, limits)
    if parts.re is _BY_BLOCKS:
        return BlockwiseType(storage, _expressed(parts), limits, parts["blocks"].replace(",", ", "))
    axis = _integer(reader, parts["axis"]) if parts["axis"] else None
    pairs = [_pair(reader, text) for text in parts["pair" if axis is None else "pairs"].split(",")]
    scales, zero_points = zip(*pairs)
    return UniformType(storage, _expressed(parts), scales, zero_points, axis, limits)


def _expressed(parts: re.Match[str]) -> FloatType:
    if parts["expressed"] not in FLOAT_FORMATS:
        raise ValueError(f"expected a floating-point type to be expressed, but found '{parts['expressed']}'")
    return FloatType(parts["expressed"])


def _pair(reader: Reader, text: str) -> tuple[float, int]:
    if not (pair := _PAIR.fullmatch(text)):
        raise ValueError(f"expected a scale, or 'scale:zero_point', but found '{text}'")
    return _double(reader, pair[1]), _integer(reader, pair[2]) if pair[2] else 0


def _double(reader: Reader, token: str) -> float:
    return float(token) if "." in token else F64.format.decode(scalar_value(reader, token, F64))


def _integer(reader: Reader, token: str) -> int:
    return scalar_value(reader, token, I64)


hand_written("quant", __name__)
QUANT.syntax("qcast dcast scast", "$input attr-dict `:` type($input) `to` type($result)")
