"""Applies the steps from custom ops to built-in ones, with the canonical forms that each needs from the last."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tfx_opt.dialects.scf import FOR, IF
from tfx_opt.dialects.tfr import CALL, Definition
from tfx_opt.dialects.tfr.signatures import SignatureError, builtin_signature, op_name_for, signature_of, symbol_for
from tfx_opt.dialects.tfr.transforms.calling import call_in_place_of
from tfx_opt.dialects.tfr.transforms.inlining import Inliner
from tfx_opt.dialects.tfr.transforms.raising import raise_call
from tfx_opt.ir import DiagnosticError, Operation, SymbolTable, TensorType, Value
from tfx_opt.ir.diagnostics import emit
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.signature import check_signature
from tfx_opt.rewrite.driver import NO_LIMIT, Driver, Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.rule_set import Constants, Folded, Rule
from tfx_opt.rewrite.worklist import Rewriter

Lookup = Callable[[str], Operation | None]

# The inliner has limits of its own.
_STRATEGY = Strategy(top_down=True, max_iterations=NO_LIMIT)


def symbols_around(function: Operation) -> Lookup:
    return SymbolTable(function.parent).get if function.parent else lambda symbol: None


def rewrite_outside_tf(root: Operation, rules_for: Callable[[str], Sequence[Rule]]) -> None:
    """The `tf` ops stay as they were written, unless they are dead."""

    def fold(op: Operation, constants: Constants) -> Folded | None:
        return None if op.spec.dialect.startswith("tf") and op.spec.dialect != "tfr" else fold_op(op, constants)

    Driver(rules_for, fold, _STRATEGY).run(root)


class Lowering:
    """`find` gives the op of a symbol. An op that does not fit its definition is reported, and stays."""

    def __init__(self, find: Lookup, *, decomposes: bool, raises: bool) -> None:
        self._find, self._decomposes, self._raises = find, decomposes, raises
        self._inliner = Inliner()
        self._refused: set[Operation] = set()

    def run(self, root: Operation) -> None:
        rewrite_outside_tf(root, self.rules_for)

    def rules_for(self, name: str) -> Sequence[Rule]:
        if name.startswith("tf."):
            is_custom = self._decomposes and not spec_for(name).registered and self._definition(symbol_for(name))
            return [self._decompose] if is_custom else []
        own: dict[str, Rule] = {CALL: self._expand, IF: self._inliner.take_branch, FOR: self._inliner.unroll_loop}
        if name in own:
            return [own[name]]
        return canonical.of(name) if name.startswith(("tfr.", "arith.")) else []

    def report(self, error: DiagnosticError) -> None:
        for diagnostic in error.diagnostics:
            emit(diagnostic)

    def raised(self, op: Operation) -> None:
        """Check a new `tf` op, so that a mistake shows at its line in the definition."""
        if not op.spec.registered:
            return
        check_signature(op)
        for check in (op.spec.verify_types, op.spec.verify):
            if check:
                check(op)

    def _definition(self, symbol: str) -> Definition | None:
        found = self._find(symbol)
        return found if isinstance(found, Definition) and not found.is_declaration else None

    def _decompose(self, op: Operation, build: Rewriter) -> list[Value] | None:
        definition = self._definition(symbol_for(op.name))
        if definition is None or op in self._refused or not self._inliner.is_reached(op):
            return None
        if op.regions or not all(isinstance(type, TensorType) for type in (*op.operand_types, *op.result_types)):
            return None
        previous = op.previous
        try:
            values = call_in_place_of(op, definition, build)
        except SignatureError as error:
            self._refuse(op, op.error(f"does not fit @{definition.symbol}: {error}"))
            return None
        except DiagnosticError as error:
            self._refuse(op, error)
            return None
        made = op.previous
        while made is not None and made is not previous:
            self._inliner.hand_down(op, made)
            made = made.previous
        return values

    def _expand(self, call: Operation, build: Rewriter) -> list[Value] | bool | None:
        if call in self._refused or not self._inliner.is_reached(call):
            return None
        symbol = call.get_symbol("callee") or ""
        try:
            if definition := self._definition(symbol):
                return self._inliner.inline_call(call, definition, build)
            return self._raise(call, symbol, build) if self._raises and symbol.startswith("tf__") else None
        except SignatureError as error:
            self._refuse(call, call.plain_error(f"this call does not fit @{symbol}: {error}"))
            return None

    def _raise(self, call: Operation, symbol: str, build: Rewriter) -> list[Value] | bool | None:
        declared = self._find(f"{symbol}_")
        signature = (
            signature_of(declared) if isinstance(declared, Definition) else builtin_signature(op_name_for(symbol))
        )
        if signature is None or (outcome := raise_call(call, signature, build)) is None:
            return None
        op, results = outcome
        try:
            self.raised(op)
        except DiagnosticError as error:
            self._refuse(call, error)
            while (made := call.previous) is not None and made is not op:
                build.erase(made)
            build.erase(op)
            return True
        return results

    def _refuse(self, op: Operation, error: DiagnosticError) -> None:
        self._refused.add(op)
        self.report(error)
