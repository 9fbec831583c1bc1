"""IR to text, byte for byte as MLIR prints it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Block, BlockArgument, Operation, Region, Value
from tfx_opt.ir.attributes import sorted_entries, spell_entries
from tfx_opt.ir.dominance import successors_of
from tfx_opt.ir.forms import Form, Forms
from tfx_opt.ir.spec import ISOLATED, OpSpec
from tfx_opt.ir.spelling import ASIDE, Piece, Speller, quote, quote_if_needed, text_of
from tfx_opt.ir.types import spell_signature
from tfx_opt.support.registry import indexed
from tfx_opt.text.aliases import AliasFinder, AliasSpeller
from tfx_opt.text.extensions import current_tables
from tfx_opt.text.hooks import DECLARED, DEFAULT_PREFIXES, PRINTERS, PrintFunction, declared_syntax
from tfx_opt.text.names import Names


class PrintOptions(NamedTuple):
    generic: bool = False
    """Use no custom syntax."""
    debug_info: bool = False
    """Print locations."""
    local_scope: bool = False
    """Use no aliases."""
    elide_above: int | None = None
    """Leave out the contents of constants with more elements than this."""
    hex_above: int | None = 100
    """Print constants with more elements than this in hex."""
    skip_regions: bool = False
    hex_booleans: bool = True
    """False keeps them out of hex, in which some releases of MLIR give each a bit and others a byte."""


def print_op(op: Operation, options: PrintOptions | None = None) -> str:
    """The text of a verified op. IR that does not verify can be printed in generic form."""
    return "".join(map(text_of, print_pieces(op, options or PrintOptions())))


def print_pieces(op: Operation, options: PrintOptions) -> Sequence[Piece]:
    """The same text in pieces, which saves holding the text of weights."""
    # Values are named as they are in the enclosing function.
    scope = next((outer for outer in (op, *op.ancestors()) if ISOLATED in outer.spec.traits), op)
    names = Names(scope, options.generic)
    is_file = op.block is None and not options.local_scope
    show = (AliasFinder if is_file else Speller)(options.hex_above, options.elide_above)
    weights: list[bytes] = []
    show.set_aside, show.hex_booleans = weights, options.hex_booleans
    pieces = [Printer(names, show, options).print(op)]
    if isinstance(show, AliasFinder) and show.depths:
        show = AliasSpeller(show)
        pieces = [
            *show.definitions(early=True),
            Printer(names, show, options).print(op),
            *show.definitions(early=False),
        ]
    if is_file and isinstance(op, Module):
        pieces += _metadata(op, show.resources_used)
    if not weights:
        return pieces
    return [weights[int(part)] if i % 2 else part for piece in pieces for i, part in enumerate(piece.split(ASIDE))]


def _metadata(module: Module, resources_used: Iterable[str]) -> list[str]:
    sections = []
    for section, owners in sorted(module.metadata.items()):
        groups = []
        for owner, entries in owners.items():
            if (section, owner) == ("dialect_resources", "builtin"):
                entries = {name: entries[name] for name in resources_used if name in entries}
            if entries:
                lines = ",\n".join([f"      {quote_if_needed(key)}: {value}" for key, value in entries.items()])
                groups.append(f"    {owner}: {{\n{lines}\n    }}")
        if groups:
            sections.append(f"  {section}: {{\n" + ",\n".join(groups) + "\n  }")
    return ["\n{-#\n", ",\n".join(sections), "\n#-}\n"] if sections else []


class _CustomPrinters(dict[OpSpec, PrintFunction | None]):
    def __missing__(self, spec: OpSpec) -> PrintFunction | None:
        if syntax := declared_syntax(spec.name):
            if spec.name not in indexed(DECLARED.kind):
                current_tables()  # Refuses a plugin's format if what it prints could be misread.
            self[spec] = syntax.print
        else:
            self[spec] = PRINTERS.get(spec.name) or (PRINTERS.get(spec.dialect) if spec.registered else None)
        return self[spec]


class Printer:
    """Prints the generic form, and offers custom syntaxes the pieces that they are made of."""

    def __init__(self, names: Names, show: Speller, options: PrintOptions) -> None:
        self.show = show
        self.indent = ""
        self.memo: dict[object, Any] = {}
        """Whatever custom syntaxes want to work out only once."""
        self._custom = _CustomPrinters()
        self._names = names
        self.name_of_value = names.values.__getitem__
        self._options = options
        self._pieces: list[str] = []
        self.write = self._pieces.append
        self._default_dialect = "builtin."
        self._forms = Forms()
        self._tails: dict[Form, tuple[str, str, str]] = {}

    def print(self, op: Operation) -> str:
        self._statement(op)
        return "".join(self._pieces)

    def _statement(self, op: Operation) -> None:
        ending = f" loc({self.show.late(op.location)})\n" if self._options.debug_info else "\n"
        self.write(f"{self.indent}{self._names.definitions[op]} = " if op.results else self.indent)
        custom = None if self._options.generic else self._custom[op.spec]
        if custom is None:
            self.generic(op)
        else:
            custom(self, op)
        self.write(ending)

    def form_of(self, op: Operation) -> Form:
        return op.form or self._forms.assign(op)

    def generic(self, op: Operation) -> None:
        form = op.form or self._forms.assign(op)
        name, properties, signature = self._tails.get(form) or self._tails.setdefault(form, self._tail(op))
        if not op.regions and not op.successors:
            self.write(f"{name}({self.values(op.operands)}){properties}{signature}")
            return
        self.write(f"{name}({self.values(op.operands)})")
        if op.successors:
            self.write(f"[{', '.join(map(self.block_name, op.successors))}]")
        self.write(properties)
        if op.regions:
            for index, region in enumerate(op.regions):
                self.write(", " if index else " (")
                self.region(region, show_entry=True)
            self.write(")")
        self.write(signature)

    def generic_tail(self, op: Operation) -> str:
        """What follows the operands in the generic form of an op with no regions or successors."""
        return "".join(self._tail(op)[1:])

    def _tail(self, op: Operation) -> tuple[str, str, str]:
        own = sorted_entries([item for item in op.attributes.items() if item[0] in op.spec.attributes])
        properties = f" <{spell_entries(own, self.show)}>" if own else ""
        if op.properties is not None:
            properties = f" <{self.show(op.properties)}>"
        return quote(op.name), properties, f"{self.attributes(op, *op.spec.attributes)} : {self.signature(op)}"

    def region(self, region: Region, show_entry: bool = False, implied: Operation | None = None) -> None:
        """`show_entry` labels the entry block if it has arguments or is empty. An `implied` terminator is left out."""
        if self._options.skip_regions:
            self.write("{...}")
            return
        indent, default_dialect = self.indent, self._default_dialect
        self._default_dialect = DEFAULT_PREFIXES.get(region.op.name if region.op else "", "")
        self.indent = indent + "  "
        self.write("{\n")
        predecessors = self._predecessors(region) if len(region.blocks) > 1 else {}
        for block in region.blocks:
            if block in predecessors or (show_entry and (block.arguments or block.first is None)):
                arguments = f"({', '.join(map(self.argument, block.arguments))})" if block.arguments else ""
                self.write(f"{indent}{self.block_name(block)}{arguments}:{predecessors.get(block, '')}\n")
            op = block.first
            while op is not None and op is not implied:
                self._statement(op)
                op = op.next
        self.indent, self._default_dialect = indent, default_dialect
        self.write(indent + "}")

    def shadow(self, arguments: Sequence[Value], operands: Sequence[Value]) -> None:
        """Give the arguments of an isolated region the names of the operands that they stand for."""
        self._names.values.update(zip(arguments, map(self.name_of_value, operands)))

    def _predecessors(self, region: Region) -> dict[Block, str]:
        """The comment after the label of each block but the first."""
        sources: dict[Block, list[str]] = {block: [] for block in region.blocks[1:]}
        for block in region.blocks:
            for target in successors_of(block):
                sources.get(target, []).append(self.block_name(block))
        leads = {0: "no predecessors", 1: "pred: "}
        return {
            block: f"  // {leads.get(len(names), f'{len(names)} preds: ')}{', '.join(names)}"
            for block, names in sources.items()
        }

    # Pieces of text. Those that may be empty bring their own leading space.

    def name_of(self, op: Operation) -> str:
        return op.name.removeprefix(self._default_dialect)

    def block_name(self, block: Block) -> str:
        return f"^bb{self._names.blocks.get(block, '?')}"

    def values(self, values: Sequence[Value]) -> str:
        return ", ".join(map(self.name_of_value, values))

    def typed_values(self, values: Sequence[Value]) -> str:
        return f" {self.values(values)} : {self.show.join([value.type for value in values])}" if values else ""

    def argument(self, argument: BlockArgument, attributes: str = "") -> str:
        text = f"{self.values([argument])}: {self.show(argument.type)}{attributes}"
        if not self._options.debug_info:
            return text
        self.show(argument.location)  # MLIR gives it an alias, and then does not use it.
        return f"{text} loc({argument.location.spell(self.show)})"

    def attributes(self, op: Operation, *left_out: str, keyword: bool = False) -> str:
        if not op.attributes:
            return ""
        entries = sorted_entries([item for item in op.attributes.items() if item[0] not in left_out])
        return f" {'attributes ' * keyword}{spell_entries(entries, self.show)}" if entries else ""

    def signature(self, op: Operation) -> str:
        return spell_signature(op.operand_types, op.result_types, self.show)
