"""The kinds of attribute that HLO has. `name` is the word in the text, and `field` the proto's if that differs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tfx_opt.formats.hlo.program import Computation, Field
from tfx_opt.formats.hlo.shapes import NotHloError
from tfx_opt.ir.spelling import printable, to_bytes

NOTHING = Field("", {})

_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), *range(127, 256))} | {34: '\\"', 92: "\\\\"}


def braced(items: Iterable[object]) -> str:
    return f"{{{','.join(map(str, items))}}}"


def quoted(text: str) -> str:
    return f'"{to_bytes(text).decode("latin-1").translate(_ESCAPES)}"'


def as_unicode(text: str) -> str:
    """A proto's strings must be UTF-8, and the IR's need not be."""
    return to_bytes(text).decode(errors="replace")


def plain(name: str, value: float | str, field: str = "") -> Field:
    """A number, or the word of an enum."""
    return Field(f"{name}={value}", {field or name: value})


def flag(name: str, value: object, field: str = "") -> Field:
    return Field(f"{name}=true", {field or name: True}) if value else NOTHING


def ints(name: str, values: Iterable[int], field: str = "") -> Field:
    values = tuple(values)
    return Field(f"{name}={braced(values)}", {field or name: values})


def ints_if_any(name: str, values: Sequence[int], field: str = "") -> Field:
    return ints(name, values, field) if values else NOTHING


def dimensions(axes: Iterable[int]) -> Field:
    return ints("dimensions", axes)


def iota_axis(axis: int) -> Field:
    return Field(f"iota_dimension={axis}", {"dimensions": [axis]})


def data(name: str, text: str | None) -> Field:
    """A string that the proto holds as bytes."""
    return Field(f"{name}={quoted(text)}", {name: to_bytes(text)}) if text else NOTHING


def nested(field: str, *parts: Field) -> Field:
    """Attributes that the proto keeps in a message of their own."""
    return Field(", ".join([part.text for part in parts if part.text]), {field: merged(parts)})


def merged(fields: Iterable[Field]) -> dict[str, Any]:
    return {name: value for field in fields for name, value in field.message.items()}


def calls(**computations: Computation) -> Field:
    """In the order in which the proto lists them."""
    text = ", ".join([f"{role}=%{computation.name}" for role, computation in computations.items()])
    return Field(text, {"called_computation_ids": [computation.id for computation in computations.values()]})


def call_list(name: str, computations: Sequence[Computation]) -> Field:
    names = ", ".join([f"%{computation.name}" for computation in computations])
    return Field(f"{name}={{{names}}}", {"called_computation_ids": [computation.id for computation in computations]})


def frontend_attributes(entries: Mapping[str, str]) -> Field:
    for key in entries:
        if not re.fullmatch(r"[A-Za-z_][\w.-]*", key, re.ASCII):
            raise NotHloError(f"has the frontend attribute '{printable(key)}', whose name HLO cannot spell")
    text = braced([f"{key}={quoted(value)}" for key, value in entries.items()])
    message = {"map": {key: as_unicode(value) for key, value in entries.items()}}
    return Field(f"frontend_attributes={text}", {"frontend_attributes": message}) if entries else NOTHING


def metadata(op_type: str, op_name: str) -> Field:
    given = {name: value for name, value in (("op_type", op_type), ("op_name", op_name)) if value}
    text = " ".join([f"{name}={quoted(value)}" for name, value in given.items()])
    message = {name: as_unicode(value) for name, value in given.items()}
    return Field(f"metadata={{{text}}}", {"metadata": message}) if given else NOTHING


def window(
    sizes: Sequence[int],
    strides: Sequence[int] | None,
    padding: Sequence[Sequence[int]] | None,
    base_dilations: Sequence[int] | None = None,
    window_dilations: Sequence[int] | None = None,
    reversals: Sequence[int] | None = None,
) -> Field:
    ones, zeros = [1] * len(sizes), [0] * len(sizes)
    columns = {
        "size": sizes,
        "stride": strides or ones,
        "padding_low": [low for low, _ in padding] if padding else zeros,
        "padding_high": [high for _, high in padding] if padding else zeros,
        "base_dilation": base_dilations or ones,
        "window_dilation": window_dilations or ones,
        "window_reversal": list(map(bool, reversals or zeros)),
    }
    spelled: list[tuple[str, Sequence[object], object]] = [
        ("size", sizes, None),
        ("stride", strides or (), 1),
        ("pad", [f"{low}_{high}" for low, high in padding or ()], "0_0"),
        ("lhs_dilate", base_dilations or (), 1),
        ("rhs_dilate", window_dilations or (), 1),
        ("rhs_reversal", list(map(int, reversals or ())), 0),
    ]
    parts = [f"{name}={'x'.join(map(str, values))}" for name, values, default in spelled if set(values) - {default}]
    message = {"dimensions": [dict(zip(columns, row)) for row in zip(*columns.values())]}
    return Field(f"window={{{' '.join(parts)}}}" if parts else "", {"window": message})
