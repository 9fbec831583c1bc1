"""The `tfl` dialect: TFLite's ops, each read from a generated table when it is first seen."""

from __future__ import annotations

from tfx_opt.analysis.effects import can_duplicate
from tfx_opt.dialects.arith import ARITH
from tfx_opt.ir import UNIT, Attribute, ElementsAttr, Operation, TensorType, Type
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Branch, Loop, RunsOnce
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.types import NoneType, shapes_are_compatible


class _Lite(Dialect):
    def make_spec(self, name: str) -> OpSpec:
        from tfx_opt.dialects.tfl.ops.table import make_spec  # Its attributes are declared on this dialect.
        from tfx_opt.dialects.tfl.verifiers.attachment import attach_checks

        spec = make_spec(name)
        if spec.registered:
            attach_checks(spec)
        return spec

    def infer_types(self, op: Operation) -> list[Type]:
        from tfx_opt.dialects.tfl.shapes import infer_types

        return infer_types(op)

    def constant_op(self, value: Attribute, type: Type) -> str | None:
        """Ours is for what `arith.constant` cannot hold, such as a value whose type is more exact than its result's."""
        if value is UNIT and isinstance(type, NoneType):
            return "tfl.no_value"
        if not isinstance(value, ElementsAttr) or value.type.element is not type.element:
            return None
        return ARITH.constant_op(value, type) or self.constant

    def tolerates(self, type: Type, in_place_of: Type) -> bool:
        is_alike = isinstance(type, TensorType) and type.element is in_place_of.element
        return is_alike and shapes_are_compatible(type.shape, in_place_of.shape)

    def can_move(self, op: Operation, *, copy: bool) -> bool:
        return not op.spec.parents and (not copy or can_duplicate(op))


TFL = _Lite("tfl", constant="tfl.pseudo_const", inlinable=True, closed=False)

TFL.implement("if", Branch())
TFL.implement("while", Loop(condition=0, body=1))
TFL.implement("control_node", RunsOnce())
