"""Declares a rule that works on `Tensor`s."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from tfx_opt.dialects.hlo.rules import building
from tfx_opt.dialects.hlo.rules.lowering.tensors import Tensor
from tfx_opt.ir import Builder, Operation, Type, Value
from tfx_opt.rewrite.conversion_rules import BoundRule, Site
from tfx_opt.rewrite.drafting import Draft

Function = TypeVar("Function", bound=Callable[..., object])


def lowers(names: str) -> Callable[[Function], Function]:
    """Decorate the rule for these `tf` ops. Each of its results is converted to the element type of the op's."""

    def declare(function: Function) -> Function:
        bound = BoundRule(function)

        def rule(
            *values: Value, node: Operation, draft: Draft, build: Builder, result_types: list[Type]
        ) -> list[Value]:
            roles = [port.name for port, group in zip(node.spec.operands, node.operand_groups()) for _ in group]
            operands: list[Any] = list(map(Tensor, values, roles or [""] * len(values)))
            found: Any = bound(Site(node, operands, result_types, build, draft))
            results = [found] if isinstance(found, Tensor) else list(found)
            building.require(len(results) == len(result_types), f"it should have {len(results)} results")
            return [result.astype(type.element).value for result, type in zip(results, result_types)]

        rule.__name__ = function.__name__
        building.lowers(*[f"tf.{name}" for name in names.split()])(rule)
        return function

    return declare
