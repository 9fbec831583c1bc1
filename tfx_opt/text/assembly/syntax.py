"""An op's declared syntax: checks the format, makes its grammar rules, and builds and prints ops by it."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tfx_opt.ir import I32, Attribute, DenseArrayAttr, Operation, Region, Type, Value
from tfx_opt.ir.locations import Location
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, SIZED_OPERANDS, SIZED_RESULTS, OpSpec, Port
from tfx_opt.text.assembly import elements as e
from tfx_opt.text.assembly.derivations import NO_TYPES, derivation
from tfx_opt.text.assembly.format_parser import parse_format
from tfx_opt.text.extensions import Extension, request
from tfx_opt.text.hooks import DECLARED
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.core import block_argument
from tfx_opt.text.tables import FORMAT_PREFIX


def declare(spec: OpSpec, text: str, types: Mapping[str, Any], origin: Location) -> None:
    try:
        syntax = Syntax(spec, text, types, origin)
    except ValueError as error:
        raise ValueError(f"in the syntax of '{spec.name}': {error}") from None
    request(syntax.extension)
    DECLARED.put(spec.name, syntax)


class Syntax:
    def __init__(self, spec: OpSpec, text: str, types: Mapping[str, Any], origin: Location) -> None:
        self.spec = spec
        self.ports = {port.name: port for port in (*spec.operands, *spec.results)}
        if len(self.ports) != len(spec.operands) + len(spec.results):
            raise ValueError("its operands and results need names that differ")
        self.derivations = {name: derivation(spec, name, rule) for name, rule in types.items()}
        self.elements = parse_format(text, spec, types, list(types.values()))
        self.leaves = e.leaves(self.elements)
        self.binding = next((each for each in self.leaves if isinstance(each, e.EntryArguments)), None)
        self.dictionary = next((each for each in self.leaves if isinstance(each, e.Dictionary)), None)
        self.own_attributes = [name for each in self.leaves for name in each.attributes]
        self._segment_sizes = {OPERAND_SEGMENTS: spec.operands} if SIZED_OPERANDS in spec.traits else {}
        self._segment_sizes |= {RESULT_SEGMENTS: spec.results} if SIZED_RESULTS in spec.traits else {}
        self.own_attributes += self._segment_sizes
        if self.dictionary:
            self.dictionary.left_out = set(self.own_attributes)
        self._has_several_runs = any(sum(p.variadic for p in ports) > 1 for ports in (spec.operands, spec.results))
        self._check_each_part_is_written_once()
        self._check_lists_can_be_split()
        self._add_evident_types()
        self._check_types_are_known(self.elements, list(self.ports))
        segments = self._split_at_bound_regions()
        self._readers = [[leaf.read for leaf in e.leaves(segment) if leaf.has_child] for segment in segments]
        self.is_flat = not spec.regions and not spec.successors and not any(map(e.is_line_break, self.leaves))
        """Whether ops that share a `Form` differ in nothing but their operands."""
        self._has_groups = self.leaves != self.elements
        self._operand_names = {port.name for port in spec.operands}
        children = [leaf for leaf in self.leaves if leaf.has_child]
        places = {port.name: index for index, leaf in enumerate(children) for port in leaf.operands}
        self.operand_children = list(dict.fromkeys([places[port.name] for port in spec.operands]))
        """The children of the rule that name operands, in the order of the operands."""
        self.extension = Extension(*_grammar_of(segments), spec.name, origin)

    # The declaration

    def _check_each_part_is_written_once(self) -> None:
        spec, leaves = self.spec, self.leaves
        written = Counter(f"the operand '{port.name}'" for each in leaves for port in each.operands)
        written.update(f"the region '{spec.regions[x.index].name}'" for x in leaves if isinstance(x, e.Body))
        written.update(f"successor #{each.index}" for each in leaves if isinstance(each, e.Successor))
        written.update(f"the type of '{port.name}'" for each in leaves for port in each.typed)
        written.update(f"the attribute '{name}'" for name in self.own_attributes)
        written.update("attr-dict" for each in leaves if isinstance(each, e.Dictionary))
        written.update("entry-arguments" for each in leaves if isinstance(each, e.EntryArguments))
        if repeated := next((part for part, count in written.items() if count > 1), None):
            raise ValueError(f"{repeated} is written twice")
        if (spec.successors and not spec.successor_names) or spec.successors is None:
            raise ValueError("its successors need names, as in successors='yes no'")
        needed = [f"the operand '{port.name}'" for port in spec.operands]
        needed += [f"the region '{region.name}'" for region in spec.regions]
        needed += [f"successor #{index}" for index in range(spec.successors)]
        if missing := next((part for part in needed if part not in written), None):
            raise ValueError(f"{missing} is missing")

    def _check_lists_can_be_split(self) -> None:
        counted: set[str] = set()
        for element in self.leaves:
            lists = [element.inputs, element.results] if isinstance(element, e.FunctionalType) else [element.typed]
            for ports in (*lists, element.operands):
                runs = [port.name for port in ports if port.variadic]
                if unknown := [
                    name for name in runs[: None if type(element) is e.SameType else -1] if name not in counted
                ]:
                    raise ValueError(f"nothing before a list says how much of it belongs to '{unknown[0]}'")
            counted.update(port.name for port in element.operands)

    def _add_evident_types(self) -> None:
        """A port that can have only one type has it, and a run whose types are left out is empty."""
        written = {port.name for each in self.leaves for port in each.typed}
        for name, port in self.ports.items():
            if port.variadic and name in written:
                self.derivations.setdefault(name, NO_TYPES)
            elif port.constraint.only is not None and (port in self.spec.operands or not port.variadic):
                self.derivations.setdefault(name, derivation(self.spec, name, port.constraint.only))

    def _check_types_are_known(self, elements: Sequence[e.Element], names: list[str], where: str = "") -> None:
        known = {port.name for each in elements for port in each.typed} | set(self.spec.attributes) - set(self.ports)
        later = {port.name for each in self.leaves if each not in e.leaves(elements) for port in each.typed}
        for _ in self.derivations:
            known |= {name for name, rule in self.derivations.items() if known.issuperset(rule.sources)} - later
        if unknown := next((name for name in names if name not in known), None):
            raise ValueError(f"the type of '{unknown}' is unknown{where}: write type(${unknown}), or give it in types")

    def _split_at_bound_regions(self) -> list[list[e.Element]]:
        """A region's arguments must be known when it opens, so what comes before it is a rule of its own."""
        segments: list[list[e.Element]] = [[]]
        for element in self.elements:
            if isinstance(element, e.Body) and self.binding and element.index in self.binding.regions:
                element.is_bound = True
                segments.append([])
            segments[-1].append(element)
        if self.binding:
            if self.binding not in segments[0] or len(segments) != len(self.binding.regions) + 1:
                raise ValueError("the regions of entry-arguments must come after it, outside optional groups")
            self._check_types_are_known(segments[0], [self.binding.port.name], " where its region opens")
        return segments

    # Reading

    def read(self, reader: Reader, parsed: e.Parsed, children: Sequence[Any]) -> Any:
        """Take in one segment of the format. Returns the op after the last, and before that `parsed`."""
        try:
            for read, child in zip(self._readers[parsed.segment], children):
                if child is not None:
                    read(reader, parsed, child)
            parsed.segment += 1
            if parsed.segment == len(self._readers):
                return self._build(reader, parsed)
            assert self.binding is not None
            types = [value.type for value in self._operands(reader, parsed, self.binding.port)]
            reader.entry_arguments = [block_argument(reader, *pair, None) for pair in zip(parsed.arguments, types)]
            return parsed
        except ValueError as error:
            raise reader.custom_error(self.spec.name, *map(str, error.args)) from None

    def _operands(self, reader: Reader, parsed: e.Parsed, port: Port) -> list[Value]:
        names = parsed.names.get(port.name, ())
        if not names and not port.variadic:
            raise ValueError(f"expected the operand '{port.name}'")
        return reader.uses(names, parsed.types.get(port.name) or self._types(parsed, port.name))

    def _types(self, parsed: e.Parsed, name: str) -> Sequence[Type]:
        if name not in parsed.types:
            if name not in self.derivations:
                raise ValueError(f"expected the type of '{name}'")
            count = len(parsed.names.get(name, ())) if name in self._operand_names else 1
            attributes = {**self.spec.filled_defaults, **(parsed.dictionary or {}), **parsed.attributes}
            parsed.types[name] = self._derive(name, count, lambda source: self._types(parsed, source), attributes)
        return parsed.types[name]

    def _derive(
        self, name: str, count: int, types_of: Callable[[str], Sequence[Type]], attributes: Mapping[str, Attribute]
    ) -> list[Type]:
        sources, compute = self.derivations[name]
        arguments: list[Any] = []
        for source in sources:
            if source in self.ports:
                arguments.append(list(types_of(source)) if self.ports[source].variadic else types_of(source)[0])
            else:
                arguments.append(attributes.get(source))
        try:
            found = compute(*arguments)
            types = [found] * count if isinstance(found, Type) else list(found)
        except Exception as error:  # The function sees types that no verifier has checked yet.
            given = ", ".join(f"'{argument}'" for argument in arguments)
            raise ValueError(f"cannot derive the type of '{name}' from {given}") from error
        if len(types) != 1 and not self.ports[name].variadic:
            raise ValueError(f"expected one type for '{name}' but had {len(types)}")
        return types

    def _build(self, reader: Reader, parsed: e.Parsed) -> Operation:
        spec = self.spec
        operands: list[Value] = []
        results: list[Type] = []
        for port in spec.operands:
            operands += self._operands(reader, parsed, port)
        for port in spec.results:
            results += parsed.types.get(port.name) or self._types(parsed, port.name)
        for name, ports in self._segment_sizes.items():
            parsed.attributes[name] = DenseArrayAttr(I32, tuple([len(parsed.types[port.name]) for port in ports]))
        op = reader.build(spec.name, operands, results, parsed.dictionary, parsed.attributes)
        if spec.regions:
            op.set_regions([parsed.regions.get(index) or Region() for index in range(len(spec.regions))])
        if parsed.blocks:
            op.set_successors([parsed.blocks[index] for index in range(len(parsed.blocks))])
        if self._has_several_runs and any(len(v) != len(parsed.types[n]) for n, v in self._values(op).items()):
            raise ValueError("expects its variadic operands or results to be equally many")
        return op

    # Printing

    def print(self, printer: Printer, op: Operation) -> None:
        if not self.is_flat:
            self._print_elements(printer, op)
            return
        form = printer.form_of(op)
        if form not in printer.memo:
            printer.memo[form] = self._template(printer, op)
        if (template := printer.memo[form]) is None:
            printer.generic(op)
        else:
            printer.write(printer.name_of(op) + template.format(*map(printer.name_of_value, op.operands)))

    def _template(self, printer: Printer, op: Operation) -> str | None:
        """The op's text after its name, for `str.format` to put the operands in."""
        values = self._values(op)
        if (elements := self._choose(printer, op, values)) is None:
            return None
        slots: dict[str, list[str]] = {}
        count = 0
        for port in self.spec.operands:
            slots[port.name] = [f"{{{count + index}}}" for index in range(len(values[port.name]))]
            count += len(values[port.name])
        text = ""
        for element in elements:
            if isinstance(element, e.Operands):
                text += element.space + element.join([slot for port in element.operands for slot in slots[port.name]])
            else:
                text += element.space + element.spell(printer, op, values).replace("{", "{{").replace("}", "}}")
        return text

    def _print_elements(self, printer: Printer, op: Operation) -> None:
        values = self._values(op)
        if (elements := self._choose(printer, op, values)) is None:
            printer.generic(op)
            return
        printer.write(printer.name_of(op))
        for element in elements:
            printer.write(element.space + element.spell(printer, op, values))
            if isinstance(element, e.Body):
                element.print(printer, op)

    def _values(self, op: Operation) -> e.Values:
        if len(self.ports) == 1:
            return dict.fromkeys(self.ports, op.operands or op.results)
        return dict(zip(self.ports, [*op.operand_groups(), *op.result_groups()]))

    def _choose(self, printer: Printer, op: Operation, values: e.Values) -> list[e.Element] | None:
        """The elements to print, or None if they would not read back as this op."""
        chosen = self._expand(self.elements, op, values) if self._has_groups else self.elements
        if self._has_groups and any(self._is_needed(each, op, values) for each in self.leaves if each not in chosen):
            return None
        # An empty list of types reads as none written.
        written = [p.name for each in chosen for p in each.typed if values[p.name] or type(each) is not e.Types]
        for name in self.ports:
            if name not in written and not self._follows(name, op, values):
                return None
        for name, value in op.attributes.items() if self.dictionary is None else ():
            if name not in self.own_attributes and value is not self.spec.filled_defaults.get(name):
                return None
        return chosen if all(each.fits(printer, op, values) for each in chosen) else None

    def _expand(self, elements: Sequence[e.Element], op: Operation, values: e.Values) -> list[e.Element]:
        chosen = []
        for element in elements:
            if not isinstance(element, e.Group):
                chosen.append(element)
            elif self._is_needed(element.anchor, op, values):
                chosen += self._expand(element.elements, op, values)
        return chosen

    def _is_needed(self, element: e.Element, op: Operation, values: e.Values) -> bool:
        return element.is_needed(op, values) or not all(self._follows(p.name, op, values) for p in element.typed)

    def _follows(self, name: str, op: Operation, values: e.Values) -> bool:
        """Whether a port has the types that the reader would give it if they were not written."""

        def types_of(port: str) -> list[Type]:
            return [value.type for value in values[port]]

        count = len(values[name]) if name in self._operand_names else 1
        try:
            return name in self.derivations and self._derive(name, count, types_of, op.attributes) == types_of(name)
        except ValueError:
            return False


def _grammar_of(segments: Sequence[Sequence[e.Element]]) -> tuple[str, tuple[str, ...]]:
    """The terminal that stands for the op's name, and the rules. Formats that read alike get the same."""
    bodies = [_rule_of(segment) for segment in segments]
    head = terminal = f"{FORMAT_PREFIX}{zlib.crc32('/'.join(bodies).encode()):08X}"
    rules = [f"%declare {terminal}"]
    for segment in segments:
        rules += [f'!{each.rule}: "{each.text}"' for each in e.leaves(segment) if isinstance(each, e.Flag)]
    for number, body in enumerate(bodies[:-1]):
        rules.append(f"{terminal.lower()}_{number}: {head} {body} -> declared__segment")
        head = f"{terminal.lower()}_{number}"
    return terminal, (*rules, f"%extend op: {head} {bodies[-1]} -> declared__segment")


def _rule_of(elements: Sequence[e.Element]) -> str:
    rules = [f"[{_rule_of(each.elements)}]" if isinstance(each, e.Group) else each.rule for each in elements]
    return " ".join(filter(None, rules))
