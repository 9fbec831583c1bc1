"""Turns a format string into elements, for one op. A mistake is a ValueError."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from tfx_opt.ir.attributes import StringAttr, UnitAttr
from tfx_opt.ir.spec import OpSpec, Port
from tfx_opt.text.assembly import elements as e
from tfx_opt.text.assembly.attribute_kinds import SymbolName, kind_for
from tfx_opt.text.hooks import DECLARED, DEFAULT_PREFIXES, DIRECTIVES, OLD_KEYWORDS, OLD_OPS

_TOKEN = re.compile(r"`[^`]*`|\$?[\w-]+|\S")
_LITERAL = re.compile(r"[A-Za-z_][\w$.]*|->|[:,=<>(){}\[\]?+*|]", re.ASCII)
_TAKEN = re.compile(r"true|false|[su]?i\d+|[bt]?f\d+")  # The lexer reads these as values and types.
_WHITESPACE = {"": "", " ": " ", "\n": "\n", "\\n": "\n"}


def parse_format(
    text: str, spec: OpSpec, derived: Collection[str], type_sources: Collection[object]
) -> list[e.Element]:
    """`derived` are the ports whose types follow from others, and `type_sources` what they are the same as."""
    parser = _FormatParser(text, spec, derived, type_sources)
    elements = parser.sequence(is_optional=False)
    if parser.tokens:
        raise ValueError(f"unexpected '{parser.tokens[-1]}'")
    _check_ending(elements)
    _add_spaces(e.leaves(elements))
    return elements


class _FormatParser:
    def __init__(self, text: str, spec: OpSpec, derived: Collection[str], type_sources: Collection[object]) -> None:
        self.tokens = _TOKEN.findall(text)[::-1]
        self.spec = spec
        self.derived = derived
        self.type_sources = type_sources
        self.anchors: list[e.Element] = []

    def take(self, *expected: str) -> str:
        token = self.tokens.pop() if self.tokens else ""
        if not token or (expected and token not in expected):
            wanted = " or ".join(f"'{each}'" for each in expected) or "more"
            raise ValueError(f"expected {wanted}, but found {repr(token) if token else 'the end'}")
        return token

    def accept(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def sequence(self, is_optional: bool) -> list[e.Element]:
        elements: list[e.Element] = []
        while self.tokens and self.tokens[-1] != ")":
            token = self.take()
            declared = self.spec.attributes.get(token[1:]) if token[0] == "$" else None
            if is_optional and declared and declared.constraint.kind is UnitAttr:
                if not elements or type(last := elements.pop()) is not e.Literal:
                    raise ValueError(f"the unit attribute {token} must follow the literal that stands for it")
                element: e.Element = e.Flag(last.text, declared.name)
            else:
                element = self.element(token, is_optional)
            if type(element) is e.Operands and self.accept("`,`"):
                element.rule, element.comma = "[values_with_commas]", ","
            if self.accept("^"):
                if not is_optional or isinstance(element, e.Group) or not element.has_child:
                    raise ValueError("'^' must follow a variable or a type in an optional group")
                self.anchors.append(element)
            elements.append(element)
        for element, following in pairwise(elements):
            if isinstance(element, e.Types) and type(following) is e.Literal and element not in self.anchors:
                element.rule = "[types]"
        return elements

    def element(self, token: str, is_optional: bool) -> e.Element:
        if len(token) > 1 and token[0] == "`":
            return _literal(token[1:-1])
        if token[0] == "$":
            return self.variable(token[1:], is_optional)
        match token:
            case "(":
                return self.group()
            case "attr-dict" | "attr-dict-with-keyword":
                return e.Dictionary(keyword=token != "attr-dict")
            case "operands":
                return e.Operands(self.ports(token))
            case "type":
                ports = self.ports(*self.arguments(token, 1))
                return e.OneType(ports[0]) if len(ports) == 1 and not ports[0].variadic else e.Types(ports)
            case "functional-type":
                return e.FunctionalType(*map(self.ports, self.arguments(token, 2)))
            case "same-type":
                inputs = [port for port in self.spec.operands if port.name not in self.derived]
                results = [port for port in self.spec.results if port.name not in self.derived]
                if any(port.variadic for port in results):
                    raise ValueError("same-type cannot say how many results there are")
                return e.SameType(inputs, results)
            case "symbol":
                declared = self.spec.attributes.get(self.arguments(token, 1)[0].removeprefix("$"))
                if declared is None or declared.constraint.kind is not StringAttr:
                    raise ValueError("symbol takes an attribute that is a string")
                return e.NamedAttribute(declared, SymbolName())
            case "custom":
                return self.custom()
            case "entry-arguments":
                operand, *regions = self.arguments(token)
                port = next((port for port in self.spec.operands if f"${port.name}" == operand), None)
                names = [f"${region.name}" for region in self.spec.regions]
                if port is None or not regions or not set(regions) <= set(names):
                    raise ValueError("entry-arguments takes an operand, and the regions that receive it")
                return e.EntryArguments(port, [names.index(region) for region in regions])
        raise ValueError(f"'{token}' is no directive; a literal goes in backquotes, and a variable after a '$'")

    def custom(self) -> e.Element:
        self.take("<")
        name = self.take()
        self.take(">")
        if (make := DIRECTIVES.get(name)) is None:
            raise ValueError(f"there is no directive custom<{name}>")
        return make(self.spec, *[argument.removeprefix("$") for argument in self.arguments(name)])

    def arguments(self, directive: str, count: int | None = None) -> list[str]:
        self.take("(")
        arguments = [self.take()]
        while self.take(",", ")") == ",":
            arguments.append(self.take())
        if count not in (None, len(arguments)):
            raise ValueError(f"{directive} takes {count} argument{'s' * (count != 1)}")
        return arguments

    def ports(self, token: str) -> Sequence[Port]:
        if token in ("operands", "results"):
            return self.spec.operands if token == "operands" else self.spec.results
        ports = [port for port in (*self.spec.operands, *self.spec.results) if f"${port.name}" == token]
        if not ports:
            raise ValueError(f"'{token}' is no operand or result")
        return ports

    def variable(self, name: str, is_optional: bool) -> e.Element:
        spec = self.spec
        if port := next((port for port in spec.operands if port.name == name), None):
            return e.Operands([port]) if port.variadic else e.Operand([port])
        if declared := spec.attributes.get(name):
            kind = kind_for(declared.constraint, gives_type=name in self.type_sources, is_optional=is_optional)
            return e.NamedAttribute(declared, kind)
        if name in (regions := [region.name for region in spec.regions if not region.variadic]):
            return e.Body(regions.index(name))
        if name in spec.successor_names:
            return e.Successor(spec.successor_names.index(name))
        raise ValueError(f"'${name}' is no operand, attribute, single region or successor")

    def group(self) -> e.Element:
        outer, self.anchors = self.anchors, []
        elements = self.sequence(is_optional=True)
        self.take(")")
        self.take("?")
        anchors, self.anchors = self.anchors, outer
        if len(anchors) != 1:
            raise ValueError("an optional group needs one element marked with '^'")
        for element in elements:
            is_required = any(not port.variadic for port in element.operands)
            if is_required or isinstance(element, e.Successor | e.Dictionary | e.EntryArguments):
                raise ValueError("an optional group holds only variadic operands, attributes, types and regions")
        anchors[0].rule = anchors[0].rule.strip("[]")  # Where the group is written, its anchor is not empty.
        return e.Group(elements, anchors[0])


def _literal(text: str) -> e.Element:
    if text in _WHITESPACE:
        return e.Whitespace(_WHITESPACE[text])
    if not _LITERAL.fullmatch(text) or _TAKEN.fullmatch(text):
        raise ValueError(f"`{text}` cannot be a literal: use one sign, or a word that is no type or boolean")
    return e.Literal(text)


def _check_ending(elements: Sequence[e.Element]) -> None:
    """Where an op may end, a word that names an op begins the next. The tables cannot show that conflict."""
    for element in reversed(elements):
        if isinstance(element, e.Group):
            _check_ending(element.elements)
            first = next(leaf for leaf in e.leaves(element.elements) if leaf.rule)
            words = [first.text] if isinstance(first, e.Literal) else []
            if isinstance(first, e.NamedAttribute):
                words = [word for word, _ in first.declared.constraint.cases]
            if word := next(filter(_names_an_op, words), None):
                raise ValueError(f"a final optional group cannot begin with '{word}', which may begin the next op")
        elif element.rule and not element.rule.startswith("["):
            return


def _names_an_op(word: str) -> bool:
    is_old = word in OLD_KEYWORDS or word in OLD_OPS
    return is_old or any(prefix + word in DECLARED for prefix in ("", *DEFAULT_PREFIXES.values()))


def _add_spaces(elements: Sequence[e.Element]) -> None:
    """Space elements as MLIR does: none inside brackets, before a comma, or between a word and its bracket."""
    wants_space, after_sign = True, False
    for element in elements:
        if isinstance(element, e.Whitespace):
            wants_space, after_sign = False, True
        elif isinstance(element, e.Literal):
            clings = element.text in tuple(">)}]," if after_sign else "<>(){}[],")
            element.space = " " if wants_space and not clings else ""
            wants_space, after_sign = element.text not in tuple("<({["), not element.text[0].isidentifier()
        elif element.brings_space:
            after_sign = False
        else:
            element.space = " " if wants_space or not after_sign else ""
            wants_space, after_sign = True, False
