"""The dialects `stablehlo`, `mhlo` and `chlo`, whose ops are read from one table when each is first seen."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.effects import effects_of_custom_call, effects_of_regions
from tfx_opt.ir import Attribute, ElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Branch, Call, Effects, Loop
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.types import shapes_are_compatible


class _Hlo(Dialect):
    def make_spec(self, name: str) -> OpSpec:
        from tfx_opt.dialects.hlo.ops.table import make_spec  # Its attributes are declared on these dialects.
        from tfx_opt.dialects.hlo.verifiers.attachment import attach_checks

        spec = make_spec(name)
        if spec.registered:
            attach_checks(spec)
        return spec

    def infer_types(self, op: Operation) -> list[Type]:
        from tfx_opt.dialects.hlo.shapes import infer_types

        return infer_types(op)

    def constant_op(self, value: Attribute, type: Type) -> str | None:
        return self.constant if isinstance(value, ElementsAttr) and value.type is type else None

    def tolerates(self, type: Type, in_place_of: Type) -> bool:
        is_alike = isinstance(type, TensorType) and type.element is in_place_of.element
        return is_alike and type.shape is not None and shapes_are_compatible(type.shape, in_place_of.shape)

    def forbids_retyping(self, user: Operation, operand: Value, type: Type) -> bool:
        from tfx_opt.dialects.hlo.verifiers.retyping import would_be_invalid

        return would_be_invalid(user, operand, type)


# They are not closed, so that the ops of a newer release pass through in generic form.
STABLEHLO = _Hlo("stablehlo", constant="constant", inlinable=True, closed=False)
MHLO = _Hlo("mhlo", constant="constant", inlinable=True, closed=False)
CHLO = _Hlo("chlo", constant="constant", inlinable=True, closed=False)

TWINS = (STABLEHLO, MHLO)


def in_both(names: str) -> list[str]:
    """The full names of these ops, which have spaces between them, in `stablehlo` and in `mhlo`."""
    return [name for dialect in TWINS for name in dialect.qualified(names)]


for _dialect in TWINS:
    _dialect.implement("if", Branch())
    _dialect.implement("case", Branch(by_index=True))
    _dialect.implement("while", Loop(condition=0, body=1))
    _dialect.implement("composite", Call("decomposition", inlinable=False, opaque=True))
    _dialect.implement("custom_call", Effects(effects_of_custom_call))
    _dialect.implement(
        "case if while map reduce reduce_window scatter select_and_scatter sort", Effects(effects_of_regions)
    )
