"""What the encodings of `stablehlo`, `mhlo`, `chlo` and `vhlo` share: an attribute is its fields, in their order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from tfx_opt.dialects.hlo.ops.attributes import CLASSES
from tfx_opt.formats.bytecode.entries import Entry
from tfx_opt.formats.bytecode.output import Output
from tfx_opt.ir import Attribute, Type
from tfx_opt.ir.attributes import OpaqueAttr
from tfx_opt.ir.spelling import quote
from tfx_opt.ir.structured import Field
from tfx_opt.ir.types import OpaqueType


def _words(field: Field) -> list[str | None]:
    """An enum's words, by their numbers. Only the distributions start at 1."""
    return [None, *field.cases] if "UNIFORM" in field.cases else [*field.cases]


def decoder(name: str, dialect: str) -> Callable[[Entry], Attribute]:
    """Reads an attribute such as "dot"."""
    made = CLASSES[name][dialect]

    def decode(entry: Entry) -> Any:
        return made(*[_read(entry, field) for field in made.layout.fields.values()])

    return decode


def _read(entry: Entry, field: Field) -> object:
    if field.cases:
        word = entry.pick(_words(field), "case")
        if word is None:
            raise ValueError("there is no case 0")
        return word
    if field.is_list:
        return entry.shape() if field.name == "bounds" else entry.integers()
    readers: dict[type, Callable[[], object]] = {
        int: entry.signed,
        float: entry.double,
        bool: entry.boolean,
        Type: entry.type,
        Attribute: entry.attribute,
    }
    return readers[field.kind]()


def write_fields(output: Output, attribute: Any, write_attribute: Callable[[Attribute], None]) -> None:
    for field in attribute.layout.fields.values():
        value = getattr(attribute, field.name)
        if field.cases:
            output.number(_words(field).index(value))
        elif field.name == "bounds":
            output.shape(value)
        elif field.is_list:
            output.many(output.signed, value)
        else:
            writers: dict[type, Callable[[Any], None]] = {int: output.signed, float: output.double}
            writers.get(field.kind, write_attribute)(value)


# Those that we keep as text.


def future(entry: Entry) -> Type:
    return OpaqueType(f"!stablehlo.future<{_joined(entry.many(entry.type))}>")


def sub_axis(entry: Entry) -> Attribute:
    return OpaqueAttr(f"#stablehlo<sub_axis_info({entry.signed()}){entry.signed()}>")


def axis(name: str, part: Attribute | None) -> Attribute:
    info = "" if part is None else f", sub_axis_info = {str(part).removeprefix('#stablehlo<sub_axis_info')[:-1]}"
    return OpaqueAttr(f"#stablehlo.axis_ref<name = {quote(name)}{info}>")


def mesh_axis(name: str, size: int) -> Attribute:
    return OpaqueAttr(f"#stablehlo.mesh_axis<name = {quote(name)}, size = {size}>")


def mesh(axes: Iterable[Attribute], devices: Attribute | None) -> Attribute:
    listed = _joined([str(each).removeprefix("#stablehlo.mesh_axis") for each in axes])
    return OpaqueAttr(f"#stablehlo.mesh<axes=[{listed}]{'' if devices is None else f', device_ids={devices}'}>")


def mesh_groups(mesh: Attribute, axes: Iterable[Attribute]) -> Attribute:
    return OpaqueAttr(f"#stablehlo.replica_group_mesh_axes<mesh = {mesh}, axes = [{_joined(axes)}]>")


def _joined(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
