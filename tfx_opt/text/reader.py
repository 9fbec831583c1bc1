"""What the grammar's actions share while a file is read: aliases, names in scope, the open block."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tfx_opt.dialects.builtin import Metadata
from tfx_opt.ir import (
    Attribute,
    AttributeLike,
    Block,
    Diagnostic,
    DiagnosticError,
    Location,
    Operation,
    Region,
    Type,
    Value,
)
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES, Attributes, freeze
from tfx_opt.ir.attributes import DistinctAttr
from tfx_opt.ir.dialect import DIALECTS, spec_for
from tfx_opt.ir.locations import Source, SourceLoc
from tfx_opt.ir.spec import TERMINATOR, OpSpec
from tfx_opt.text.extensions import current_tables, request, request_whole_grammar
from tfx_opt.text.hooks import DEFAULT_PREFIXES, OLD_KEYWORDS, OLD_OPS, PRINTERS, declared_syntax
from tfx_opt.text.lalr import Parser, Stack

if TYPE_CHECKING:
    from tfx_opt.text.assembly.syntax import Syntax

MAX_IMPLIED_RESULTS = 1_000_000


class GrammarHasGrown(Exception):
    """The text has an op whose rules are not in the tables that the reader took. A new reader will do."""


class Argument(NamedTuple):
    """A block argument as written."""

    name: str
    type: Type
    location: Location


class LaterLocation(Location):
    """Stands for an alias that the file defines further down."""

    __slots__ = ("alias", "first_use")

    def __init__(self, alias: str, first_use: SourceLoc) -> None:
        self.alias = alias
        self.first_use = first_use

    def resolved(self) -> Location:
        return self.first_use.resolved()


class Scope:
    """A region being read."""

    __slots__ = ("region", "block", "value_names", "blocks", "undefined_blocks", "hidden")

    def __init__(self) -> None:
        self.region = Region()
        self.block: Block | None = None
        self.value_names: list[str] = []
        self.blocks: dict[str, Block] = {}
        self.undefined_blocks: dict[str, int] = {}
        self.hidden: tuple[dict[str, Value], dict[str, tuple[Value, int]]] | None = None
        """The names around a region that has its own: those that are defined, and those that are not yet."""

    def open_block(self, block: Block) -> Block:
        self.block = block
        self.region.insert(block)
        return block


class Reader(Parser):
    def __init__(self, source: Source, allow_unregistered: bool = False, shortcuts: bool | None = None) -> None:
        super().__init__(source, shortcuts)
        self.allow_unregistered = allow_unregistered
        self.attribute_aliases: dict[str, Attribute] = {}
        self.type_aliases: dict[str, Type] = {}
        self.alias_sizes: dict[str, int] = {}
        self.alias_depths: dict[str, int] = {}
        self.later_locations: dict[str, LaterLocation] = {}
        self.distinct_attributes: dict[str, DistinctAttr] = {}
        self.affine_variables: dict[str, str] = {}
        self.metadata: Metadata = {}
        self.is_old = False
        """Whether the file has old syntax, and its ops need upgrading."""
        self.scopes = [Scope()]
        self.entry_arguments: Sequence[Argument] = ()
        """The arguments that a custom syntax named ahead of the region that opens next."""
        self.hides_names = False
        """Whether that region sees no value from outside, and so may use the same names again."""
        self.specs: dict[str, OpSpec] = {}
        self.syntaxes: dict[str, Syntax] = {}
        """The declared syntaxes met so far, by the op's name as written."""
        self.memo: dict[object, Any] = {}
        """Whatever the grammar's actions want to work out only once for a file."""
        self._values: dict[str, Value] = {}
        self._undefined: dict[str, tuple[Value, int]] = {}

    def unexpected(self, stack: Stack, token: str, offset: int, previous_end: int) -> DiagnosticError:
        from tfx_opt.text.syntax_errors import explain_unexpected

        return explain_unexpected(self, stack, token, offset, previous_end)

    def require_dialect(self, dialect: str, what: str) -> None:
        if not self.allow_unregistered and dialect not in DIALECTS:
            error = self.error(f"{what} belongs to the unregistered dialect '{dialect}'")
            raise error.hint("pass --allow-unregistered-dialect to let it through untouched")

    # Ops

    def op_terminal(self, word: str) -> str | None:
        syntax = self.syntaxes.get(word) or self._find_syntax(word)
        return syntax.extension.terminal if syntax else None

    def _find_syntax(self, word: str) -> Syntax | None:
        names = [word] if "." in word else [prefix + word for prefix in DEFAULT_PREFIXES.values()]
        syntax = next(filter(None, map(declared_syntax, names)), None)
        if syntax is None and (modern := OLD_KEYWORDS.get(word)):
            syntax, self.is_old = declared_syntax(modern), True
        if syntax is None:
            if word in PRINTERS:  # Its own rules may be among those that are compiled on demand.
                request_whole_grammar()
                if current_tables() is not self.tables:
                    raise GrammarHasGrown
            return None
        if syntax.extension.terminal not in self.tables.formats:
            request(syntax.extension)
            raise GrammarHasGrown
        self.syntaxes[word] = syntax
        return syntax

    def spec(self, name: str) -> OpSpec:
        if name not in self.specs:
            if not name:
                raise self.error("empty operation name is invalid")
            spec = spec_for(name)
            self.specs[name] = spec if spec.registered else self._unmodelled(spec)
        return self.specs[name]

    def _unmodelled(self, spec: OpSpec) -> OpSpec:
        if modern := OLD_OPS.get(spec.name):
            self.is_old = True
            return spec_for(modern)
        self.require_dialect(spec.dialect, f"operation '{spec.name}'")
        if spec.owner.closed:
            raise self.error(
                f"unregistered operation '{spec.name}' found in dialect ('{spec.dialect}') "
                "that does not allow unknown operations"
            )
        return spec

    def build(
        self,
        name: str,
        operands: Sequence[Value] = (),
        result_types: Sequence[Type] = (),
        written: Attributes | None = None,
        implied: Mapping[str, AttributeLike] | None = None,
        regions: Sequence[Region] = (),
    ) -> Operation:
        """An op in custom syntax, with the attributes `written` in braces and those that the syntax `implied`."""
        attributes = written or NO_ATTRIBUTES
        if implied:
            if repeated := next((key for key in implied if key in attributes), None):
                raise self.error(f"attribute '{repeated}' occurs more than once in the attribute list")
            attributes = freeze({**attributes, **implied})
        spec, here = self.spec(name), self.here()
        op = (spec.op_class or Operation)(spec, list(operands), result_types, attributes, here, here)
        if regions:
            op.set_regions(regions)
        return op

    def single_block(self, op_name: str, region: Region) -> Block:
        """The region's one block, with the terminator that the op's custom syntax may leave out."""
        if len(region.blocks) > 1:
            raise self.custom_error(op_name, "expects a single block region")
        if not region.blocks:
            region.insert(Block())
        block, terminator = region.entry, self.spec(op_name).terminator
        if terminator and (block.last is None or TERMINATOR not in block.last.spec.traits):
            block.append(self.build(terminator))
        return block

    def check_result_count(self, op_name: str, count: int) -> None:
        """For a syntax in which a few digits ask for any number of results."""
        if count > MAX_IMPLIED_RESULTS:
            raise self.custom_error(op_name, f"would have {count} results; the limit is {MAX_IMPLIED_RESULTS}")

    def custom_error(self, op_name: str, *messages: str, offset: int | None = None) -> DiagnosticError:
        here = SourceLoc(self.source, self.start if offset is None else offset)
        return DiagnosticError(*[Diagnostic("error", here, f"custom op '{op_name}' {each}") for each in messages])

    # Values

    def use(self, name: str, type: Type) -> Value:
        """The value of this name, or a stand-in until it is defined."""
        value = self._values.get(name) or self._values.get(name := name.removesuffix("#0"))
        if value is None:
            if name.partition("#")[0] in self._values:
                raise self.error("reference to invalid result number", self._find(name))
            value, _ = self._undefined.setdefault(name, (Value(type, None, 0), self.start))
        if value.type is not type:
            message = f"use of value '{name}' expects different type than prior uses: '{type}' vs '{value.type}'"
            raise self.error(message, self._find(name)).note(self._previous(name), "prior use here")
        return value

    def defined(self, name: str) -> Value | None:
        return self._values.get(name.removesuffix("#0"))

    def uses(self, names: Sequence[str] | None, types: Sequence[Type]) -> list[Value]:
        names = names or ()
        if len(names) != len(types):
            raise self.error(f"expected {len(names)} operand type{'s' * (len(names) != 1)} but had {len(types)}")
        values = []
        for name, type in zip(names, types):
            value = self._values.get(name.removesuffix("#0"))
            values.append(value if value is not None and value.type is type else self.use(name, type))
        return values

    def place(self, op: Operation, results: str) -> Operation:
        """Add the op to the open block, and give its results the names in `results`, such as `%a, %b:2`."""
        scope = self.scopes[-1]
        (scope.block or scope.open_block(Block())).insert(op, None)
        if results:
            scope.value_names += self.name_results(op, results)
        return op

    def name_results(self, op: Operation, results: str) -> list[str]:
        """Define the names, and return them. They last until `forget` is given them."""
        names = results.split(", ")
        if ":" in results or len(names) != len(op.results):
            names = self._expand_groups(names, len(op.results))
        self._bind(names, op.results)
        return names

    def forget(self, names: Sequence[str]) -> None:
        for name in names:
            del self._values[name]

    def _expand_groups(self, groups: list[str], expected: int) -> list[str]:
        """`%a:2` names `%a`, which is also `%a#0`, and `%a#1`."""
        if not expected:
            raise self.error("cannot name an operation with no results")
        names, total = [], 0
        for group in groups:
            name, _, digits = group.partition(":")
            total += (count := int(digits or 1))
            if total <= expected:
                names.append(name)
                for index in range(1, count):
                    names.append(f"{name}#{index}")
        if total != expected:
            raise self.error(f"operation defines {expected} results but was provided {total} to bind")
        if len(names) != expected:
            raise self.error("expected named operation to have at least 1 result")
        return names

    def define(self, names: list[str], values: Sequence[Value]) -> None:
        self._bind(names, values)
        self.scopes[-1].value_names += names

    def _bind(self, names: list[str], values: Sequence[Value]) -> None:
        known = self._values
        for name, value in zip(names, values):
            if known.setdefault(name, value) is not value:
                error = self.error(f"redefinition of SSA value '{name}'", self._find(name))
                raise error.note(self._previous(name), "previously defined here")
            if name in self._undefined:
                self._resolve(name, value)

    def _resolve(self, name: str, value: Value) -> None:
        stand_in, offset = self._undefined.pop(name)
        if stand_in.type is not value.type:
            error = self.error(f"definition of SSA value '{name}' has type '{value.type}'")
            raise error.note(SourceLoc(self.source, offset), f"previously used here with type '{stand_in.type}'")
        stand_in.replace_uses(value)

    def define_arguments(self, block: Block, arguments: Sequence[Argument]) -> None:
        values = [block.add_argument(type, location) for _, type, location in arguments]
        self.define([argument.name for argument in arguments], values)

    def open_scope(self) -> None:
        self.scopes.append(scope := Scope())
        if self.hides_names:
            scope.hidden = self._values, self._undefined
            self._values, self._undefined, self.hides_names = {}, {}, False
        if arguments := self.entry_arguments:
            self.entry_arguments = ()
            self.define_arguments(scope.open_block(Block()), arguments)

    def close_scope(self) -> Region:
        scope = self.scopes.pop()
        for offset in scope.undefined_blocks.values():
            raise self.error("reference to an undefined block", offset)
        self.forget(scope.value_names)
        if scope.hidden or not self.scopes:
            for name, (_, offset) in self._undefined.items():
                raise self.error(f"use of undeclared SSA value name '{name}'", self._find(name, offset))
        if scope.hidden:
            self._values, self._undefined = scope.hidden
        return scope.region

    def _find(self, name: str, start: int | None = None) -> int:
        """Names carry no position, to save time, so an error looks for the name in its op's text."""
        start = self.start if start is None else start
        return next(self._mentions(name, start, len(self.text)), start)

    def _previous(self, name: str) -> SourceLoc:
        return SourceLoc(self.source, max(self._mentions(name, 0, self.start), default=self.start))

    def _mentions(self, name: str, start: int, end: int) -> Iterator[int]:
        pattern = re.compile(rf'"(?:[^"\\\n]|\\.)*+"|//.*|({re.escape(name.partition("#")[0])})(?![\w$.-])')
        return (match.start() for match in pattern.finditer(self.text, start, end) if match[1])
