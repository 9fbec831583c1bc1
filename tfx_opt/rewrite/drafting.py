"""Builds the ops of an expression outside the IR, so that they can be checked, and dropped, before anything changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.ir import (
    Attribute,
    Block,
    Builder,
    DenseArrayAttr,
    DiagnosticError,
    Location,
    Operation,
    Region,
    Type,
    Value,
)
from tfx_opt.ir.attribute_access import freeze
from tfx_opt.ir.dialect import Dialect, spec_for
from tfx_opt.ir.signature import check_signature
from tfx_opt.ir.spec import ANY_TYPE, CONSTANT, OPERAND_SEGMENTS, SAME_TYPE, SIZED_OPERANDS, OpSpec, Port
from tfx_opt.ir.types import F32, I1, I32, I64, UNINFERRED, TensorType
from tfx_opt.ir.value import EDITS
from tfx_opt.rewrite.attribute_values import as_declared, carried_over, constant_for
from tfx_opt.rewrite.expressions import Computed, Decline, Expression, Operands, OpExpression, Result
from tfx_opt.rewrite.matching import Bindings, evaluate

MISTAKES = (TypeError, ValueError, IndexError)
"""What a faulty expression raises as it is built. No line of its author's may be on the stack by then."""


class Target:
    """What the new ops are for. This one is for a plain rewrite, and a conversion has its own."""

    def adapt(self, value: Value) -> Value:
        """A matched value, as new ops may use it."""
        return value

    def constant_dialect(self, user: Dialect) -> Dialect:
        return user

    def is_final(self, name: str) -> bool:
        """Whether an op of this name will stay, and so must be valid."""
        return True

    def check(self, op: Operation) -> None:
        """Raise `Decline` if this new op is of no use."""
        if self.is_final(op.name):
            _require_valid(op)

    def finish(self, draft: Draft, build: Builder) -> None:
        """What becomes of a draft that has passed every check."""
        draft.commit(build)


class Draft:
    """The ops that are to take the place of `root`. An op that would not be valid is a `Decline`."""

    def __init__(self, root: Operation, bindings: Bindings, location: Location, target: Target) -> None:
        self._root = root
        self._bindings = bindings
        self._location = location
        self._target = target
        self._ops: list[Operation] = []
        self._built: dict[OpExpression, Operation] = {}
        self._wanted: dict[OpExpression, dict[int, Type]] = {}
        self._retyped: dict[Value, Type] = {}
        self._bodies: list[tuple[Draft, Block]] = []

    def __call__(self, term: Expression | Value) -> Value:
        """Build an expression at once, which fixes its place and gives its type."""
        value = self._value(term)
        assert value is not None
        return value

    def results(self, expression: OpExpression) -> Sequence[Value]:
        """The same, for an op with any number of results."""
        return self._op(expression).results

    def region(self, argument_types: Sequence[Type]) -> tuple[Region, Draft]:
        """A region for a new op, and the draft of its one block, which is kept or dropped with this one."""
        edits = EDITS.count
        region = Region(Block(argument_types, self._location))
        EDITS.count = edits  # It is no part of the IR yet.
        self._bodies.append((Draft(self._root, self._bindings, self._location, self._target), region.entry))
        return region, self._bodies[-1][0]

    def has_built(self, value: Value) -> bool:
        return value.op in self._ops

    def values(self, replacement: Any, types: Sequence[Type]) -> list[Value]:
        """What replaces each result of the root. A new op that gives one has its type, from `types`."""
        if isinstance(replacement, OpExpression) and replacement not in self._bindings and len(types) != 1:
            self._wanted[replacement] = dict(enumerate(types))
            return _one_each(list(self._op(replacement).results), types)
        items = _one_each(self._spread(replacement if isinstance(replacement, list | tuple) else [replacement]), types)
        for item, type in zip(items, types):
            if isinstance(item, OpExpression | Result):
                expression, index = (item.op, item.index) if isinstance(item, Result) else (item, 0)
                self._wanted.setdefault(expression, {})[index] = type
            elif isinstance(item, Value) and item.op in self._ops:
                self._retyped[item] = type
        return [
            self._value(item) or self._constant(item, type, self._root.spec.owner) for item, type in zip(items, types)
        ]

    def commit(self, build: Builder) -> None:
        for body, block in self._bodies:
            body.commit(Builder(block))
        for expression, op in self._built.items():
            if expression.regions or expression.successors:
                op.set_regions(expression.regions)
                op.set_successors(expression.successors)
        for value, type in self._retyped.items():
            value.set_type(type)
        for op in self._ops:
            build.insert(op)

    def discard(self) -> None:
        for body, _ in self._bodies:
            body.discard()
        for op in self._ops:
            op.erase()

    def _spread(self, items: Sequence[Any]) -> list[Any]:
        spread: list[Any] = []
        for item in items:
            spread += map(self._target.adapt, self._bindings[item]) if isinstance(item, Operands) else [item]
        return spread

    def _value(self, item: Any) -> Value | None:
        """None for what is to become a constant."""
        if isinstance(item, OpExpression | Result):
            expression, index = (item.op, item.index) if isinstance(item, Result) else (item, 0)
            if expression in self._bindings:
                return self._target.adapt(self._bindings[expression].results[index])
            return self._op(expression).results[index]
        found = evaluate(item, self._bindings) if isinstance(item, Computed) else item
        if isinstance(found, Expression):
            found = self._bindings[found]
        if not isinstance(found, Value):
            return None
        return found if found is item else self._target.adapt(found)

    def _constant(self, item: Any, like: Type | None, user: Dialect) -> Value:
        attribute = constant_for(evaluate(item, self._bindings), like)
        type, dialect = getattr(attribute, "type", None) or like, self._target.constant_dialect(user)
        name = dialect.constant_op(attribute, type) if type else None
        if name is None or type is None:
            raise Decline(f"the dialect '{dialect.name}' has no op for a constant of type '{type}'")
        self._ops.append(self._create(spec_for(name), [], [type], {"value": attribute}))
        return self._ops[-1].result

    def _op(self, expression: OpExpression) -> Operation:
        if expression not in self._built:
            spec = spec_for(expression.name)
            operands = self._operands(expression, spec)
            attributes = self._attributes(expression, spec)
            op = self._create(spec, operands, self._types(expression, spec, operands, attributes), attributes)
            self._built[expression] = op
            self._ops.append(op)
            self._target.check(op)
        return self._built[expression]

    def _create(self, spec: OpSpec, operands: list[Value], types: list[Type], attributes: Any) -> Operation:
        """Unlike `Operation.create`, this does not count as an edit."""
        return (spec.op_class or Operation)(spec, list(operands), types, freeze(attributes), self._location)

    def _operands(self, expression: OpExpression, spec: OpSpec) -> list[Value]:
        items = self._spread(expression.operands)
        values = [self._value(item) for item in items]
        ports = _port_of_each(spec.operands, len(items))
        operands = []
        for item, value, port in zip(items, values, ports):
            if value is None:
                peers = [peer.type for peer, its in zip(values, ports) if peer and its.constraint is port.constraint]
                value = self._constant(item, peers[0] if peers else _index_type(port), spec.owner)
            operands.append(value)
        return operands

    def _attributes(self, expression: OpExpression, spec: OpSpec) -> dict[str, Attribute]:
        attributes = {} if CONSTANT in spec.traits else dict(spec.owner.inherited_from(self._root))
        if expression.rest is not None:
            rest = self._bindings[expression.rest]
            attributes |= carried_over(rest.op, rest.attributes, spec)
        if SIZED_OPERANDS in spec.traits and len(expression.group_sizes) == len(spec.operands):
            attributes.setdefault(OPERAND_SEGMENTS, DenseArrayAttr(I32, expression.group_sizes))
        for name, item in expression.attributes.items():
            value = self._bindings[item] if _is_captured_attribute(item, self._bindings) else None
            value = value or evaluate(item, self._bindings)
            attribute = as_declared(value, declared := spec.attributes.get(name))
            if CONSTANT in spec.traits and declared and attribute and not declared.constraint.accepts(attribute):
                attribute = constant_for(value, self._wanted.get(expression, {}).get(0))
            if attribute is None:
                attributes.pop(name, None)
            else:
                attributes[name] = attribute
        return attributes

    def _types(self, expression: OpExpression, spec: OpSpec, operands: list[Value], attributes: Any) -> list[Type]:
        if expression.types is not None:
            return [self._given_type(item) for item in expression.types]
        wanted = self._wanted.get(expression, {})
        count = len(spec.results)
        if not spec.registered or any(port.variadic for port in spec.results):
            count = max(wanted, default=-1) + 1
            if expression not in self._wanted:
                if found := self._inferred(spec, operands, [], attributes):
                    return found
                raise TypeError(f"the number of results of '{spec.name}' is not fixed: give them with .typed(...)")
        if all(index in wanted for index in range(count)):
            return [wanted[index] for index in range(count)]
        ports = _port_of_each(spec.results, count)
        types = [
            wanted.get(index) or _declared_type(spec, ports[index], operands, attributes) for index in range(count)
        ]
        types = self._inferred(spec, operands, types, attributes)
        return [wanted.get(index, type) for index, type in enumerate(types)]

    def _inferred(self, spec: OpSpec, operands: list[Value], types: list[Type], attributes: Any) -> list[Type]:
        probe = self._create(spec, operands, types, attributes)
        try:
            types = spec.owner.infer_types(probe)
        finally:
            probe.erase()
        if UNINFERRED in types:
            raise TypeError(f"the result type of '{spec.name}' cannot be inferred: give it with .typed(...)")
        return types

    def _given_type(self, item: Any) -> Type:
        if value := self._value(item):
            return value.type
        type = evaluate(item, self._bindings)
        if not isinstance(type, Type):
            raise TypeError(f".typed() takes types or values, not {type!r}")
        return type


def _is_captured_attribute(item: Any, bindings: Bindings) -> bool:
    return isinstance(item, Expression) and isinstance(bindings.get(item), Attribute)


def _one_each(items: list[Any], types: Sequence[Type]) -> list[Any]:
    if len(items) != len(types):
        raise Decline(f"it has {len(types)} results, but {len(items)} values would stand for them")
    return items


def _port_of_each(ports: Sequence[Port], count: int) -> list[Port]:
    """The port of each of `count` values. Where that is not plain, one that takes anything."""
    runs = [index for index, port in enumerate(ports) if port.variadic]
    if len(runs) == 1 and count >= len(ports) - 1:
        return [*ports[: runs[0]], *[ports[runs[0]]] * (count - len(ports) + 1), *ports[runs[0] + 1 :]]
    return list(ports) if len(ports) == count else [Port("", ANY_TYPE)] * count


def _index_type(port: Port) -> Type | None:
    """For a port that takes `i64` but neither of the types that Python's numbers get by default."""
    i64, *defaults = [port.constraint.accepts(TensorType((), element)) for element in (I64, I32, F32)]
    return TensorType((), I64) if i64 and not any(defaults) else None


def _declared_type(spec: OpSpec, port: Port, operands: list[Value], attributes: Any) -> Type:
    """What the spec alone says of a result. The dialect's `infer_types` goes on from there."""
    if CONSTANT in spec.traits:
        return getattr(attributes.get("value"), "type", None) or UNINFERRED
    if SAME_TYPE in spec.traits and operands:
        return operands[0].type
    candidates = [type for element in (I1, I32, I64, F32) for type in (element, TensorType(None, element))]
    accepted = [type for type in candidates if port.constraint.accepts(type)]
    return accepted[0] if len(accepted) == 1 and accepted[0].element is I1 else UNINFERRED


def _require_valid(op: Operation) -> None:
    try:
        if op.spec.registered:
            check_signature(op)
            if op.spec.verify_types is not None:
                op.spec.verify_types(op)
    except DiagnosticError as error:
        raise Decline(f"the new {error.diagnostics[0].message}") from None
