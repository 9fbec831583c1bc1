"""The rules of a conversion that are not patterns: functions that are bound as kernels are, and renamings."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.ir import Attribute, Builder, Operation, Type, Value
from tfx_opt.ir.dialect import spec_for
from tfx_opt.rewrite.attribute_values import carried_over, meaningful_attributes, require_defaults, to_python
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import Constant, Decline, OpExpression, annotated_name


class Site(NamedTuple):
    """An op that is being converted, with its operands and result types already so."""

    op: Operation
    operands: Sequence[Value]
    result_types: Sequence[Type]
    build: Builder
    draft: Draft


_SUPPLIED: dict[str, Callable[[Site], object]] = {
    "node": lambda site: site.op,
    "build": lambda site: site.build,
    "draft": lambda site: site.draft,
    "regions": lambda site: site.op.regions,
    "result_types": lambda site: site.result_types,
}


class BoundRule:
    """Calls a function with an op's operands as positional arguments, and its attributes as keywords."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.__wrapped__, self.__name__ = function, function.__name__
        parameters = inspect.signature(function).parameters.values()
        self._operands = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        self._keywords = [p for p in parameters if p.kind is p.KEYWORD_ONLY]
        self._named = {parameter.name for parameter in self._keywords}
        self._required = sum([parameter.default is parameter.empty for parameter in self._operands])
        self._takes_more_operands = any(p.kind is p.VAR_POSITIONAL for p in parameters)
        self._takes_more_attributes = any(p.kind is p.VAR_KEYWORD for p in parameters)

    def can_take(self, count: int) -> bool:
        return self._required <= count and (self._takes_more_operands or count <= len(self._operands))

    def __call__(self, site: Site) -> object:
        keywords: dict[str, object] = {}
        if self._takes_more_attributes:
            keywords = {
                name: value for name, value in meaningful_attributes(site.op).items() if name not in self._named
            }
        elif "node" not in self._named:
            require_defaults(site.op, self._named)
        for parameter in self._keywords:
            if parameter.name in _SUPPLIED:
                keywords[parameter.name] = _SUPPLIED[parameter.name](site)
            elif (attribute := site.op.get_attr(parameter.name, Attribute)) is not None:
                is_raw = annotated_name(parameter.annotation).endswith(("Attr", "Attribute"))
                keywords[parameter.name] = attribute if is_raw else to_python(attribute)
            elif parameter.default is parameter.empty:
                raise Decline(f"it has no attribute '{parameter.name}'")
        return self.__wrapped__(*self._arguments(site), **keywords)

    def _arguments(self, site: Site) -> list[Any]:
        op = site.op
        arguments: list[Any] = list(site.operands)
        originals: list[Any] = list(op.operands)
        if not self._takes_more_operands and len(self._operands) == len(op.spec.operands):
            remaining, arguments, originals = iter(site.operands), [], []
            for port, group in zip(op.spec.operands, op.operand_groups()):
                converted = [next(remaining) for _ in group]
                arguments.append(converted if port.variadic else converted[0])
                originals.append(None if port.variadic else group[0])
        if not self.can_take(len(arguments)):
            raise Decline(f"the rule '{self.__name__}' does not take {len(arguments)} operands")
        for index, (parameter, original) in enumerate(zip(self._operands, originals)):
            if annotated_name(parameter.annotation) == Constant.__name__:
                constant = original and constant_of(original)
                if constant is None:
                    raise Decline(f"its operand '{parameter.name}' is not a constant")
                arguments[index] = to_python(constant)
        return arguments


class Renaming:
    """Makes an op anew under another name. The attributes of `new` are added to its own."""

    __name__ = "rename"

    def __init__(self, new: OpExpression) -> None:
        self._new = new

    def __call__(self, site: Site) -> OpExpression:
        op = site.op
        own = {name: value for name, value in meaningful_attributes(op).items() if name not in self._new.attributes}
        attributes = carried_over(op, own, spec_for(self._new.name)) | self._new.attributes
        parts = {"regions": op.regions, "successors": op.successors}
        return OpExpression(self._new.name, site.operands, attributes | parts)
