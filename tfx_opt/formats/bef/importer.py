"""A decoded BEF program to a module."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfrt import COMPILED, COST, NATIVE, RETURN, SYNC
from tfx_opt.dialects.tfrt.execution.program import Function, FunctionKind, Kernel, Program
from tfx_opt.formats.bef.attribute_reader import parse_any
from tfx_opt.ir import (
    UNIT,
    ArrayAttr,
    Attribute,
    Block,
    DiagnosticError,
    IntegerAttr,
    Operation,
    Region,
    SymbolRefAttr,
    Type,
    TypeAttr,
    Value,
)
from tfx_opt.ir.attributes import OpaqueAttr
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.types import NoneType
from tfx_opt.text.parser import parse_module

_UNKNOWN = OpaqueAttr("#tfrt.unknown")
_MARKS = {FunctionKind.NATIVE: NATIVE, FunctionKind.SYNC: SYNC}


def import_program(program: Program) -> Module:
    """The module is not verified. If the program `is_stripped` it is only a sketch, with placeholders."""
    return _Importer(program).module()


class _Importer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._types: dict[str, Type] = {}
        self._blocks: dict[Function, Block] = {}
        self._unfilled: list[Function] = []

    def module(self) -> Module:
        functions = [self._function(each) for each in self._program.named.values()]
        while self._unfilled:
            self._fill(self._unfilled.pop())
        module = Module.empty()
        module.location = self._program.location
        for op in [*map(self._compiled_module, sorted(self._program.modules)), *functions]:
            module.body.append(op)
        return module

    def _damage(self, problem: str) -> DiagnosticError:
        return error_at(self._program.location, f"the BEF file is damaged: {problem}")

    def _parse_types(self, names: Sequence[str]) -> list[Type]:
        for name in [name for name in dict.fromkeys(names) if name not in self._types]:
            try:
                attribute = parse_any(name)
            except DiagnosticError:
                attribute = UNIT
            if not isinstance(attribute, TypeAttr):
                raise self._damage(f"{name[:100]!r} is not a type")
            self._types[name] = attribute.value
        return [self._types[name] for name in names]

    def _compiled_module(self, name: str) -> Module:
        try:
            module = parse_module(Source(self._program.modules[name], f"<@{name}>"), allow_unregistered=True)
        except DiagnosticError as error:
            raise self._damage(f"its module {SymbolRefAttr(name)} cannot be read").hint(str(error)) from None
        if module.get_str("sym_name") != name or COMPILED not in module.attributes:
            raise self._damage(f"it lacks the module {SymbolRefAttr(name)}")
        return module

    def _function(self, function: Function) -> Func:
        is_native = function.kind is FunctionKind.NATIVE
        op = Func.build(
            function.name,
            self._parse_types(function.argument_types),
            self._parse_types(function.result_types),
            private=is_native,
            body=Region() if is_native else self._region(function),
            location=function.location,
        )
        if function.kind in _MARKS:
            op.set_attr(_MARKS[function.kind], UNIT)
        return op

    def _region(self, function: Function) -> Region:
        """It is filled later, so that nesting needs no recursion."""
        if function in self._blocks:
            raise self._damage("two kernels share a region")
        self._blocks[function] = Block(self._parse_types(function.argument_types), function.location)
        self._unfilled.append(function)
        return Region(self._blocks[function])

    def _fill(self, function: Function) -> None:
        block, types = self._blocks[function], self._register_types(function)
        values: dict[int, Value] = dict(enumerate(block.arguments))
        for kernel in function.kernels:
            op = Operation.create(
                kernel.name,
                [values[register] for register in kernel.operands],
                [types[register] for register in kernel.results],
                self._attributes(kernel),
                regions=[self._region(each) for each in kernel.functions if not each.name],
                location=kernel.location,
            )
            block.append(op)
            values.update(zip(kernel.results, op.results))
        returned = [values[register] for register in function.returned]
        block.append(Operation.create(RETURN, returned, location=function.location))

    def _register_types(self, function: Function) -> list[Type]:
        if function.register_types is not None:
            return self._parse_types(function.register_types)
        types: list[Type] = [NoneType()] * function.register_count
        for register, type in zip(function.returned, self._parse_types(function.result_types)):
            types[register] = type
        return types

    def _attributes(self, kernel: Kernel) -> dict[str, Attribute]:
        spec = spec_for(kernel.name)
        if not kernel.name or (spec.owner.closed and not spec.registered):
            raise error_at(kernel.location, f"the kernel '{kernel.name}' is no op")
        attributes: dict[str, Attribute] = {}
        for index, (name, read) in enumerate(kernel.attributes):
            attributes[name or f"attr{index}"] = _UNKNOWN if name is None else read(Attribute)
        if COST in spec.attributes and not spec.attributes[COST].optional:
            attributes[COST] = IntegerAttr(1)
        callees = [SymbolRefAttr(each.name) for each in kernel.functions if each.name]
        return attributes | _name_callees(spec, callees, attributes)


def _name_callees(spec: OpSpec, callees: list[SymbolRefAttr], taken: dict[str, Attribute]) -> dict[str, Attribute]:
    """A file does not name the attributes that stand for functions, but an op may declare them."""
    if not callees:
        return {}
    free = {name: each.constraint for name, each in sorted(spec.attributes.items()) if name not in taken}
    singles = [name for name, constraint in free.items() if constraint.accepts(callees[0])]
    if len(singles) == len(callees):
        return dict(zip(singles, callees))
    array = ArrayAttr(tuple(callees))
    if lists := [name for name, constraint in free.items() if constraint.accepts(array)]:
        return {lists[0]: array}
    name = "callee"
    while name in taken:
        name += "_"
    return {name: callees[0] if len(callees) == 1 else array}
