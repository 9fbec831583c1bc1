"""Finds an expression in the IR, or says why it is not there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.ir import Attribute, DenseElementsAttr, ElementsAttr, FloatAttr, IntegerAttr, Operation, Value
from tfx_opt.ir.interfaces import Wrapper
from tfx_opt.ir.spec import COMMUTATIVE, PURE
from tfx_opt.rewrite.attribute_values import (
    as_declared,
    constant_for,
    meaningful_attributes,
    require_defaults,
    to_python,
)
from tfx_opt.rewrite.constant_pool import is_elided
from tfx_opt.rewrite.expressions import (
    Attrs,
    Computed,
    Constant,
    Decline,
    Expression,
    Matched,
    Operands,
    OpExpression,
    Result,
    Variable,
)

Bindings = dict[Expression, Any]
"""What each part of a pattern matched, outermost first: an op, a value, an attribute, or several of those."""


class Rest(NamedTuple):
    """What `**rest` matched."""

    op: Operation
    attributes: dict[str, Attribute]


def evaluate(item: Any, bindings: Bindings) -> Any:
    """What a condition or a `computed` function is given for `item`."""
    match item:
        case Computed():
            if item not in bindings:
                bindings[item] = item.function(*[evaluate(argument, bindings) for argument in item.arguments])
            return bindings[item]
        case Matched():
            return bindings[item.expression]
        case Attrs():
            return {name: to_python(value) for name, value in bindings[item].attributes.items()}
        case Constant():
            return to_python(constant_of(bindings[item]))
        case Result() if item not in bindings:
            return bindings[item.op].results[item.index]
        case Expression():
            bound = bindings[item]
            return to_python(bound) if isinstance(bound, Attribute) else bound
    return item


class Matcher:
    """One search. Where an op is commutative it backtracks, and `reason` is that of the try that got furthest."""

    def __init__(self, kept: frozenset[Expression]) -> None:
        self._kept = kept
        """The parts that the replacement uses as they are."""
        self._progress = -1
        self.reason = ""

    def matches(self, source: OpExpression, conditional: Sequence[Expression], root: Operation) -> Iterator[Bindings]:
        for bindings in self._op(source, root, {}):
            try:
                _check_conditions(conditional, bindings)
            except Decline as decline:
                self.fail(bindings, str(decline))
            else:
                yield bindings

    def fail(self, bindings: Bindings, reason: str) -> None:
        if len(bindings) > self._progress:
            self._progress, self.reason = len(bindings), reason

    def _op(self, expression: OpExpression, op: Operation, bindings: Bindings) -> Iterator[Bindings]:
        is_root, bindings = not bindings, bindings | {expression: op}
        try:
            if op.regions or op.successors:
                raise Decline(f"'{op.name}' has regions or successors")
            # What is built in its place would run later than it did.
            if not (is_root or expression in self._kept or PURE in op.spec.traits or is_effect_free(op)):
                raise Decline(f"'{op.name}' may have effects")
            _bind_attributes(expression, op, bindings)
            operands = _share_out(expression, op)
        except Decline as decline:
            self.fail(bindings, str(decline))
            return
        yield from self._operands(expression, operands, 0, bindings)
        if COMMUTATIVE in op.spec.traits and len(operands) == len(op.operands) == 2:
            yield from self._operands(expression, operands[::-1], 0, bindings)

    def _operands(self, user: OpExpression, values: list[Any], index: int, bindings: Bindings) -> Iterator[Bindings]:
        if index == len(values):
            yield bindings
            return
        place = f"an operand of '{user.name}'"
        for extended in self._operand(user.operands[index], values[index], place, bindings):
            yield from self._operands(user, values, index + 1, extended)

    def _operand(self, item: Any, value: Any, place: str, bindings: Bindings) -> Iterator[Bindings]:
        if isinstance(item, OpExpression | Result):
            yield from self._result(item, value, place, bindings)
        elif not isinstance(item, Variable):
            if _is_literal(constant_of(value), item):
                yield bindings
            else:
                self.fail(bindings, f"{place} is not the constant {item!r}")
        elif bindings.get(item, value) != value:
            self.fail(bindings, f"'{item.name}' would stand for two different values")
        elif isinstance(item, Constant) and not _is_known(constant_of(value)):
            self.fail(bindings, f"'{item.name}' is not a known constant, but {_describe(value)}")
        else:
            yield bindings | {item: value}

    def _result(self, item: OpExpression | Result, value: Value, place: str, bindings: Bindings) -> Iterator[Bindings]:
        expression, index = (item.op, item.index) if isinstance(item, Result) else (item, 0)
        producer = value.defined_by(expression.name)
        if producer is None:
            self.fail(bindings, f"{place} is {_describe(value)}, not of '{expression.name}'")
        elif value.index != index:
            self.fail(bindings, f"{place} is result {value.index} of '{producer.name}', not result {index}")
        elif bindings.get(expression, producer) is not producer:
            self.fail(bindings, f"two different '{producer.name}' ops stand where the pattern has one")
        else:
            if isinstance(item, Result):
                bindings = bindings | {item: value}
            yield from [bindings] if expression in bindings else self._op(expression, producer, bindings)


def _check_conditions(conditional: Sequence[Expression], bindings: Bindings) -> None:
    for expression in conditional:
        for test, others, failure in expression.conditions:
            if not test(*[evaluate(item, bindings) for item in (expression, *others)]):
                raise Decline(failure)


def _share_out(expression: OpExpression, op: Operation) -> list[Any]:
    """The op's operands, with a list in the place of `*parts`."""
    operands, spare = list(op.operands), len(op.operands) - len(expression.operands)
    for index, item in enumerate(expression.operands):
        if isinstance(item, Operands) and spare >= -1:
            stop = index + spare + 1
            return [*operands[:index], operands[index:stop], *operands[stop:]]
    if spare:
        raise Decline(f"'{op.name}' has {len(operands)} operands, not {len(expression.operands)}")
    return operands


def _bind_attributes(expression: OpExpression, op: Operation, bindings: Bindings) -> None:
    for name, item in expression.attributes.items():
        actual = op.get_attr(name, Attribute)
        if isinstance(item, Variable):
            expected = bindings.setdefault(item, actual)
        else:
            expected = as_declared(item, op.spec.attributes.get(name))
        if actual is not expected:
            raise Decline(f"'{name}' of '{op.name}' is {actual or 'absent'}, not {expected or 'absent'}")
    if expression.rest is None:
        require_defaults(op, expression.attributes)
        return
    rest = {name: value for name, value in meaningful_attributes(op).items() if name not in expression.attributes}
    if bindings.setdefault(expression.rest, Rest(op, rest)).attributes != rest:
        raise Decline(f"'{expression.rest.name}' would stand for two different sets of attributes")


def _is_known(constant: Attribute | None) -> bool:
    return isinstance(constant, ElementsAttr | IntegerAttr | FloatAttr) and not is_elided(constant)


def _is_literal(constant: Attribute | None, literal: object) -> bool:
    """A number is only a scalar, since any other shape might broadcast."""
    if not isinstance(constant, DenseElementsAttr | IntegerAttr | FloatAttr):
        return constant is literal
    try:
        return constant is constant_for(literal, constant.type)
    except Decline:
        return False


def _describe(value: Value) -> str:
    if value.op is None:
        return "an argument"
    wrapper = value.op.interface(Wrapper)
    around = f" around '{wrapper.wrapped.name}' ({wrapper.remedy})" if wrapper and wrapper.wrapped else ""
    return f"a result of '{value.op.name}'{around}"
