"""A BEF file to a `Program`. Every index and register is checked here, so the executor need not.

What follows from the operands, such as the users of each result, is not read.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypeVar

from tfx_opt.dialects.tfrt.execution.program import Function, FunctionKind, Kernel, Program, StoredAttribute
from tfx_opt.formats.bef.attribute_reader import AttributeReader
from tfx_opt.formats.bef.locations import LocationReader
from tfx_opt.formats.bef.sections import OPTIONAL, Cursor, Section, split_sections
from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir.locations import FileLoc

Item = TypeVar("Item")


def decode(file: InputFile) -> Program:
    return _Decoder(file).program()


def _look_up(cursor: Cursor, table: Sequence[Item], indices: Iterable[int], noun: str) -> list[Item]:
    try:
        return [table[index] for index in indices]
    except IndexError:
        raise cursor.damage(f"names a {noun} that does not exist") from None


class _Decoder:
    def __init__(self, file: InputFile) -> None:
        self._place = FileLoc(file.name, 0, 0)
        self._sections = sections = split_sections(file)
        self._is_stripped = not all(id in sections for id in OPTIONAL)
        self._string = sections[Section.STRINGS].string_at
        self._kernel_names = list(map(self._string, sections[Section.KERNELS].counted()))
        self._types = list(map(self._string, sections[Section.TYPES].counted()))
        self._locations = LocationReader(sections[Section.LOCATION_STRINGS], sections[Section.LOCATIONS])
        codes = None
        if types := sections.get(Section.ATTRIBUTE_TYPES):
            codes = {types.number(): types.number() for _ in range(types.count())}
        self._attributes = AttributeReader(sections[Section.ATTRIBUTES], codes)
        self._functions: list[Function] = []

    def program(self) -> Program:
        index = self._sections[Section.FUNCTION_INDEX]
        offsets = [self._declare(index) for _ in range(index.count())]
        names = [function.name for function in self._functions if function.name]
        if len(set(names)) < len(names):
            raise index.damage("has two functions of one name")
        for id in () if self._is_stripped else (Section.ATTRIBUTE_NAMES, Section.REGISTER_TYPES):
            if self._sections[id].number() != len(offsets):
                raise self._sections[id].damage("is not of as many functions as the file has")
        for function, offset in zip(self._functions, offsets):
            self._define(function, offset)
        return Program(self._place, self._functions, self._is_stripped, self._attributes.modules)

    def _declare(self, index: Cursor) -> int:
        (kind,) = _look_up(index, list(FunctionKind), [index.byte()], "kind of function")
        offset, name = index.number(), self._string(index.number())
        arguments, results = [_look_up(index, self._types, index.counted(), "type") for _ in range(2)]
        if not name and kind is not FunctionKind.ASYNC:
            raise index.damage("has a function with no name")
        self._functions.append(Function(name, kind, arguments, results, self._place))
        return offset

    def _define(self, function: Function, offset: int) -> None:
        if not self._is_stripped:
            self._sections[Section.ATTRIBUTE_NAMES].number()
        if function.kind is FunctionKind.NATIVE:
            self._define_native(function)
        else:
            self._read_body(function, offset)
        if not self._is_stripped:
            section = self._sections[Section.REGISTER_TYPES]
            function.register_types = _look_up(section, self._types, section.counted(), "type")
            if function.kind is not FunctionKind.NATIVE and len(function.register_types) != function.register_count:
                raise section.damage("is not of as many registers as a function has")

    def _define_native(self, function: Function) -> None:
        """Its body is the one kernel that has its name."""
        count = len(function.argument_types)
        function.register_count = count + len(function.result_types)
        function.returned = results = range(count, function.register_count)
        function.kernels.append(Kernel(f"@{function.name}", self._place, -1, range(count), (), (), results))

    def _read_body(self, function: Function, offset: int) -> None:
        body = self._sections[Section.FUNCTIONS]
        body.seek(offset)
        function.location = self._locations.at(body.number())
        function.register_count = len(body.counted())
        offsets = [(body.number(), body.number(), body.number())[0] for _ in range(body.count())]
        function.returned = [body.number() for _ in function.result_types]
        body.align(4)
        start, written = body.offset, set(range(len(function.argument_types)))
        for kernel_offset in offsets[1:]:
            body.seek(start + kernel_offset)
            kernel = self._read_kernel(body)
            if not written.issuperset(kernel.operands):
                raise body.damage("has a kernel that reads a register before it is written")
            count = len(written)
            written.update(kernel.results)
            if len(written) != count + len(kernel.results):
                raise body.damage("has a register that is written twice")
            function.kernels.append(kernel)
        if written != set(range(function.register_count)) or not written.issuperset(function.returned):
            raise body.damage("has a function whose kernels do not fit its registers")

    def _read_kernel(self, body: Cursor) -> Kernel:
        name, location, *counts = body.unpack("I", 6)
        body.skip(4 * counts[-1])
        operands, attributes, functions, results = [body.unpack("I", count) for count in counts]
        return Kernel(
            _look_up(body, self._kernel_names, [name], "kernel")[0],
            self._locations.at(location),
            location,
            operands,
            [StoredAttribute(self._attribute_name(), partial(self._attributes.at, offset)) for offset in attributes],
            _look_up(body, self._functions, functions, "function"),
            results,
        )

    def _attribute_name(self) -> str | None:
        return None if self._is_stripped else self._string(self._sections[Section.ATTRIBUTE_NAMES].number())
