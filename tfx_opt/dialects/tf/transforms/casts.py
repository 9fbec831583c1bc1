"""Casts between two types that one value can have."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.ir import Builder, Type, Value


def cast_to(build: Builder, value: Value, type: Type) -> Value:
    """`value` itself if it has the type, else a `tf.Cast` of it."""
    return value if value.type is type else build("tf.Cast", value, type=type, Truncate=False)


def cast_all(build: Builder, values: Iterable[Value], types: Iterable[Type]) -> list[Value]:
    return [cast_to(build, value, type) for value, type in zip(values, types, strict=True)]
