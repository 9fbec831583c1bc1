"""A module of `tfrt` functions to a BEF file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfrt import COMPILED, COST, NATIVE, RETURN, SYNC
from tfx_opt.dialects.tfrt.execution.program import FunctionKind
from tfx_opt.formats.bef.attribute_writer import AttributeWriter, UnencodableError
from tfx_opt.formats.bef.locations import LocationWriter
from tfx_opt.formats.bef.sections import ENTRY_KERNEL, OPTIONAL, Output, Section, join_sections
from tfx_opt.ir import ArrayAttr, Attribute, Block, DictAttr, FunctionType, Operation, Region, SymbolRefAttr, Value
from tfx_opt.ir.attributes import sorted_entries
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.text.printer import PrintOptions, print_op


class _Function(NamedTuple):
    """A function, or a region of the op `owner`."""

    owner: Operation
    name: str
    kind: FunctionKind
    type: FunctionType
    block: Block | None


class _Record(NamedTuple):
    """A kernel as it is stored, but for the users of its results."""

    name: int
    location: int
    operands: Sequence[int]
    attributes: Sequence[int]
    functions: Sequence[int]
    results: Sequence[int]


def export_module(module: Module, strip: bool = False) -> tuple[bytes, ...]:
    sections = _Exporter(module).sections()
    return join_sections({id: body for id, body in sections.items() if not (strip and id in OPTIONAL)})


def _top_level_function(op: Operation) -> _Function:
    if not isinstance(op, Func):
        error = op.error(f"cannot be in a BEF file, which holds only functions and modules that are {COMPILED}")
        raise error.hint("tf-executor-to-tfrt-pipeline lowers a TensorFlow model to such functions")
    if not op.symbol or "\0" in op.symbol:
        raise op.plain_error("BEF files cannot encode the name of this function")
    if NATIVE in op.attributes:
        if not op.is_declaration:
            raise op.plain_error("a native function cannot have a body")
        return _Function(op, op.symbol, FunctionKind.NATIVE, op.type, None)
    if op.is_declaration:
        raise op.plain_error("external functions are not allowed")
    block = _only_block(op, op.regions[0])
    if SYNC not in op.attributes:
        return _Function(op, op.symbol, FunctionKind.ASYNC, op.type, block)
    seen: set[Value] = set()
    for index, value in enumerate(block.terminator.operands):
        if value.op is None or value in seen:
            fault = "an argument" if value.op is None else "duplicated"
            raise block.terminator.plain_error(f"return value {index} is {fault} in a sync function")
        seen.add(value)
    return _Function(op, op.symbol, FunctionKind.SYNC, op.type, block)


def _only_block(owner: Operation, region: Region) -> Block:
    if len(region.blocks) != 1:
        raise owner.plain_error("BEF files can encode only regions of one block")
    end = region.entry.last
    if end is None or end.name != RETURN:
        error = (end or owner).plain_error("all functions need to have a tfrt.return")
        raise error.hint(f"lower {f'@{owner.symbol}' if isinstance(owner, Func) else 'it'} to the tfrt dialect first")
    return region.entry


def _callees(attribute: Attribute) -> list[str]:
    """The functions that an attribute stands for, if it is a flat symbol or an array of them."""
    elements = attribute.elements if isinstance(attribute, ArrayAttr) else [attribute]
    names = [each.name for each in elements if isinstance(each, SymbolRefAttr) and not each.nested]
    return names if len(names) == len(elements) else []


def _attributes_of(op: Operation) -> list[tuple[str, Attribute]]:
    if not isinstance(op.properties, DictAttr | None):
        raise op.plain_error("BEF files cannot encode properties that are no dictionary")
    attributes = {**(op.properties.to_dict() if op.properties else {}), **op.attributes}
    if any("\0" in name for name in (op.name, *attributes)):
        raise op.plain_error("BEF files cannot encode a name with a zero byte")
    return sorted_entries([item for item in attributes.items() if item[0] != COST])


class _Exporter:
    def __init__(self, module: Module) -> None:
        ops = module.body.ops
        self._compiled = {op.get_str("sym_name"): op for op in ops if _is_compiled(op)}
        self._functions = [_top_level_function(op) for op in ops if not _is_compiled(op)]
        self._indices = {function.name: index for index, function in enumerate(self._functions)}
        self._attributes = AttributeWriter(cache(self._module_text))
        self._locations = LocationWriter()
        self._kernels: dict[str, int] = {}
        self._types: dict[object, int] = {}
        self._attribute_names: list[list[str]] = []
        self._index: list[tuple[int, int]] = []
        """For each function, its offset and its number of kernels."""
        self._bodies, self._register_types = Output(), Output()

    def sections(self) -> dict[Section, Output]:
        for function in self._functions:  # Regions join the list as they are met.
            self._write_function(function)
        signatures = [list(map(self._type_indices, (f.type.inputs, f.type.results))) for f in self._functions]
        types = list(map(str, self._types))
        names = [*self._indices, "", *self._kernels, *types, *[n for each in self._attribute_names for n in each]]
        sections = {id: Output() for id in Section}
        strings = _write_strings(sections[Section.STRINGS], names)
        sections[Section.KERNELS].counted([strings[name] for name in self._kernels])
        sections[Section.TYPES].counted([strings[name] for name in types])
        index, attribute_names = sections[Section.FUNCTION_INDEX], sections[Section.ATTRIBUTE_NAMES]
        for id in (Section.FUNCTION_INDEX, Section.ATTRIBUTE_NAMES, Section.REGISTER_TYPES):
            sections[id].number(len(self._functions))
        rows = zip(self._functions, self._index, signatures, self._attribute_names)
        for function, (offset, kernel_count), (inputs, results), own_names in rows:
            index.numbers([function.kind, offset, strings[function.name], len(inputs), *inputs, len(results), *results])
            attribute_names.numbers([kernel_count, *[strings[name] for name in own_names]])
        sections[Section.REGISTER_TYPES] += self._register_types
        codes = self._attributes.codes
        sections[Section.ATTRIBUTE_TYPES].numbers([len(codes), *[number for pair in codes.items() for number in pair]])
        return sections | {
            Section.ATTRIBUTES: self._attributes.body,
            Section.FUNCTIONS: self._bodies,
            Section.LOCATION_STRINGS: self._locations.strings,
            Section.LOCATIONS: self._locations.body,
        }

    def _type_indices(self, types: Iterable[object]) -> list[int]:
        return [self._types.setdefault(type, len(self._types)) for type in types]

    def _module_text(self, name: str) -> str:
        if name not in self._compiled:
            raise UnencodableError(f"@{name} is not a module with the attribute {COMPILED}")
        return print_op(self._compiled[name], PrintOptions(local_scope=True))

    def _write_function(self, function: _Function) -> None:
        self._attribute_names.append([])
        if function.block is None:
            self._index.append((0, 0))
            self._register_types.number(0)
            return
        *ops, end = function.block.ops
        registers: dict[Value, int] = {value: index for index, value in enumerate(function.block.arguments)}
        records = [self._record(op, registers) for op in ops]
        arguments = range(len(function.block.arguments))
        records.insert(0, _Record(*ENTRY_KERNEL, (), (), (), [len(registers), *arguments]))
        self._index.append((len(self._bodies), len(records)))
        self._register_types.counted(self._type_indices([value.type for value in registers]))
        self._bodies.number(self._locations.add(function.owner.location))
        _write_kernels(self._bodies, records, len(registers), _operand_registers(end, registers))

    def _record(self, op: Operation, registers: dict[Value, int]) -> _Record:
        """The op's results join `registers`."""
        attributes, functions = [], []
        for name, attribute in _attributes_of(op):
            if callees := _callees(attribute):
                if missing := [callee for callee in callees if callee not in self._indices]:
                    raise op.plain_error(f"function {SymbolRefAttr(missing[0])} not defined")
                functions += [self._indices[callee] for callee in callees]
                continue
            try:
                attributes.append(self._attributes.add(attribute))
            except UnencodableError as error:
                reason = "".join([f": {each}" for each in error.args])
                raise op.plain_error(f"BEF files cannot encode the '{name}' attribute{reason}") from None
            self._attribute_names[-1].append(name)
        for region in op.regions:
            block = _only_block(op, region)
            type = FunctionType(tuple(block.argument_types), tuple(block.terminator.operand_types))
            functions.append(len(self._functions))
            self._functions.append(_Function(op, "", FunctionKind.ASYNC, type, block))
        operands = _operand_registers(op, registers)
        results = [registers.setdefault(result, len(registers)) for result in op.results]
        name_index = self._kernels.setdefault(op.name, len(self._kernels))
        return _Record(name_index, self._locations.add(op.location), operands, attributes, functions, results)


def _is_compiled(op: Operation) -> bool:
    return isinstance(op, Module) and COMPILED in op.attributes


def _operand_registers(op: Operation, registers: Mapping[Value, int]) -> list[int]:
    if not all(operand in registers for operand in op.operands):
        raise op.plain_error("in a BEF file, a kernel can use only earlier values of its own region")
    return [registers[operand] for operand in op.operands]


def _write_kernels(body: Output, records: Sequence[_Record], register_count: int, returned: Sequence[int]) -> None:
    users: list[list[int]] = [[] for _ in range(register_count + 1)]
    for number, record in enumerate(records[1:], 1):
        for register in record.operands or [register_count]:
            users[register].append(number)
    use_counts = [len(each) for each in users[:-1]]
    for register in returned:
        use_counts[register] += 1
    body.counted(use_counts)
    body.number(len(records))
    kernels = Output()
    for name, location, *lists in records:
        body.numbers([len(kernels), len(lists[0]), 0])  # All are of one stream.
        own_users = [users[register] for register in lists[-1]]
        numbers = [number for each in (*lists, *own_users) for number in each]
        kernels.words(name, location, *map(len, lists), *map(len, own_users), *numbers)
    body.numbers(returned)
    body.align(4)
    body += kernels


def _write_strings(body: Output, strings: Iterable[str]) -> dict[str, int]:
    offsets = {}
    for string in sorted(set(strings), key=to_bytes):
        offsets[string] = len(body)
        body += to_bytes(string) + b"\0"
    return offsets
