"""Checks that IR is well formed, in one walk."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.ir.attributes import DictAttr
from tfx_opt.ir.block import Block, Region
from tfx_opt.ir.diagnostics import Diagnostic, DiagnosticError
from tfx_opt.ir.dialect import ATTRIBUTE_VERIFIERS
from tfx_opt.ir.dominance import dominator_tree, successors_of
from tfx_opt.ir.forms import Form, Forms
from tfx_opt.ir.operation import Operation
from tfx_opt.ir.signature import check_regions_and_successors, check_signature
from tfx_opt.ir.spec import GRAPH_REGIONS, ISOLATED, NO_TERMINATOR, SYMBOL, SYMBOL_TABLE, TERMINATOR
from tfx_opt.ir.symbols import SymbolTables, symbol_name, visibility
from tfx_opt.ir.value import Value

_OF_ITS_PLACE = (TERMINATOR, SYMBOL, ISOLATED)
"""The traits whose checks look at more than an op's attributes and types."""


def verify(root: Operation) -> None:
    """Raise a `DiagnosticError` with the first fault of each function in `root`, which must be isolated."""
    verifier = _Verifier()
    verifier.check_isolated(root)
    if verifier.errors:
        raise DiagnosticError(*verifier.errors)
    if root.block is None:  # Inside a module, others may be halfway through the same change.
        verify_symbol_users(verifier.symbol_users)


def verify_alone(op: Operation) -> None:
    """Check one op, but nothing inside it, for a pass that must know whether the op takes what it was given."""
    verifier = _Verifier()
    verifier.check_op(op, op.parent)
    verify_symbol_users(verifier.symbol_users)


def verify_symbol_users(ops: Iterable[Operation]) -> None:
    """Check ops, such as calls, against the symbols that they name."""
    tables = SymbolTables()
    for op in ops:
        if op.spec.verify_symbols is not None:
            op.spec.verify_symbols(op, tables)


class _Verifier:
    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self._visible: set[Value] = set()
        self._forms = Forms()
        self._settled: set[Form] = set()
        """The forms that are verified, and whose ops have no check that looks any further."""
        self._symbols = SymbolTables()
        self.symbol_users: list[Operation] = []

    def check_isolated(self, op: Operation) -> None:
        outer, self._visible = self._visible, set()
        try:
            self.check_op(op, op.parent)
            self._check_dialect_attributes(op)
            self._check_regions(op)
        except DiagnosticError as error:
            self.errors += error.diagnostics
        self._visible = outer

    def check_op(self, op: Operation, parent: Operation | None) -> None:
        spec = op.spec
        if op.successors and op.next is not None:
            raise op.plain_error("operation with block successors must terminate its parent block")
        if spec.registered:
            form = op.form or self._forms.assign(op)
            if not form.is_verified:
                check_signature(op)
                if spec.verify_types is not None:
                    spec.verify_types(op)
                form.is_verified = True
            if op.regions or spec.regions or op.successors or spec.successors:
                check_regions_and_successors(op)
            elif not (spec.parents or spec.verify or spec.verify_symbols) and spec.traits.isdisjoint(_OF_ITS_PLACE):
                self._settled.add(form)
                return
            if spec.parents and (parent is None or parent.name not in spec.parents):
                choice = "to be one of " if len(spec.parents) > 1 else ""
                raise op.error(f"expects parent op {choice}'{', '.join(spec.parents)}'")
            if op.next is not None and TERMINATOR in spec.traits:
                raise op.error("must be the last operation in the parent block")
            if SYMBOL in spec.traits:
                _check_symbol(op)
        if spec.verify is not None:
            spec.verify(op)
        if spec.verify_symbols is not None:
            self.symbol_users.append(op)

    def _check_regions(self, op: Operation) -> None:
        spec = op.spec
        for region in op.regions:
            blocks = region.blocks
            if len(blocks) != 1 or ((last := blocks[0].last) is not None and last.successors):
                self._check_branching_region(op, region)
                continue
            if not spec.registered or GRAPH_REGIONS in spec.traits:  # Here a use may come before its definition.
                self._visible.update(_values_of(blocks))
            self._visible.difference_update(self._check_block(op, blocks[0]))
        if SYMBOL_TABLE in spec.traits:
            _check_unique_symbols(op)
            for child in op.body.ops:
                if ISOLATED not in child.spec.traits:
                    self._check_dialect_attributes(child)

    def _check_dialect_attributes(self, op: Operation) -> None:
        """Only modules, functions and the ops beside them are looked at, which costs other ops nothing."""
        dicts = [*(op.get_list("arg_attrs", DictAttr) or ()), *(op.get_list("res_attrs", DictAttr) or ())]
        names = [*op.attributes, *[name for entry in set(dicts) for name, _ in entry.entries]]
        for dialect in dict.fromkeys([name.partition(".")[0] for name in names if "." in name]):
            for check in ATTRIBUTE_VERIFIERS.of(dialect):
                check(op, self._symbols)

    def _check_branching_region(self, op: Operation, region: Region) -> None:
        if not region.blocks:
            return
        for block in region.blocks:
            for target in successors_of(block):
                if target.region is not region:
                    raise block.terminator.error("branching to block of a different region")
                if target is region.entry:
                    raise op.plain_error("entry block of region may not have predecessors")
        tree = dominator_tree(region)
        pending: list[Block | list[Value]] = [region.entry]
        while pending:
            item = pending.pop()
            if isinstance(item, Block):
                pending += [self._check_block(op, item), *reversed(tree[item])]
            else:
                self._visible.difference_update(item)
        # Anything dominates a block that is never reached.
        everything = _values_of(region.blocks)
        self._visible.update(everything)
        for block in region.blocks:
            if block not in tree:
                self._check_block(op, block)
        self._visible.difference_update(everything)

    def _check_block(self, parent: Operation, block: Block) -> list[Value]:
        """Check the ops, and return the values that the block made visible."""
        visible = self._visible
        defined: list[Value] = [*block.arguments]
        if defined:
            visible.update(defined)
        if block.last is None:
            _check_terminator(parent, block)
        op, settled = block.first, self._settled
        while op is not None:
            if op.form in settled and not op.regions and not op.successors:
                pass
            elif ISOLATED in op.spec.traits:
                self.check_isolated(op)
            else:
                self.check_op(op, parent)
                if op.regions:
                    self._check_regions(op)
            if not visible.issuperset(op.operands):
                raise _invisible_operand(op, visible)
            if op.results:
                visible.update(op.results)
                defined += op.results
            op = op.next
        if block.last is None or block.last.name != parent.spec.terminator:
            _check_terminator(parent, block)
        return defined


def _values_of(blocks: Iterable[Block]) -> list[Value]:
    values: list[Value] = []
    for block in blocks:
        values += block.arguments
        values += [result for op in block.ops for result in op.results]
    return values


def _check_terminator(parent: Operation, block: Block) -> None:
    spec, last = parent.spec, block.last
    if (not spec.registered or NO_TERMINATOR in spec.traits) and len(parent.regions[0].blocks) <= 1:
        return
    if last is None:
        if spec.terminator:
            raise parent.error("expects a non-empty block")
        raise parent.plain_error("empty block: expect at least a terminator")
    if last.spec.registered and TERMINATOR not in last.spec.traits:
        raise last.plain_error(f"block with no terminator, has '{last.name}'")
    if spec.terminator and last.name != spec.terminator:
        raise parent.error(f"expects regions to end with '{spec.terminator}', found '{last.name}'").note(
            parent.location,
            f"in custom textual format, the absence of terminator implies '{spec.terminator}'",
        )


def _invisible_operand(op: Operation, visible: set[Value]) -> DiagnosticError:
    index, value = next((i, value) for i, value in enumerate(op.operands) if value not in visible)
    owner = None if value.block is None else value.block.parent
    if owner is None:
        return op.error(f"operand #{index} is the result of an op that was erased")
    isolated = next((ancestor for ancestor in op.ancestors() if ISOLATED in ancestor.spec.traits), None)
    if isolated is not None and not isolated.contains(owner):
        error = op.error("using value defined outside the region")
        return error.note(isolated.location, "required by region isolation constraints")
    error = op.plain_error(f"operand #{index} does not dominate this use")
    return error.note((value.op or owner).location, f"operand defined here (op {_relation(value, op)})")


def _relation(value: Value, user: Operation) -> str:
    assert value.block is not None and value.block.region is not None and user.block is not None
    if value.block is user.block:
        return "in the same block"
    if value.block.region is user.block.region:
        return "in the same region"
    if value.block.region.contains(user):
        return "in a parent region"
    is_inside = user.block.region is not None and user.block.region.defines(value)
    return "in a child region" if is_inside else "is neither in a parent nor in a child region"


def _check_symbol(op: Operation) -> None:
    if visibility(op) not in ("public", "private", "nested"):
        raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got "{visibility(op)}"')
    parent = op.parent
    if symbol_name(op) and parent and parent.spec.registered and SYMBOL_TABLE not in parent.spec.traits:
        raise op.error("symbol's parent must have the SymbolTable trait")


def _check_unique_symbols(table: Operation) -> None:
    seen: dict[str, Operation] = {}
    for op in table.body.ops:
        if (name := symbol_name(op)) is not None and seen.setdefault(name, op) is not op:
            error = op.plain_error(f"redefinition of symbol named '{name}'")
            raise error.note(seen[name].location, "see existing symbol definition here")
