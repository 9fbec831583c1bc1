"""Reads a `QuantizationInfo`, the protobuf text in which TensorFlow's converter is told the ranges of tensors."""

from __future__ import annotations

import math
import re
from functools import cache
from typing import Any, NamedTuple

_MESSAGES = {
    "MinMax": {"min": "float", "max": "float"},
    "Affine": {"scale": "float", "zero_point": "int32"},
    "Params": {"min_max": "MinMax", "affine_params": "Affine"},
    "Meta": {"num_bits": "int32", "quantize_axis": "int32", "range_min": "float", "range_max": "float"},
    "Entry": {"name": "string", "name_regex": "string", "params": "repeated Params", "meta": "Meta"},
    "QuantizationInfo": {"entries": "repeated Entry"},
}


class Range(NamedTuple):
    lows: list[float]
    highs: list[float]
    axis: int | None
    """If there is one, each index along it has its own range."""
    result: int | None = None
    """The one result of the op that it is for. None stands for all."""


class Ranges:
    def __init__(self, text: str) -> None:
        """Raises `ValueError` if the text is no such message."""
        from google.protobuf import text_format

        try:
            message = text_format.Parse(text, _message_class()())
        except text_format.ParseError as error:
            raise ValueError(str(error)) from None
        self.is_empty = not message.entries
        self._by_name: dict[str, list[Range]] = {}
        self._by_pattern: list[tuple[re.Pattern[str], Range]] = []
        for entry in message.entries:
            self._add(entry)

    def of(self, node: str) -> list[Range]:
        """Those that name the node, or else the first whose pattern is found in its name."""
        return self._by_name.get(node) or [range for pattern, range in self._by_pattern if pattern.search(node)][:1]

    def _add(self, entry: Any) -> None:
        label = entry.name or entry.name_regex
        lows, highs = [each.min_max.min for each in entry.params], [each.min_max.max for each in entry.params]
        if not label:
            raise ValueError("an entry needs a name or a name_regex")
        if not entry.params or not all(each.HasField("min_max") for each in entry.params):
            raise ValueError(f"'{label}' needs params with a min_max")
        if not all(-math.inf < low <= high < math.inf for low, high in zip(lows, highs)):
            raise ValueError(f"'{label}' needs a finite min that is at most its max")
        range = Range(lows, highs, entry.meta.quantize_axis if len(lows) > 1 else None)
        if entry.name:
            node, _, port = entry.name.rpartition(":")
            has_port = bool(node) and port.isdecimal()
            own = self._by_name.setdefault(node if has_port else entry.name, [])
            own.append(range._replace(result=int(port) if has_port else None))
            return
        try:
            self._by_pattern.append((re.compile(entry.name_regex), range))
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"'{label}' is no regular expression: {error}") from None


@cache
def _message_class() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="ranges.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, (field_name, declared) in enumerate(fields.items(), 1):
            repeated, _, type = declared.rpartition(" ")
            field = message.field.add(name=field_name, number=number)
            field.label = field.LABEL_REPEATED if repeated else field.LABEL_OPTIONAL
            if type in _MESSAGES:
                field.type, field.type_name = field.TYPE_MESSAGE, f".{type}"
            else:
                field.type = getattr(field, f"TYPE_{type.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("QuantizationInfo"))
