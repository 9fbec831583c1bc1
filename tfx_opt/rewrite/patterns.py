"""`@pattern`: a rule written as two expressions, what to find and what takes its place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from tfx_opt.ir import UNIT, UNKNOWN_LOC, Builder, Operation, Type, Value
from tfx_opt.ir.attribute_access import freeze
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.locations import fuse
from tfx_opt.ir.spec import OPERAND_SEGMENTS, OpSpec
from tfx_opt.rewrite.drafting import MISTAKES, Draft, Target
from tfx_opt.rewrite.expressions import (
    Attrs,
    Computed,
    Constant,
    Decline,
    Expression,
    Operands,
    OpExpression,
    Result,
    Variable,
    annotated_name,
)
from tfx_opt.rewrite.matching import Bindings, Matcher
from tfx_opt.rewrite.rule_set import blame
from tfx_opt.rewrite.watching import is_ours
from tfx_opt.rewrite.worklist import can_replace

_KINDS = {kind.__name__: kind for kind in (Attrs, Constant, Operands)}
_IN_PLACE = Target()


class Rules(Protocol):
    def add(self, name: str, item: Any, /) -> None: ...


def pattern(*rule_sets: Rules) -> Callable[[Callable[..., Any]], Pattern]:
    """Add a pattern to `canonical`, to another `RuleSet`, or to a `Conversion`.

    The function is called once, with a variable for each parameter, and returns what to find and its replacement.
    A parameter that is annotated `Constant`, `Operands` or `Attrs` matches only that.
    """
    if not rule_sets or not all(hasattr(rules, "add") for rules in rule_sets):
        raise TypeError("@pattern takes the rules to add to, as in @pattern(canonical)")

    def declare(function: Callable[..., Any]) -> Pattern:
        declared = Pattern(function)
        for rules in rule_sets:
            rules.add(declared.source.name, declared)
        return declared

    return declare


class Pattern:
    """A rule like any other, which can also say why it does not apply."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__name__, self.__module__, self.__doc__ = function.__name__, function.__module__, function.__doc__
        self.__code__ = code = function.__code__
        names = code.co_varnames[: code.co_argcount]
        sides = function(*[_variable(name, function.__annotations__.get(name)) for name in names])
        if not (isinstance(sides, tuple) and len(sides) == 2 and isinstance(sides[0], OpExpression | Result)):
            raise TypeError(f"the pattern '{self.__name__}' must return an op to find, and its replacement")
        root = sides[0]
        if isinstance(root, Result) and root.conditions:
            raise TypeError(f"the pattern '{self.__name__}' must put its root's condition before the [{root.index}]")
        self.source: OpExpression = root.op if isinstance(root, Result) else root
        self._only_result = root.index if isinstance(root, Result) else None
        self._replacement = sides[1]
        found = self.source.walk()
        items = sides[1] if isinstance(sides[1], list | tuple) else [sides[1]]
        made = [part for item in items if isinstance(item, Expression) for part in item.walk()]
        self._kept = frozenset[Expression](_values_used(items))
        self._conditional = [part for part in found if part.conditions]
        operands = [item.op if isinstance(item, Result) else item for item in self.source.operands]
        self._producers = [item.name for item in operands if isinstance(item, OpExpression)]
        if not is_ours(function) and (mistake := self._find_mistake(found, made)):  # Ours have tests.
            raise TypeError(f"the pattern '{self.__name__}' {mistake}")

    def __call__(self, op: Operation, build: Builder) -> list[Value] | None:
        for name in self._producers:
            for operand in op.operands:
                if operand.defined_by(name):
                    break
            else:
                return None
        try:
            return self.apply(op, build)
        except Decline:
            return None

    def apply(
        self, op: Operation, build: Builder, target: Target = _IN_PLACE, types: Sequence[Type] | None = None
    ) -> list[Value]:
        """Build the replacement for the first match that allows it, or else raise `Decline`."""
        matcher = Matcher(self._kept)
        wanted = op.result_types if types is None else types
        if self._only_result is not None:
            _require_only_use(op, self._only_result)
            wanted = [wanted[self._only_result]]
        for bindings in matcher.matches(self.source, self._conditional, op):
            absorbed = self._absorbed(bindings)
            location = fuse([part.location for part in absorbed]) if len(absorbed) > 1 else op.location
            draft = Draft(op, bindings, location, target)
            try:
                values = draft.values(self._replacement, wanted)
                if self._only_result is not None:
                    values *= len(op.results)  # Nothing uses the others, so any value can stand for them.
                if types is None:
                    _require_replaceable(op, values)
            except Decline as decline:
                draft.discard()
                matcher.fail(bindings, str(decline))
            except MISTAKES as error:
                draft.discard()
                raise blame(op, self, f"cannot build its replacement: {error}") from error
            else:
                target.finish(draft, build)
                return values
        raise Decline(matcher.reason)

    def _absorbed(self, bindings: Bindings) -> list[Operation]:
        """The ops whose work the replacement takes over, the root first."""
        return [op for part, op in bindings.items() if isinstance(part, OpExpression) and part not in self._kept]

    def _find_mistake(self, found: list[Expression], made: list[Expression]) -> str | None:
        if self.source in made:
            return "uses its root in its replacement"
        read = [inner for part in found for test in part.conditions for other in test.others for inner in other.walk()]
        for part in (*made, *read):
            if isinstance(part, Variable) and part not in found:
                return f"uses '{part.name}', which it does not match"
            if part.conditions and part not in found:
                return f"has a condition on '{part.name}', which it does not match"
        for part in found:
            if isinstance(part, Computed) or (isinstance(part, OpExpression) and part.types is not None):
                return "cannot match computed() or .typed(): use .where()"
        ops = [part for part in (*found, *made) if isinstance(part, OpExpression)]
        return next(filter(None, [_misuse(op, is_new=op not in found) for op in ops]), None)


def _require_only_use(op: Operation, index: int) -> None:
    if not 0 <= index < len(op.results):
        raise Decline(f"'{op.name}' has no result {index}")
    for result in op.results:
        if result.is_used and result.index != index:
            raise Decline(f"result {result.index} of '{op.name}' is used too")


def _variable(name: str, annotation: object) -> Variable:
    return _KINDS.get(annotated_name(annotation), Variable)(name)


def _values_used(items: Sequence[object]) -> list[OpExpression]:
    """The ops whose results go into these operands, leaving out those that only give a type or an attribute."""
    ops = [item.op if isinstance(item, Result) else item for item in items]
    return [inner for op in ops if isinstance(op, OpExpression) for inner in (op, *_values_used(op.operands))]


def is_known_op(name: str) -> bool:
    """False for what is likely a slip: its dialect knows nothing of it, and is not one that leaves ops undefined."""
    spec = spec_for(name)
    return spec.registered or bool(spec.traits) or not (spec.owner.closed or spec.owner.constant)


def _require_replaceable(op: Operation, values: Sequence[Value]) -> None:
    for result, value in zip(op.results, values):
        if not can_replace(result, value.type):
            raise Decline(f"a '{value.type}' cannot take the place of its '{result.type}'")


def _misuse(op: OpExpression, *, is_new: bool) -> str | None:
    """How an expression disagrees with the spec of its op."""
    spec = spec_for(op.name)
    if not spec.registered:
        return None if is_known_op(op.name) else f"names '{op.name}', which is no known op"
    runs = sum([isinstance(operand, Operands) for operand in op.operands])
    if runs > 1 and not is_new:
        return f"has more than one run of operands in '{op.name}'"
    if not runs and not any(port.variadic for port in spec.operands) and len(op.operands) != len(spec.operands):
        return f"gives '{op.name}' {len(op.operands)} operands, but it takes {len(spec.operands)}"
    for name in op.attributes:
        if name not in spec.attributes and not _is_discardable(spec, name):
            return f"gives '{op.name}' the attribute '{name}', but it has only: {', '.join(spec.attributes) or 'none'}"
    for name, declared in spec.attributes.items():
        is_required = not declared.optional and declared.default is None and name != OPERAND_SEGMENTS
        if is_new and is_required and op.rest is None and name not in op.attributes:
            return f"builds '{op.name}' without its attribute '{name}'"
    return None


def _is_discardable(spec: OpSpec, name: str) -> bool:
    """Whether any op of the dialect may have this attribute, as it may a device."""
    holder = Operation(spec, [], [], freeze({name: UNIT}), UNKNOWN_LOC)
    return "." in name or name in spec.owner.inherited_from(holder)
