"""Symbols: looking them up, naming them uniquely, and finding and renaming references to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from tfx_opt.ir.attribute_access import SYMBOL_NAME, Attributes
from tfx_opt.ir.attributes import Attribute, ContainerAttr, SymbolRefAttr
from tfx_opt.ir.operation import Operation
from tfx_opt.ir.spec import SYMBOL_TABLE


def symbol_name(op: Operation) -> str | None:
    return op.get_str(SYMBOL_NAME)


def visibility(symbol: Operation) -> str:
    """One of "public", "private" and "nested"."""
    return symbol.get_str("sym_visibility") or "public"


def set_visibility(symbol: Operation, visibility: str) -> None:
    if visibility == "public":
        symbol.remove_attr("sym_visibility")
    else:
        symbol.set_attr("sym_visibility", visibility)


class SymbolTable:
    """An index of the symbols directly in `op`. Add and erase symbols through it to keep it true."""

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.symbols = op.body.symbols
        self._next_suffix = 0

    @cached_property
    def _own_symbols(self) -> dict[str, Operation]:
        """The block's snapshot is shared, so it is copied before the first change."""
        self.symbols = own = dict(self.symbols)
        return own

    def get(self, name: str | None) -> Operation | None:
        return None if name is None else self.symbols.get(name)

    def insert(self, symbol: Operation, before: Operation | None = None) -> str:
        """Add a symbol, at the end by default. A taken name gets a suffix, `_0`, `_1`, ...; return the name."""
        stem = name = symbol_name(symbol) or ""
        while self.symbols.get(name, symbol) is not symbol:
            name = f"{stem}_{self._next_suffix}"
            self._next_suffix += 1
        symbol.set_attr(SYMBOL_NAME, name)
        self._own_symbols[name] = symbol
        if before is not None or symbol.parent is not self.op:
            self.op.body.insert(symbol, before)
        return name

    def erase(self, symbol: Operation) -> None:
        del self._own_symbols[symbol_name(symbol) or ""]
        symbol.erase()


class SymbolTables:
    """Resolves references, indexing each symbol table when it is first needed."""

    def __init__(self) -> None:
        self._tables: dict[Operation, SymbolTable] = {}

    def of(self, op: Operation) -> SymbolTable:
        if op not in self._tables:
            self._tables[op] = SymbolTable(op)
        return self._tables[op]

    def path(self, user: Operation, reference: SymbolRefAttr) -> list[Operation]:
        """The op that each part of `reference` names, seen from `user`; empty if any is missing."""
        scope = next((op for op in user.ancestors() if SYMBOL_TABLE in op.spec.traits), user)
        found = []
        for name in (reference.name, *reference.nested):
            symbol = self.of(scope).get(name) if SYMBOL_TABLE in scope.spec.traits else None
            if symbol is None:
                return []
            found.append(scope := symbol)
        return found

    def resolve(self, user: Operation, reference: Attribute | None) -> Operation | None:
        found = self.path(user, reference) if isinstance(reference, SymbolRefAttr) else []
        return found[-1] if found else None


def references_in(attribute: Attribute) -> Iterator[SymbolRefAttr]:
    if isinstance(attribute, SymbolRefAttr):
        yield attribute
    elif isinstance(attribute, ContainerAttr):
        for child in attribute.children():
            yield from references_in(child)


def references_of(op: Operation) -> list[SymbolRefAttr]:
    """The references in the op's own attributes, in order of the attributes' names."""
    holders = [item for item in op.attributes.items() if isinstance(item[1], SymbolRefAttr | ContainerAttr)]
    attributes = [value for _, value in sorted(holders)] + ([op.properties] if op.properties else [])
    return [reference for attribute in attributes for reference in references_in(attribute)]


def in_same_scope(root: Operation) -> Iterator[Operation]:
    """The ops inside `root`, without entering nested symbol tables."""
    for region in root.regions:
        for block in region.blocks:
            for op in block.ops:
                yield op
                if op.regions and SYMBOL_TABLE not in op.spec.traits:
                    yield from in_same_scope(op)


def symbol_uses(root: Operation) -> Iterator[tuple[Operation, SymbolRefAttr]]:
    """Each reference made inside `root`, with the op that makes it."""
    without: dict[int, Attributes] = {}  # Many ops share a mapping. Holding on to it keeps its `id` from being reused.
    for op in in_same_scope(root):
        if op.properties or id(op.attributes) not in without:
            references = references_of(op)
            if not references:
                without[id(op.attributes)] = op.attributes
            for reference in references:
                yield op, reference


def map_references(op: Operation, change: Callable[[SymbolRefAttr], SymbolRefAttr]) -> None:
    """Rewrite the references in the op's own attributes."""

    def rewrite(attribute: Attribute) -> Attribute:
        if isinstance(attribute, ContainerAttr):
            return attribute.with_children([rewrite(child) for child in attribute.children()])
        return change(attribute) if isinstance(attribute, SymbolRefAttr) else attribute

    for name, attribute in op.attributes.items():
        op.set_attr(name, rewrite(attribute))
    if op.properties is not None:
        op.properties, op.form = rewrite(op.properties), None


def rename_references(root: Operation, new_names: Mapping[str, str]) -> None:
    """Point the references inside `root` at new names, all in one walk."""
    for op in {op: None for op, reference in symbol_uses(root) if reference.name in new_names}:
        map_references(op, lambda old: SymbolRefAttr(new_names.get(old.name, old.name), old.nested))
