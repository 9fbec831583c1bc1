from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.custom_calls import SHAPE_ASSERTION
from tfx_opt.dialects.hlo.rules.building import concatenate, hlo, slice_along, splat, tensor
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Eager, Run, drafting, setting
from tfx_opt.dialects.shape import WITNESS
from tfx_opt.ir import I1, I32, Operation, Value
from tfx_opt.ir.types import INDEX
from tfx_opt.pipeline import function_pass


@function_pass("tf-stablehlo-convert-shape-to-stablehlo-with-constraints")
def assert_constraints(function: Func) -> None:
    """Turn each `shape.cstr_broadcastable` into a `shape_assertion`, which `tf.XlaCallModule` checks as it compiles.

    It must have two shapes of known rank. `shape-legalize-to-stablehlo` then lowers the other `shape` ops.
    """
    for op in list(function.walk("shape.cstr_broadcastable")):
        types = op.operand_types
        if len(types) != 2 or not all(x.element is INDEX and x.rank == 1 and x.has_static_shape for x in types):
            raise op.plain_error(
                f"failed to legalize operation '{op.name}' that was explicitly marked illegal: "
                "it needs two shapes of known rank"
            )
        with setting(RUN, Run()), drafting(op):
            if rank := max(type.size or 0 for type in types):
                _assert(_can_broadcast(op, rank))
            witness = Eager("shape").const_witness(passing=True, type=WITNESS)
        op.replace_with(witness)


def _can_broadcast(op: Operation, rank: int) -> Value:
    shapes = list(map(_as_i32, op.operands))
    left, right = [_padded(shape, rank) for shape in shapes]
    ones = splat([rank], 1, I32)
    has_one = hlo.or_(_equal(left, ones), _equal(right, ones))
    fits = hlo.or_(has_one, _equal(left, right))
    all_fit = splat([1], True, I1)
    for axis in range(rank):
        all_fit = hlo.and_(all_fit, slice_along(fits, 0, axis, axis + 1))
    return hlo.reshape(all_fit, type=tensor((), I1))


def _as_i32(shape: Value) -> Value:
    """StableHLO has no `index`, so an argument of that type is a conversion that its caller must finish."""
    cast = Eager("arith").index_cast if shape.op else Eager("builtin").unrealized_conversion_cast
    return cast(shape, type=tensor([shape.type.size or 0], I32))


def _padded(shape: Value, rank: int) -> Value:
    missing = rank - (shape.type.size or 0)
    return concatenate([splat([missing], 1, I32), shape], 0) if missing else shape


def _equal(x: Value, y: Value) -> Value:
    return hlo.compare(x, y, comparison_direction="EQ")


def _assert(holds: Value) -> None:
    attributes = {"error_message": "Shape assertion failed", "has_side_effect": True}
    hlo.results("custom_call", [holds], types=[], call_target_name=SHAPE_ASSERTION, **attributes)
