"""Bytecode to IR."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from types import MappingProxyType

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.bytecode import layout
from tfx_opt.formats.bytecode.cursor import Cursor, Unreadable
from tfx_opt.formats.bytecode.entries import Entry
from tfx_opt.formats.bytecode.layout import Section, Version
from tfx_opt.formats.bytecode.properties import listed_rows, moved_properties, name_in, read_properties
from tfx_opt.formats.bytecode.sections import Contents, read_contents, read_header
from tfx_opt.ir import UNKNOWN_LOC, Attribute, Block, DictAttr, Operation, Region, Value
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.dialect import DIALECTS, spec_for
from tfx_opt.ir.locations import FileLoc
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.spelling import printable
from tfx_opt.ir.types import UNINFERRED
from tfx_opt.ir.verifier import verify
from tfx_opt.pipeline.plugins import load_installed_plugins
from tfx_opt.text.parser import module_of

MAX_NESTING = 2000


def read_module(data: bytes, name: str, allow_unregistered: bool) -> Module:
    load_installed_plugins()
    file, producer = Cursor(data, 0, len(data), "the file"), ""
    try:
        version, producer = read_header(file)
        contents = read_contents(file, version, allow_unregistered)
        top = _OpReader(contents, producer == layout.PRODUCER).read_file()
    except Unreadable as fault:
        origin = f" from {producer}" if producer else ""
        error = error_at(FileLoc(name, 0, 0), f"cannot read this bytecode{origin}: at byte {fault.offset}, {fault}")
        raise (error.hint(fault.advice) if fault.advice else error) from None
    for encoding in contents.tables.encodings_used:
        if encoding.finish:
            encoding.finish(top)
    module = module_of(top, name, {op.name.partition(".")[0] for op in contents.op_names})
    module.metadata.update(contents.metadata)
    verify(module)
    return module


class _Scope:
    """A region being read. It defines the values from `next` up to `end`, and may use those before."""

    __slots__ = ("values", "next", "end", "blocks", "block_count")

    def __init__(self, values: dict[int, Value], start: int, value_count: int, block_count: int) -> None:
        self.values = values
        self.next = start
        self.end = start + value_count
        self.blocks: dict[int, Block] = defaultdict(Block)
        self.block_count = block_count

    def use(self, source: Entry) -> Value:
        """The value whose number comes next, or a stand-in until it is defined."""
        index = source.number()
        if (value := self.values.get(index)) is None:
            if index >= self.end:
                raise source.error(f"there is no value {index}")
            value = self.values[index] = Value(UNINFERRED, None, 0)
        return value

    def define(self, source: Entry, values: Sequence[Value]) -> None:
        if self.next + len(values) > self.end:
            raise source.error("the region has more values than it declares")
        for value in values:
            if (stand_in := self.values.get(self.next)) is not None:
                stand_in.replace_uses(value)
            self.values[self.next] = value
            self.next += 1

    def successor(self, source: Entry) -> Block:
        return self.blocks[source.pick(range(self.block_count), "block")]


class _OpReader:
    def __init__(self, contents: Contents, is_ours: bool) -> None:
        self._is_ours = is_ours
        self._moved: dict[str, list[str]] = {}
        self._contents = contents
        self._version = contents.version
        self._source = Entry.over(contents.tables, contents.ops)
        self._depth = 0
        self._heads: dict[tuple[int, int | None, int | None], tuple[OpSpec, Attributes, Attribute | None]] = {}

    def read_file(self) -> Region:
        top = Block()
        try:
            if self._is_ours:
                self._moved = moved_properties(self._source)
            self._block(top, _Scope({}, 0, 0, 0))
        except RecursionError:
            raise self._source.error("the op or its attributes nest too deeply") from None
        self._source.finish()
        if top.arguments:
            raise self._source.error("the top of the file cannot have arguments")
        return Region(top)

    def _regions(self, scope: _Scope) -> list[Region]:
        outer = self._source
        count, is_isolated = outer.flagged()
        if self._depth == MAX_NESTING:
            raise outer.error(f"regions nest more than {MAX_NESTING} deep")
        if is_isolated and self._version >= Version.LAZY_REGIONS:
            self._source = Entry.over(outer.tables, outer.nested(Section.OPS))
        self._depth += 1
        regions = [self._region(None if is_isolated else scope) for _ in range(count)]
        self._depth -= 1
        if self._source is not outer:
            self._source.finish()
            self._source = outer
        return regions

    def _region(self, outer: _Scope | None) -> Region:
        source = self._source
        block_count = source.count()
        if not block_count:
            return Region()
        start = outer.end if outer else 0
        scope = _Scope(outer.values if outer else {}, start, source.count(), block_count)
        for index in range(block_count):
            self._block(scope.blocks[index], scope)
        if scope.next != scope.end:
            raise source.error("the region has fewer values than it declares")
        for index in range(start, scope.end):
            del scope.values[index]
        return Region(*[scope.blocks[index] for index in range(block_count)])

    def _block(self, block: Block, scope: _Scope) -> None:
        source = self._source
        op_count, has_arguments = source.flagged()
        if has_arguments:
            for _ in range(source.count()):
                may_lack_location = self._version >= Version.OPTIONAL_LOCATIONS
                index, has_location = source.flagged() if may_lack_location else (source.number(), True)
                block.add_argument(source.type(index), source.location() if has_location else UNKNOWN_LOC)
            scope.define(source, block.arguments)
            if self._version >= Version.USE_ORDERS and source.byte():
                self._skip_use_orders(len(block.arguments))
        for _ in range(op_count):
            block.append(self._op(scope))

    def _op(self, scope: _Scope) -> Operation:
        source = self._source
        name, parts, location = source.number(), source.byte(), source.location()
        key = (
            name,
            source.number() if parts & layout.HAS_ATTRIBUTES else None,
            source.number() if parts & layout.HAS_PROPERTIES else None,
        )
        spec, attributes, properties = self._heads.get(key) or self._heads.setdefault(key, self._head(*key))
        types = source.many(source.type) if parts & layout.HAS_RESULTS else ()
        operands = [scope.use(source) for _ in range(source.count())] if parts & layout.HAS_OPERANDS else []
        op = (spec.op_class or Operation)(spec, operands, types, attributes, location)
        op.properties = properties
        scope.define(source, op.results)
        if parts & layout.HAS_SUCCESSORS:
            op.successors = tuple([scope.successor(source) for _ in range(source.count())])
        if parts & layout.HAS_USE_ORDERS and self._version >= Version.USE_ORDERS:
            self._skip_use_orders(len(types))
        if parts & layout.HAS_REGIONS:
            op.set_regions(self._regions(scope))
        return op

    def _skip_use_orders(self, value_count: int) -> None:
        """They mean nothing, and without them a file gives what its text would."""
        source = self._source
        for _ in range(source.count() if value_count > 1 else 1):
            if value_count > 1:
                source.pick(range(value_count), "value")
            for _ in range(source.flagged()[0]):
                source.number()

    def _head(self, name: int, dictionary: int | None, row: int | None) -> tuple[OpSpec, Attributes, Attribute | None]:
        """An op's spec, attributes and properties, which many ops share."""
        source, contents = self._source, self._contents
        op_name = source.pick(contents.op_names, "name of an op", name)
        spec = self._spec(op_name.name)
        attributes = {} if dictionary is None else self._dictionary(source.attribute(dictionary))
        properties: Attribute | None = None
        if row is not None:
            cursor = source.pick(contents.properties, "row of properties", row)
            if not op_name.was_registered:
                properties = Entry.over(contents.tables, cursor).attribute()
            elif own := read_properties(spec, cursor, contents.tables, self._version):
                properties = DictAttr.of(own)
        elif not spec.registered:
            names = self._moved.get(spec.name, [])
            if not self._is_ours and self._version < Version.PROPERTIES:
                names = [name_in(field) for fields in listed_rows(spec) for field in fields]
            if own := {each: attributes.pop(each) for each in names if each in attributes}:
                properties = DictAttr.of(own)
        if properties is not None and spec.registered:
            return spec, MappingProxyType(attributes | self._dictionary(properties)), None
        return spec, MappingProxyType(attributes), properties

    def _dictionary(self, attribute: Attribute) -> dict[str, Attribute]:
        if not isinstance(attribute, DictAttr):
            raise self._source.error("the attributes of the op are no dictionary")
        return attribute.to_dict()

    def _spec(self, name: str) -> OpSpec:
        if not name:
            raise self._source.error("the op has no name")
        spec = spec_for(name)
        if spec.dialect not in DIALECTS and not self._contents.tables.allow_unregistered:
            message = f"operation '{printable(name)}' belongs to the unregistered dialect '{printable(spec.dialect)}'"
            raise self._source.error(message, "pass --allow-unregistered-dialect to let it through untouched")
        if spec.owner.closed and not spec.registered:
            raise self._source.error(f"the dialect '{spec.dialect}' has no op '{printable(name)}'")
        return spec
