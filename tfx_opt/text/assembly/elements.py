"""The elements of a format. Each has a piece of a grammar rule, reads what that matched, and prints it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tfx_opt.ir import UNIT, Attribute, Block, FunctionType, Operation, Region, Type, Value
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.spec import AttrSpec, Port
from tfx_opt.ir.types import spell_signature
from tfx_opt.text.assembly.attribute_kinds import Kind
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader

if TYPE_CHECKING:
    from tfx_opt.text.assembly.syntax import Syntax

Values = Mapping[str, Sequence[Value]]
"""An op's operands and results, by the names of their ports."""


class Parsed:
    """What has been read of an op so far."""

    __slots__ = ("syntax", "segment", "names", "types", "attributes", "dictionary", "regions", "blocks", "arguments")

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.segment = 0
        self.names: dict[str, Sequence[str]] = {}
        self.types: dict[str, Sequence[Type]] = {}
        self.attributes: dict[str, Attribute] = {}
        self.dictionary: Attributes | None = None
        self.regions: dict[int, Region] = {}
        self.blocks: dict[int, Block] = {}
        self.arguments: Sequence[str] = ()


class Element:
    rule = ""
    has_child = True
    space = ""
    """What is printed before it."""
    brings_space = False
    """Whether it may print nothing, and so prints that space itself."""
    attributes: Sequence[str] = ()
    """The attributes that it writes."""
    operands: Sequence[Port] = ()
    """The operands that it names."""
    typed: Sequence[Port] = ()
    """The operands and results whose types it gives."""

    def read(self, reader: Reader, parsed: Parsed, child: Any) -> None:
        """Raises a ValueError, each of whose arguments says what is wrong."""

    def complaint(self, has_begun: bool) -> str | None:
        """What to add to a syntax error in it, or at its start."""
        return None

    def is_needed(self, op: Operation, values: Values) -> bool:
        """Whether something would be lost by leaving it out. Types are asked of the `Syntax`."""
        return any(values[port.name] for port in self.operands)

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        """Whether what it prints would read back as what the op has."""
        return True

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return ""


class Literal(Element):
    has_child = False

    def __init__(self, text: str) -> None:
        self.text = text
        self.rule = f'"{text}"'

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return self.text


class Whitespace(Literal):
    def __init__(self, text: str) -> None:
        self.text = text

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return f"\n{printer.indent}" if self.text == "\n" else self.text


class Flag(Literal):
    """A literal whose presence stands for a unit attribute."""

    has_child = True

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.attributes = [name]
        self.rule = f"flag_{text.encode().hex()}"

    def read(self, reader: Reader, parsed: Parsed, child: str) -> None:
        parsed.attributes[self.name] = UNIT

    def is_needed(self, op: Operation, values: Values) -> bool:
        return self.name in op.attributes

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        return self.name in op.attributes


class Operands(Element):
    """A run of operands. With a `comma` each is followed by one, so that a keyword can come next."""

    rule = "[values]"
    comma = ""

    def __init__(self, ports: Sequence[Port]) -> None:
        self.operands = ports

    def read(self, reader: Reader, parsed: Parsed, child: list[str]) -> None:
        _share_out(child, self.operands, parsed.names, {}, "operand")

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return self.join([printer.name_of_value(value) for port in self.operands for value in values[port.name]])

    def join(self, names: list[str]) -> str:
        return ", ".join(names) + self.comma if names else ""


class Operand(Operands):
    rule = "VALUE"

    def read(self, reader: Reader, parsed: Parsed, child: Any) -> None:
        parsed.names[self.operands[0].name] = (child,)


class EntryArguments(Element):
    """`%argument = %operand, ...`: operands, and the names under which some regions receive them."""

    rule = "[bindings]"

    def __init__(self, port: Port, regions: Sequence[int]) -> None:
        self.port = port
        self.operands = [port]
        self.regions = regions

    def read(self, reader: Reader, parsed: Parsed, child: Sequence[tuple[str, str]]) -> None:
        parsed.arguments = [argument for argument, _ in child]
        _share_out([operand for _, operand in child], self.operands, parsed.names, {}, "operand")

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        if not all(op.regions[index].blocks for index in self.regions):
            return False
        entries = [op.regions[index].entry.arguments for index in self.regions]
        have_types = all([each.type for each in entry] == _types_of(self.operands, values) for entry in entries)
        return have_types and len({printer.values(entry) for entry in entries}) == 1

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        pairs = zip(op.regions[self.regions[0]].entry.arguments, values[self.port.name])
        return ", ".join([f"{printer.values([argument])} = {printer.values([operand])}" for argument, operand in pairs])


class NamedAttribute(Element):
    def __init__(self, declared: AttrSpec, kind: Kind) -> None:
        self.name = declared.name
        self.attributes = [declared.name]
        self.declared = declared
        self.kind = kind
        self.rule = kind.rule

    def read(self, reader: Reader, parsed: Parsed, child: Any) -> None:
        parsed.attributes[self.name] = self.kind.read(reader, child)

    def is_needed(self, op: Operation, values: Values) -> bool:
        return op.attributes.get(self.name) not in (None, self.declared.default)

    def complaint(self, has_begun: bool) -> str | None:
        return self.kind.complaint if has_begun else None

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        value = op.attributes.get(self.name)
        return value is not None and self.declared.constraint.accepts(value) and self.kind.fits(value)

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return self.kind.spell(op.attributes[self.name], printer.show)


class Dictionary(Element):
    """The attributes that stand nowhere else, and are not at their defaults."""

    brings_space = True

    def __init__(self, keyword: bool) -> None:
        self.keyword = keyword
        self.rule = "[attributes_clause]" if keyword else "[dictionary]"
        self.left_out: set[str] = set()

    def read(self, reader: Reader, parsed: Parsed, child: Attributes) -> None:
        parsed.dictionary = child

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        if op.attributes.keys() <= self.left_out:
            return ""
        defaults = [name for name, each in op.spec.attributes.items() if op.attributes.get(name) is each.default]
        return printer.attributes(op, *self.left_out, *defaults, keyword=self.keyword)


class OneType(Element):
    rule = "type"

    def __init__(self, port: Port) -> None:
        self.name = port.name
        self.typed = [port]

    def read(self, reader: Reader, parsed: Parsed, child: Type) -> None:
        parsed.types[self.name] = (child,)

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return printer.show(values[self.name][0].type)


class Types(Element):
    """A list of types. It may be empty only where a literal follows, to show that it has ended."""

    rule = "types"

    def __init__(self, ports: Sequence[Port]) -> None:
        self.typed = ports

    def read(self, reader: Reader, parsed: Parsed, child: Sequence[Type]) -> None:
        _share_out(child, self.typed, parsed.types, parsed.names, "type")

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        return self.rule != "types" or any(values[port.name] for port in self.typed)

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return printer.show.join(_types_of(self.typed, values))


class FunctionalType(Element):
    rule = "function_type"

    def __init__(self, inputs: Sequence[Port], results: Sequence[Port]) -> None:
        self.inputs = inputs
        self.results = results
        self.typed = [*inputs, *results]

    def read(self, reader: Reader, parsed: Parsed, child: FunctionType) -> None:
        _share_out(child.inputs, self.inputs, parsed.types, parsed.names, "operand type")
        _share_out(child.results, self.results, parsed.types, parsed.names, "result type")

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return spell_signature(_types_of(self.inputs, values), _types_of(self.results, values), printer.show)


class SameType(FunctionalType):
    """One type for all its operands and results, or a function type if they differ."""

    rule = "type"

    def read(self, reader: Reader, parsed: Parsed, child: Type) -> None:
        if not isinstance(child, FunctionType):
            for port in self.typed:
                count = len(parsed.names.get(port.name, ())) if port.variadic else 1
                parsed.types[port.name] = [child] * count
            return
        if len(self.results) == 1 and len(child.results) != 1:
            raise ValueError("expected single output")
        counts = [len(parsed.names.get(port.name, ())) if port.variadic else 1 for port in self.inputs]
        if sum(counts) != len(child.inputs):
            raise ValueError(f"{sum(counts)} operands present, but expected {len(child.inputs)}")
        super().read(reader, parsed, child)

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        types = _types_of(self.typed, values)
        if len(set(types)) == 1 and not isinstance(types[0], FunctionType):
            return printer.show(types[0])
        return super().spell(printer, op, values)


class Body(Element):
    """A region. One that `is_bound` has had its arguments named by `entry-arguments`."""

    rule = "region"
    is_bound = False

    def __init__(self, index: int) -> None:
        self.index = index

    def read(self, reader: Reader, parsed: Parsed, child: Region) -> None:
        spec = parsed.syntax.spec
        if len(child.blocks) <= 1 and (spec.terminator or self.is_bound or spec.regions[self.index].single_block):
            reader.single_block(spec.name, child)
        parsed.regions[self.index] = child

    def is_needed(self, op: Operation, values: Values) -> bool:
        return bool(op.regions[self.index].blocks)

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        return not op.spec.terminator or self.is_needed(op, values)

    def print(self, printer: Printer, op: Operation) -> None:
        region = op.regions[self.index]
        end = region.entry.last if len(region.blocks) == 1 else None
        if end and (end.name != op.spec.terminator or end.operands or end.results or end.attributes or end.regions):
            end = None
        printer.region(region, show_entry=not self.is_bound, implied=end)


class Successor(Element):
    rule = "successor"

    def __init__(self, index: int) -> None:
        self.index = index

    def read(self, reader: Reader, parsed: Parsed, child: Block) -> None:
        parsed.blocks[self.index] = child

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return printer.block_name(op.successors[self.index])


class Group(Element):
    """Elements that are written only if the `anchor` among them is needed."""

    def __init__(self, elements: list[Element], anchor: Element) -> None:
        self.elements = elements
        self.anchor = anchor


def leaves(elements: Sequence[Element]) -> list[Element]:
    return [leaf for each in elements for leaf in (leaves(each.elements) if isinstance(each, Group) else [each])]


def is_line_break(element: Element) -> bool:
    return isinstance(element, Whitespace) and element.text == "\n"


def _types_of(ports: Sequence[Port], values: Values) -> list[Type]:
    return [value.type for port in ports for value in values[port.name]]


def _share_out(
    items: Sequence[Any], ports: Sequence[Port], shares: dict[str, Any], names: Mapping[str, Sequence[str]], noun: str
) -> None:
    """Give each port its items. A variadic one has as many as it has `names`, but the last has what is left."""
    if len(ports) == 1 and ports[0].variadic:
        shares[ports[0].name] = items
        return
    sizes = [len(names.get(port.name, ())) if port.variadic else 1 for port in ports]
    if runs := [index for index, port in enumerate(ports) if port.variadic]:
        sizes[runs[-1]] = max(0, sizes[runs[-1]] + len(items) - sum(sizes))
    if sum(sizes) != len(items):
        raise ValueError(f"expected {sum(sizes)} {noun}{'s' * (sum(sizes) != 1)} but had {len(items)}")
    start = 0
    for port, size in zip(ports, sizes):
        shares[port.name] = items[start : start + size]
        start += size
