"""Binds rules to ops, and runs them.

A rule's positional parameters are the types of its op's operands, with a list for a run of them. Its keyword
parameters are attributes, as `value_of` gives them, or these:

- `result`: the type that the op has now. Without a default, the rule cannot infer until the op has one.
- `results`: the same for all of them, or None.
- `yielded`: the types that each region returns, or None while the op has no regions or they are not to be read.
- `known`: see `Known`.
- `token`: the dialect's token type.

It returns a type or a list of them, and raises a `ShapeError` for an op that makes no sense.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.hlo.ops.table import COMPATIBLE_TYPES
from tfx_opt.dialects.hlo.ops.types import TOKEN, TOKENS, bounded, bounds_of
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.shapes.tensors import all_agree, one_element, one_shape
from tfx_opt.ir import DiagnosticError, Operation, TensorType, Type
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.signature import check_operands_and_attributes
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.types import UNINFERRED, TupleType
from tfx_opt.shapes.dims import ShapeError, same_shape

Rule = Callable[..., Any]
Function = TypeVar("Function", bound=Rule)

_RULES: dict[str, Rule] = {}


def rule(names: str) -> Callable[[Function], Function]:
    """A name with no dialect stands for that op in `stablehlo` and in `mhlo`."""

    def register(function: Function) -> Function:
        _RULES.update(dict.fromkeys(names.split(), function))
        return function

    return register


def rule_for(name: str) -> Rule | None:
    spec = spec_for(name)
    own = _RULES.get(name) or (None if spec.dialect == "chlo" else _RULES.get(name.partition(".")[2]))
    if not spec.registered:
        return None
    return own or (same_type if COMPATIBLE_TYPES in spec.traits else None)


def same_type(*operands: Type) -> Type:
    return one_shape(operands, one_element("all operands and results", *operands))


def infer_types(op: Operation) -> list[Type]:
    """An op that makes no sense keeps its types. A new one gets some that its verifier will refuse."""
    if not op.spec.registered:
        return op.result_types
    try:
        check_operands_and_attributes(op)
        found = run_rule(op, may_look_around=True)
    except (DiagnosticError, ShapeError):
        stand_in = TensorType(None, op.operands[0].type.element) if op.operands else UNINFERRED
        return [stand_in if type is UNINFERRED else type for type in op.result_types or [UNINFERRED]]
    if found is None or (op.results and len(found) != len(op.results)):
        return op.result_types
    declared = op.result_types or [UNINFERRED] * len(found)
    return [_refined(old, new, op.spec.dialect) for old, new in zip(declared, found)]


def run_rule(op: Operation, *, may_look_around: bool) -> list[Type] | None:
    """What the rule says of an op that fits its signature. None if it has no rule, or that cannot tell.

    Only with `may_look_around` does the answer depend on more than the op's attributes and types.
    """
    if (function := rule_for(op.name)) is None:
        return None
    keywords = {}
    for name, is_required in _keywords_of(function):
        if (value := _keyword(op, name, may_look_around)) is not None:
            keywords[name] = value
        elif is_required:
            return None
    operands = [
        [value.type for value in group] if port.variadic else group[0].type
        for port, group in zip(op.spec.operands, op.operand_groups())
    ]
    found = function(*operands, **keywords)
    return [found] if isinstance(found, Type) else list(found)


@cache
def _keywords_of(function: Rule) -> list[tuple[str, bool]]:
    parameters = inspect.signature(function).parameters.values()
    return [(each.name, each.default is each.empty) for each in parameters if each.kind is each.KEYWORD_ONLY]


def _keyword(op: Operation, name: str, may_look_around: bool) -> Any:
    match name:
        case "result" | "results":
            types = op.result_types
            return None if not types or UNINFERRED in types else types if name == "results" else types[0]
        case "yielded":
            return yielded_types(op) if may_look_around else None
        case "known":
            return partial(_known, op) if may_look_around else lambda _: None
        case "token":
            return TOKENS.get(op.spec.dialect, TOKEN)
    return value_of(op, name)


def _known(op: Operation, name: str) -> Sequence[int] | None:
    return constant_ints(op.operand(name))


def yielded_types(op: Operation) -> list[list[Type]] | None:
    ends = [region.blocks[0].last if len(region.blocks) == 1 else None for region in op.regions]
    types = [end.operand_types for end in ends if end is not None and TERMINATOR in end.spec.traits]
    return types if types and len(types) == len(ends) else None


def _refined(old: Type, new: Type, dialect: str) -> Type:
    """All that `old` says, and the sizes that `new` adds."""
    if old is UNINFERRED:
        bounds = bounds_of(new)
        return bounded(new.shape, new.element, bounds, dialect) if bounds and new.shape and dialect == "mhlo" else new
    if not all_agree([old], [new]):
        return old
    if isinstance(old, TupleType) and isinstance(new, TupleType):
        return TupleType(tuple([_refined(*pair, dialect) for pair in zip(old.members, new.members)]))
    if not isinstance(old, TensorType) or (shape := same_shape(old.shape, new.shape)) in (None, old.shape):
        return old
    if shape and (bounds := bounds_of(old)):
        return bounded(shape, old.element, bounds, dialect)
    return TensorType(shape, old.element, old.encoding)
