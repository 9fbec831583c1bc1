"""Runs a conversion. Each op is tried once, users before their producers, so a pattern sees unconverted operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.analysis.nodes import describe, place_of
from tfx_opt.dialects.func import FunctionLike
from tfx_opt.ir import Block, Builder, Diagnostic, DiagnosticError, Operation, Value
from tfx_opt.ir.dialect import Dialect, dialect_named
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.operation import Op
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.value import EDITS
from tfx_opt.rewrite.conversion_rules import Site
from tfx_opt.rewrite.drafting import MISTAKES, Draft, Target
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.rewrite.patterns import Pattern
from tfx_opt.rewrite.plugin_checks import checked_values
from tfx_opt.rewrite.rule_set import blame
from tfx_opt.rewrite.type_conversion import TypeConverter
from tfx_opt.rewrite.watching import EXPLANATIONS

if TYPE_CHECKING:
    from tfx_opt.rewrite.conversion import Conversion

Check = Callable[[Operation], None]

_MOST_STEPS = 64
"""From an op of the input to a legal one. This turns rules that go round in a circle into an error."""


class _Recorder(Builder):
    """Builds in front of an op, and remembers what it built."""

    def __init__(self, op: Operation) -> None:
        assert op.block is not None
        super().__init__(op.block, op, op.location)
        self.built: list[Operation] = []

    def insert(self, op: Op) -> Op:
        self.built.append(op)
        return super().insert(op)


class _Step(Target):
    """One try of one rule on one op."""

    def __init__(self, driver: ConversionDriver, op: Operation, history: tuple[str, ...]) -> None:
        self._driver = driver
        self._conversion = driver.conversion
        self._op = op
        self._history = history
        self.casts: list[Value] = []

    def adapt(self, value: Value) -> Value:
        converted = self._driver.types.converted(value, self._op)
        if converted is not value:
            self.casts.append(converted)
        return converted

    def constant_dialect(self, user: Dialect) -> Dialect:
        if self._conversion.legality(user.name) is not False:
            return user
        return next(
            (dialect for dialect in map(dialect_named, self._conversion.legal_dialects) if dialect.constant), user
        )

    def is_final(self, name: str) -> bool:
        return self._conversion.legality(name) is not False

    def check(self, op: Operation) -> None:
        is_legal = self._driver.is_legal(op)
        if is_legal and self._driver.check:
            self._driver.check(op)
        super().check(op)
        if self._conversion.partial and is_legal is False:
            reasons = self._driver.why_not(op, self._history)
            if reasons is not None:
                raise Decline(reasons[0] if reasons else f"there is no rule for '{op.name}'")


class _Trial(_Step):
    """A try that only asks whether the rule applies."""

    def adapt(self, value: Value) -> Value:
        return value

    def finish(self, draft: Draft, build: Builder) -> None:
        draft.discard()


class ConversionDriver:
    def __init__(self, conversion: Conversion, check: Check | None = None, sweep: bool = True) -> None:
        self._sweep = sweep
        self.conversion = conversion
        self.check = check
        self._rules_for = cache(conversion.rules_for)
        self._legality = cache(conversion.legality)
        self.types = TypeConverter(conversion.types)
        self._pending: list[Operation] = []
        self._history: dict[Operation, tuple[str, ...]] = {}
        """For each op that was queued: the names of those that it came from."""
        self._retyped: set[Operation | None] = set()
        """The ops whose regions take and give converted types."""
        self._reasons: dict[Operation, list[str]] = {}
        self._absorbed: set[Operation | None] = set()

    def run(self, roots: Sequence[Operation]) -> None:
        parents, edits = [root.parent for root in roots], EDITS.count
        for root in roots:
            self._queue([root], ())
            while self._pending:
                self._visit(self._pending.pop())
        for cast in self.types.settle():
            self._spell_out(cast)
        scopes = dict.fromkeys([root if root.block or not parent else parent for root, parent in zip(roots, parents)])
        ops = [op for scope in scopes for op in scope.walk(post_order=True)]
        if not self.conversion.partial and (left := [op for op in ops if op in self._reasons]):
            raise self._error(left)
        if EDITS.count != edits:
            for op in ops:  # Some passes go by the order of uses, which should be as if the IR had just been read.
                if op.operands:
                    op.set_operands(op.operands)

    def is_legal(self, op: Operation) -> bool | None:
        legality = self._legality(op.name)
        return bool(legality(op)) if callable(legality) else legality

    def why_not(self, op: Operation, history: tuple[str, ...]) -> list[str] | None:
        history, reasons = _extended(history, op), []
        for rule in self._rules_for(op.name):
            try:
                self._try(rule, op, _Trial(self, op, history), Builder(Block()))
            except Decline as decline:
                reasons.append(str(decline) or "it declined")
            else:
                return None
        return reasons

    def _queue(self, ops: Sequence[Operation], history: tuple[str, ...]) -> None:
        """An op comes off the stack before those inside it. A region that was only moved is on it already."""
        for op in ops:
            if op not in self._history:
                self._history[op] = history
                for region in op.regions:
                    for block in region.blocks:
                        self._queue(block.ops, history)
                self._pending.append(op)

    def _visit(self, op: Operation) -> None:
        if op.block is None or self.types.is_cast(op):
            return
        if self._sweep and op in self._absorbed and not op.is_used and is_dead_if_unused(op):
            self._absorbed.update([operand.op for operand in op.operands])
            op.erase()
            return
        legality = self.is_legal(op)
        if legality is False or (legality is None and self._rules_for(op.name)):
            reasons = self._convert(op)
            if op.block is None:
                return
            if legality is False:
                self._reasons[op] = reasons
                return
        if self.conversion.types and self._passes_values_on(op):
            if not self.types.touches(op):
                self._retyped.add(op)
            elif self.types.fits(op):
                self.types.retype(op)
                self._retyped.add(op)

    def _passes_values_on(self, op: Operation) -> bool:
        if TERMINATOR in op.spec.traits:
            return op.parent in self._retyped
        if op.regions and (self._history[op] or isinstance(op, FunctionLike)):
            return True
        return op.spec.dialect == "func" or op.interface(ControlFlow, opaque=True) is not None

    def _convert(self, op: Operation) -> list[str]:
        """Replace the op, or return why each rule declined."""
        history, reasons = _extended(self._history[op], op), []
        for rule in self._rules_for(op.name):
            step, build, reason = _Step(self, op, history), _Recorder(op), None
            try:
                values = self._try(rule, op, step, build)
            except Decline as decline:
                reason = str(decline) or "it declined"
                reasons.append(f"{rule.__name__}: {reason}")
            else:
                self._absorbed.update([operand.op for operand in op.operands])
                self.types.replace(op, values)
                self._queue(build.built, history)
            self.types.drop_unused_casts(step.casts)
            if (explanations := EXPLANATIONS.get()) and rule.__name__ in explanations.names:
                explanations.say(rule.__name__, op, reason)
            if reason is None:
                break
        return reasons

    def _try(self, rule: Any, op: Operation, step: _Step, build: Builder) -> list[Value]:
        types = [self.types.convert(type) for type in op.result_types]
        if isinstance(rule, Pattern):
            return rule.apply(op, build, step, types)
        draft = Draft(op, {}, op.location, step)
        site = Site(op, [step.adapt(operand) for operand in op.operands], types, build, draft)
        edits = EDITS.count
        try:
            replacement = rule(site)
            if replacement is None:
                raise Decline
            if isinstance(replacement, Operation) and replacement is not op and len(replacement.results) == len(types):
                return list(replacement.results)
            try:
                values = draft.values(replacement, types)
            except MISTAKES as error:
                raise blame(op, rule, f"cannot build its replacement: {error}") from error
        except Decline as decline:
            draft.discard()
            if EDITS.count != edits:
                fault = f"changed the IR and then declined{f' ({decline})' if str(decline) else ''}"
                raise blame(op, rule, fault).hint("decide first, and build after") from None
            raise
        step.finish(draft, build)
        return values if isinstance(step, _Trial) else checked_values(op, rule, values)

    def _spell_out(self, cast: Operation) -> None:
        if self.conversion.cast is None:
            return
        source, type = cast.operands[0], cast.result.type
        draft = Draft(cast, {}, cast.location, Target())
        try:
            expression = self.conversion.cast(source, type)
            if expression is None:
                raise Decline("`cast` gives none")
            values = draft.values(expression, [type])
        except Decline as decline:
            draft.discard()
            self._reasons[cast] = [f"there is no cast from '{source.type}' to '{type}': {decline}"]
        else:
            draft.commit(Builder.before(cast))
            cast.replace_with(values)

    def _error(self, left: Sequence[Operation]) -> DiagnosticError:
        lines = [f"{len(left)} {'op' if len(left) == 1 else 'ops'} cannot be converted:"]
        for op in left:
            origin = f", made from {history[0]}" if (history := self._history.get(op)) else ""
            lines.append(
                f"  {describe(place_of(op))}{origin}: {'; '.join(self._reasons[op]) or 'there is no rule for it'}"
            )
        return DiagnosticError(Diagnostic("error", left[0].location, "\n".join(lines), left[0]))


def _extended(history: tuple[str, ...], op: Operation) -> tuple[str, ...]:
    if len(history) >= _MOST_STEPS:
        raise op.error(f"is converted without end, through {', '.join(dict.fromkeys([*history, op.name]))}")
    return (*history, op.name)
