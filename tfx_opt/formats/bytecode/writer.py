"""IR to bytecode.

An op's properties go among its attributes, with their names. Every reader takes that, whether it knows the op or not,
whereas the row without names changes whenever an op gains an attribute.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import groupby

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.bytecode import layout
from tfx_opt.formats.bytecode.builtin_writer import encode_attribute, encode_type
from tfx_opt.formats.bytecode.layout import Section, Version
from tfx_opt.formats.bytecode.numbering import Numbering, Numbers, Written
from tfx_opt.formats.bytecode.output import Output
from tfx_opt.formats.bytecode.resources import write_resources
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import UNKNOWN_LOC, Attribute, Block, DictAttr, Operation, Region, Value
from tfx_opt.ir.dialect import DIALECTS
from tfx_opt.ir.spec import ISOLATED
from tfx_opt.ir.spelling import to_bytes


def write_module(
    module: Module, version: int, producer: str = layout.PRODUCER, frozen: Collection[str] = ()
) -> tuple[bytes, ...]:
    """The file in pieces. The ops of a `frozen` dialect never change, so their properties go without names."""
    if not 0 <= version <= Version.LATEST:
        raise FormatError(f"MLIR bytecode has the versions 0 to {Version.LATEST:d}, and not {version}")
    return _Writer(version, frozen).write(module, producer)


class _Writer:
    def __init__(self, version: int, frozen: Collection[str]) -> None:
        self._version = version
        self._frozen = frozen
        self._tables = Numbering(encode_attribute, encode_type)
        self._op_names = Numbers[str]()
        self._rows = Numbers[bytes]()
        self._moved: dict[str, dict[str, None]] = {}
        self._values: dict[Value, int] = {}
        self._blocks: dict[Block, int] = {}
        self._heads: dict[tuple[str, int, Attribute | None], tuple[int | None, int | None]] = {}

    def write(self, module: Module, producer: str) -> tuple[bytes, ...]:
        tables = self._tables
        ops = Output(tables)
        ops.flagged(1, False)
        self._op(ops, module, 0)
        if self._moved:
            note = {layout.MOVED: {name: list(properties) for name, properties in self._moved.items()}}
            Output(tables).attribute(DictAttr.of(note))
        sizes, entries = self._entries()
        resource_sizes, resources, alignment = write_resources(module.metadata, tables)
        file = Output(tables)
        file.raw(layout.MAGIC)
        file.number(self._version)
        file.raw(to_bytes(producer) + b"\0")
        file.section(Section.DIALECTS, self._dialects())
        file.section(Section.ENTRY_SIZES, sizes)
        file.section(Section.ENTRIES, entries)
        file.section(Section.OPS, ops)
        file.section(Section.RESOURCE_SIZES, resource_sizes)
        file.section(Section.RESOURCES, resources, alignment)
        file.section(Section.STRINGS, self._strings())
        if self._version >= Version.PROPERTIES:
            rows = Output(tables)
            rows.many(rows.blob, self._rows)
            file.section(Section.PROPERTIES, rows)
        return tuple(file.pieces())

    # Ops

    def _op(self, output: Output, op: Operation, first_free: int) -> None:
        """`first_free` is the number at which the values of its regions start."""
        key = (op.name, id(op.attributes), op.properties)
        dictionary, row = self._heads.get(key) or self._heads.setdefault(key, self._head(op))
        output.number(self._op_names[op.name])
        output.byte(
            (dictionary is not None and layout.HAS_ATTRIBUTES)
            | (row is not None and layout.HAS_PROPERTIES)
            | (layout.HAS_RESULTS if op.results else 0)
            | (layout.HAS_OPERANDS if op.operands else 0)
            | (layout.HAS_SUCCESSORS if op.successors else 0)
            | (layout.HAS_REGIONS if op.regions else 0)
        )
        output.attribute(op.location)
        if dictionary is not None:
            output.number(dictionary)
        if row is not None:
            output.number(row)
        if op.results:
            output.many(output.type, op.result_types)
        if op.operands:
            output.many(output.number, [self._values[operand] for operand in op.operands])
        if op.successors:
            output.many(output.number, [self._blocks[block] for block in op.successors])
        if op.regions:
            is_isolated = ISOLATED in op.spec.traits
            output.flagged(len(op.regions), is_isolated)
            inner = Output(self._tables) if is_isolated and self._version >= Version.LAZY_REGIONS else output
            for region in op.regions:
                self._region(inner, region, 0 if is_isolated else first_free)
            if inner is not output:
                output.section(Section.OPS, inner)

    def _head(self, op: Operation) -> tuple[int | None, int | None]:
        """The numbers of the op's dictionary of attributes and of its row of properties, if it has them."""
        attributes, properties, dialect = dict(op.attributes), op.properties, op.spec.dialect
        has_rows, is_frozen = self._version >= Version.PROPERTIES, dialect in self._frozen
        # A reader may know the ops of a dialect that we only pass through, and would take their row for its own kind.
        may_have_row = has_rows and (is_frozen or dialect not in DIALECTS)
        if isinstance(properties, DictAttr) and not may_have_row:
            own = properties.to_dict()
            if own and attributes.keys().isdisjoint(own):
                attributes, properties = attributes | own, None
                if not is_frozen:
                    self._moved.setdefault(op.name, {}).update(dict.fromkeys(own))
        dictionary = self._tables.attributes[DictAttr.of(attributes)] if attributes else None
        if properties is None:
            return dictionary, None
        if not has_rows:
            raise op.error(f"has properties that version {self._version} of MLIR bytecode cannot hold")
        row = Output(self._tables)
        for attribute in properties.children() if is_frozen and isinstance(properties, DictAttr) else [properties]:
            row.attribute(attribute)
        return dictionary, self._rows[b"".join(row.pieces())]

    def _region(self, output: Output, region: Region, start: int) -> None:
        output.number(len(region.blocks))
        if not region.blocks:
            return
        values: list[Value] = []
        for index, block in enumerate(region.blocks):
            self._blocks[block] = index
            values += block.arguments
            values += [result for op in block.ops for result in op.results]
        self._values.update(zip(values, range(start, start + len(values))))
        output.number(len(values))
        for block in region.blocks:
            ops = block.ops
            output.flagged(len(ops), bool(block.arguments))
            if block.arguments:
                self._arguments(output, block)
            for op in ops:
                self._op(output, op, start + len(values))

    def _arguments(self, output: Output, block: Block) -> None:
        output.number(len(block.arguments))
        for argument in block.arguments:
            has_location = argument.location is not UNKNOWN_LOC or self._version < Version.OPTIONAL_LOCATIONS
            if self._version >= Version.OPTIONAL_LOCATIONS:
                output.flagged(self._tables.types[argument.type], has_location)
            else:
                output.type(argument.type)
            if has_location:
                output.attribute(argument.location)
        if self._version >= Version.USE_ORDERS:
            output.byte(0)

    # Tables

    def _entries(self) -> tuple[Output, Output]:
        tables = self._tables
        sizes, entries = Output(tables), Output(tables)
        both: Sequence[list[Written]] = (tables.attributes.written, tables.types.written)
        for written in both:
            sizes.number(len(written))
        for written in both:
            for dialect, run in groupby(written, lambda entry: entry.dialect):
                sizes.number(tables.dialects[dialect])
                sizes.many(lambda entry: sizes.flagged(entry.content.size, entry.is_encoded), list(run))
            for entry in written:
                entries.extend(entry.content)
        return sizes, entries

    def _dialects(self) -> Output:
        tables = self._tables
        names = Output(tables)
        if self._version >= Version.OPTIONAL_LOCATIONS:
            names.number(len(self._op_names))
        for dialect, run in groupby(self._op_names, lambda name: name.partition(".")[0]):
            indices = [tables.strings[name.partition(".")[2]] for name in run]
            if self._version >= Version.PROPERTIES:
                indices = [index << 1 | (dialect in self._frozen) for index in indices]
            names.number(tables.dialects[dialect])
            names.many(names.number, indices)
        section = Output(tables)
        flag_bits = 1 if self._version >= Version.DIALECT_VERSIONS else 0
        section.many(section.number, [tables.strings[dialect] << flag_bits for dialect in tables.dialects])
        section.extend(names)
        return section

    def _strings(self) -> Output:
        section = Output(self._tables)
        strings = [to_bytes(string) for string in self._tables.strings]
        section.many(section.number, [len(string) + 1 for string in reversed(strings)])
        for string in strings:
            section.raw(string)
            section.byte(0)
        return section
