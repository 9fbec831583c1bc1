"""What the rules here share. Each serves both twins, and builds ops of the dialect that it was given."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from tfx_opt.dialects.hlo.dialect import in_both
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.ir import Builder, Operation, Type, Value
from tfx_opt.ir.dialect import spec_for
from tfx_opt.rewrite.attribute_values import as_declared
from tfx_opt.rewrite.rule_set import Rule, RuleSet
from tfx_opt.rewrite.worklist import Rewriter

Declared = TypeVar("Declared", bound=Rule)

SHARDING = "mhlo.sharding"
SIMPLIFICATIONS = RuleSet()


def simplifies(names: str) -> Callable[[Declared], Declared]:
    """Declare a rule for these ops, which leaves alone one that has a sharding.

    It may return a value whose type says more or less of its shape than the op's does.
    """

    def declare(simplify: Declared) -> Declared:
        @wraps(simplify)
        def rule(op: Operation, build: Rewriter) -> Any:
            outcome = None if SHARDING in op.attributes else simplify(op, build)
            return retyped(build, op, outcome, op.result.type) if isinstance(outcome, Value) else outcome

        SIMPLIFICATIONS(*in_both(names))(rule)
        return simplify

    return declare


def retyped(build: Rewriter, op: Operation, value: Value, type: Type) -> Value:
    return value if value.type is type else make(build, op, "convert", value, type=type)


def make(
    build: Builder, op: Operation, name: str, *operands: Value, type: Type | None = None, **attributes: Any
) -> Value:
    """A new op of the dialect of `op`, by default with its result type. An attribute that is None is left out."""
    full_name = f"{op.spec.dialect}.{name}"
    declared = spec_for(full_name).attributes
    made = {key: as_declared(value, declared.get(key)) for key, value in attributes.items()}
    given = {key: attribute for key, attribute in made.items() if attribute is not None}
    return build.op(full_name, operands, [type or op.result.type], given).result


def producer(value: Value, name: str) -> Operation | None:
    """The op of either twin that gives the value, if it has this name and no sharding."""
    op = value.op
    is_wanted = op is not None and short_name(op) == name and op.spec.dialect in ("stablehlo", "mhlo")
    return op if op is not None and is_wanted and SHARDING not in op.attributes else None
