"""What the lowerings share: rules whose replacement depends on shapes or constants, and so is no fixed pattern."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from inspect import unwrap
from typing import Any

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.rules.building import index_constant, splat, tf
from tfx_opt.ir import (
    DYNAMIC,
    I1,
    I32,
    I64,
    Attribute,
    Builder,
    ComplexType,
    DenseElementsAttr,
    FloatType,
    IntegerType,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.spec import OpSpec
from tfx_opt.rewrite.drafting import Draft, Target
from tfx_opt.rewrite.expressions import Decline, Expression, OpExpression
from tfx_opt.rewrite.rule_set import RuleSet

Term = Expression | Value
"""A tensor that exists, or one that is to be built."""


class Steps(Draft):
    """The ops of a replacement. They get no empty device."""

    def with_type(self, value: Value, type: Type) -> Value:
        """What was inferred for a result may be more or less exact than the type that its users expect."""
        if value.type is not type:
            if value.op not in self._ops:
                return self(tf.Identity(value).typed(type))
            value.set_type(type)
        return value

    def _attributes(self, expression: OpExpression, spec: OpSpec) -> dict[str, Attribute]:
        attributes = super()._attributes(expression, spec)
        if not self._root.get_str(DEVICE):
            attributes.pop(DEVICE, None)
        return attributes


Lowering = Callable[[Operation, Steps], Any]
"""Returns what a pattern's replacement may be. It may raise `Decline` at any point, and then nothing is built."""


def lowers(rules: RuleSet, *names: str) -> Callable[[Lowering], Lowering]:
    """Add a lowering of the ops `names` to `rules`."""

    def declare(lowering: Lowering) -> Lowering:
        @wraps(lowering)
        def rule(op: Operation, build: Builder) -> list[Value] | None:
            steps = Steps(op, {}, op.location, Target())
            try:
                values = steps.values(lowering(op, steps), op.result_types)
            except Decline:
                steps.discard()
                return None
            values = [steps.with_type(value, type) for value, type in zip(values, op.result_types)]
            steps.commit(build)
            return values

        rules(*names)(rule)
        return lowering

    return declare


def combined(families: Iterable[RuleSet], *, without: Iterable[str] = ()) -> RuleSet:
    """The rules of several families, but for those of the ops that a converter translates itself."""
    rules, kept = RuleSet(), frozenset(without)
    for family in families:
        for name in family.names():
            if name not in kept:
                for rule in family.of(name):
                    rules.add(name, rule)
    return rules


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Decline(reason)


def ranked_shape(value: Value) -> tuple[int, ...]:
    if value.type.shape is None:
        raise Decline("a rank is unknown")
    return value.type.shape


def static_shape(value: Value) -> tuple[int, ...]:
    require(value.type.has_static_shape, "a size is unknown")
    return ranked_shape(value)


def known_ints(value: Value) -> list[int]:
    if (numbers := constant_ints(value)) is None:
        raise Decline("an operand is not constant")
    return numbers


def is_integer(value: Value) -> bool:
    return isinstance(value.type.element, IntegerType) and value.type.element is not I1


def is_float(value: Value) -> bool:
    return isinstance(value.type.element, FloatType)


def is_complex(value: Value) -> bool:
    return isinstance(value.type.element, ComplexType)


def is_number(value: Value) -> bool:
    return is_integer(value) or is_float(value) or is_complex(value)


def is_number_or_bool(value: Value) -> bool:
    return is_number(value) or value.type.element is I1


def size_of(sizes: Iterable[int]) -> int:
    """The size of the axis into which these merge."""
    total = 1
    for size in sizes:
        total = DYNAMIC if DYNAMIC in (size, total) else total * size
    return total


def shaped(shape: Iterable[int], like: Value) -> TensorType:
    return TensorType(tuple(shape), like.type.element)


def scalar(number: complex, element: Type) -> DenseElementsAttr:
    return splat(TensorType((), element), number)


def vector(numbers: Iterable[int], element: Type = I64) -> DenseElementsAttr:
    if (constant := index_constant(list(numbers), element)) is None:
        raise Decline(f"a size does not fit '{element}'")
    return constant


def reshape(x: Value, shape: Sequence[int]) -> OpExpression:
    """At most one size may be unknown."""
    return tf.Reshape(x, vector(shape)).typed(shaped(shape, x))


def transpose(x: Value, order: Sequence[int]) -> OpExpression:
    return tf.Transpose(x, vector(order)).typed(shaped([ranked_shape(x)[axis] for axis in order], x))


def cast(x: Value, element: Type) -> Term:
    return x if x.type.element is element else tf.Cast(x, Truncate=False).typed(TensorType(x.type.shape, element))


def shape_type(x: Value, element: Type = I32) -> TensorType:
    return TensorType((DYNAMIC if x.type.rank is None else x.type.rank,), element)


def shape_of(x: Value, element: Type = I32) -> OpExpression:
    return tf.Shape(x).typed(shape_type(x, element))


def equal(x: object, y: object) -> OpExpression:
    return tf.Equal(x, y, incompatible_shape_error=True)


def conjugate(x: Value) -> Term:
    return tf.Conj(x) if is_complex(x) else x


def as_conversion_rule(rule: Callable[..., Any]) -> Callable[..., Any]:
    """A lowering that builds in a conversion's draft, so that the conversion goes on with its ops."""
    lowering = unwrap(rule)

    def convert(*operands: Value, node: Operation, draft: Draft) -> Any:
        return lowering(node, draft)

    convert.__name__ = lowering.__name__
    return convert
