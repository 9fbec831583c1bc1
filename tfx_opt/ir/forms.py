"""Real graphs repeat a few hundred combinations of name, attributes and types thousands of times.

Ops that are alike in those share a `Form`, so that it is verified and spelled once. Any change to
an op's attributes or types takes its form away.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfx_opt.ir.operation import Operation


class Form:
    __slots__ = ("is_verified",)

    def __init__(self) -> None:
        self.is_verified = False


class Forms:
    """Gives forms to ops that have none. Attributes count by identity, so do not edit IR while using one."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], Form] = {}

    def assign(self, op: Operation) -> Form:
        types = [value.type for value in (*op.operands, *op.results)]
        key = (op.spec, id(op.attributes), op.properties, len(op.operands), *types)
        op.form = form = self._known.get(key) or self._known.setdefault(key, Form())
        return form
