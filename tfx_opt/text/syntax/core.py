"""Reads ops in generic form, blocks, regions, aliases and file metadata."""

from __future__ import annotations

import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

from tfx_opt.ir import Attribute, Block, DictAttr, FunctionType, Location, Operation, Region, Type, Value
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES, Attributes
from tfx_opt.ir.forms import Form
from tfx_opt.ir.locations import SourceLoc
from tfx_opt.ir.spec import OpSpec
from tfx_opt.text.hooks import OLD_ATTRIBUTES
from tfx_opt.text.literals import string_value
from tfx_opt.text.reader import Argument, Reader

MAX_ALIAS_GROWTH = 16 << 20
MAX_ALIAS_DEPTH = 1000
_ALIAS = re.compile(r"[#!][\w$.-]+")
_GAPS = re.compile(r"//.*|\s")
_OLD_ATTRIBUTES = frozenset(OLD_ATTRIBUTES.names())

Head = tuple[OpSpec, list[str]]


class Tail:
    """An op's properties, attributes and type. Many ops share one."""

    __slots__ = ("properties", "attributes", "type", "by_spec", "_variants")

    def __init__(self, properties: Attribute | None, attributes: Attributes, type: FunctionType) -> None:
        self.properties = properties
        self.attributes = attributes
        self.type = type
        self.by_spec: dict[OpSpec, tuple[Attributes, Form]] = {}
        self._variants: dict[Attribute, Tail] = {}

    def with_properties(self, properties: Attribute | None) -> Tail:
        if properties is None:
            return self
        if properties not in self._variants:
            self._variants[properties] = Tail(properties, self.attributes, self.type)
        return self._variants[properties]


def nothing(reader: Reader, *children: object) -> None:
    return None


def items(reader: Reader, *children: object) -> Sequence[object]:
    return children


def source_text(reader: Reader, *children: object) -> str:
    return reader.text[reader.start : reader.end]


def attribute_alias(reader: Reader, name: str, value: Attribute) -> None:
    _define_alias(reader, "attribute", reader.attribute_aliases, name, value)


def type_alias(reader: Reader, name: str, value: Type) -> None:
    _define_alias(reader, "type", reader.type_aliases, name, value)


def _define_alias(reader: Reader, kind: str, aliases: dict[str, Any], name: str, value: object) -> None:
    start = reader.start
    if "." in name:
        raise reader.error(f"{kind} names with a '.' are reserved for dialect-defined names", start)
    if name in aliases:
        raise reader.error(f"redefinition of {kind} alias id '{name[1:]}'", start)
    # A few lines of aliases, each naming the last one twice, would otherwise stand for terabytes.
    mentioned = _ALIAS.findall(reader.text, start + 1, reader.end)
    size = reader.alias_sizes[name] = reader.end - start + sum([reader.alias_sizes.get(each, 0) for each in mentioned])
    if size > len(reader.text) + MAX_ALIAS_GROWTH:
        raise reader.error(f"the alias '{name}' stands for over {MAX_ALIAS_GROWTH >> 20} MB more than the file", start)
    depth = reader.alias_depths[name] = 1 + max([reader.alias_depths.get(each, 0) for each in mentioned], default=0)
    if depth > MAX_ALIAS_DEPTH:
        raise reader.error(f"aliases are nested more than {MAX_ALIAS_DEPTH} deep", start)
    aliases[name] = value


def statement(reader: Reader, results: str | None, op: Operation, location: Location | None) -> None:
    if location is not None:
        op.location = location
    reader.place(op, _GAPS.sub("", results[:-1]).replace(",", ", ") if results else "")


def values(reader: Reader, *runs: str) -> list[str]:
    return ", ".join(runs).split(", ")


def typed_values(reader: Reader, names: list[str], types: Sequence[Type]) -> list[Value]:
    return reader.uses(names, types)


def op_head(reader: Reader, name: str, operands: list[str] | None) -> Head:
    return reader.spec(string_value(reader, name)), operands or []


def whole_op_head(reader: Reader, text: str) -> Head:
    name, _, operands = text[1:-1].partition('"(')
    return reader.specs.get(name) or reader.spec(name), operands.split(", ") if operands else []


def signature(reader: Reader, attributes: Attributes | None, type: FunctionType) -> Tail:
    return Tail(None, attributes or NO_ATTRIBUTES, type)


def op_tail(reader: Reader, properties: Attribute | None, signature: Tail) -> Tail:
    return signature.with_properties(properties)


def op_with_tail(reader: Reader, head: Head, tail: Tail) -> Operation:
    spec, names = head
    if (shared := tail.by_spec.get(spec)) is None:
        reader.is_old |= not _OLD_ATTRIBUTES.isdisjoint(tail.attributes)
        is_merged = tail.properties is not None and spec.registered
        shared = tail.by_spec[spec] = _merge_properties(reader, spec, tail) if is_merged else tail.attributes, Form()
    attributes, form = shared
    here = SourceLoc(reader.source, reader.start)
    operands = reader.uses(names, tail.type.inputs) if names or tail.type.inputs else []
    op = (spec.op_class or Operation)(spec, operands, tail.type.results, attributes, here, here)
    op.form = form
    if not spec.registered:
        op.properties = tail.properties
    return op


def _merge_properties(reader: Reader, spec: OpSpec, tail: Tail) -> Attributes:
    if not isinstance(tail.properties, DictAttr) or not spec.attributes:
        reason = "expected DictionaryAttr" if spec.attributes else "this operation does not support properties"
        raise reader.error(f"invalid properties {tail.properties} for op {spec.name}: {reason}")
    # Like MLIR, ignore a property that the op does not have.
    own = {name: value for name, value in tail.properties.entries if name in spec.attributes}
    return MappingProxyType(tail.attributes | own)


def generic_op(
    reader: Reader,
    head: Head,
    successors: Sequence[Block] | None,
    properties: Attribute | None,
    regions: Sequence[Region] | None,
    signature: Tail,
) -> Operation:
    op = op_with_tail(reader, head, signature.with_properties(properties))
    op.successors = successors or ()
    if regions:
        op.set_regions(regions)
    return op


def region_start(reader: Reader) -> None:
    reader.open_scope()


def region(reader: Reader, start: None, body: None) -> Region:
    return reader.close_scope()


def block_argument(reader: Reader, name: str, type: Type, location: Location | None) -> Argument:
    if "#" in name:
        raise reader.error("result number not allowed in argument list")
    return Argument(name, type, location or reader.here())


def block_label(reader: Reader, _: None, name: str, arguments: Sequence[Argument] | None) -> None:
    scope = reader.scopes[-1]
    reader.start = reader.text.rfind(name, 0, reader.end)
    block = scope.blocks.setdefault(name, Block())
    if block.region is not None:
        raise reader.error(f"redefinition of block '{name}'")
    scope.undefined_blocks.pop(name, None)
    reader.define_arguments(scope.open_block(block), arguments or ())


def successor(reader: Reader, name: str) -> Block:
    scope = reader.scopes[-1]
    if name not in scope.blocks:
        scope.blocks[name] = Block()
        scope.undefined_blocks[name] = reader.start
    return scope.blocks[name]


def metadata_section(reader: Reader, section: str, *owners: Sequence[Any]) -> None:
    if section not in ("dialect_resources", "external_resources"):
        raise reader.error(f"unknown key '{section}' in file metadata dictionary")
    for owner, *entries in owners:
        reader.metadata.setdefault(section, {}).setdefault(owner, {}).update(entries)
