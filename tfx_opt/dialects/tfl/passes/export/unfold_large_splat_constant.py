from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.ir import I64, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.elements import scalar_type
from tfx_opt.pipeline import module_pass

_LEAST_BITS = 1_000_000
_FILLED_TYPES = ("f16", "f32", "i1", "i32", "i64")


@module_pass("unfold-large-splat-constant")
def unfold_splats(module: Module) -> None:
    """Replace a constant of a million bits or more whose elements are all equal with a `tfl.fill`.

    The file is smaller, and the tensor is made when the model runs. The state of an op stays a constant.
    """
    for op in module.walk():
        constant = constant_of(op.results[0]) if len(op.results) == 1 else None
        if isinstance(constant, DenseElementsAttr) and _is_large_splat(constant) and not _is_state(op):
            build, shape = Builder.before(op), constant.type.shape or ()
            sizes = _constant(build, DenseElementsAttr.of(TensorType((len(shape),), I64), shape))
            value = _constant(build, DenseElementsAttr(TensorType((), constant.type.element), constant.data))
            op.replace_with(build("tfl.fill", sizes, value, like=op))


def _is_large_splat(constant: DenseElementsAttr) -> bool:
    element = constant.type.element
    is_filled = constant.is_splat and isinstance(constant.type, TensorType) and str(element) in _FILLED_TYPES
    return is_filled and constant.size * scalar_type(element).width >= _LEAST_BITS


def _is_state(constant: Operation) -> bool:
    return any(user.spec.dialect == "tfl" and i in stateful_operands(user.name) for user, i in constant.result.uses)


def _constant(build: Builder, value: DenseElementsAttr) -> Value:
    return build("arith.constant", type=value.type, value=value)
