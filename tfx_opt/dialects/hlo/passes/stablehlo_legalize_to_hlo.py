from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.transforms.twins import to_mhlo
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, TensorType
from tfx_opt.ir.elements import is_numeric
from tfx_opt.pipeline import module_pass


@module_pass("stablehlo-legalize-to-hlo")
def legalize_to_mhlo(module: Module, *, convert_xla_supported_stablehlo: bool = True) -> None:
    """Rename each `stablehlo` op, attribute and type to its twin in `mhlo`.

    A `stablehlo.unary_einsum`, which has no twin, becomes an `mhlo.einsum` with a scalar 1. Any other op without one
    is an error. With `convert-xla-supported-stablehlo=false` the ops that XLA takes as they are stay, which here is
    all of them.
    """
    if not convert_xla_supported_stablehlo:
        return
    for op in module.walk("stablehlo.unary_einsum"):
        _add_operand(op)
    for op in to_mhlo(module):
        raise op.plain_error(f"failed to legalize operation '{op.name}': it has no twin in mhlo")


def _add_operand(op: Operation) -> None:
    build, scalar = Builder.before(op), TensorType((), op.operands[0].type.element)
    if not is_numeric(scalar.element):
        return
    one = build("stablehlo.constant", type=scalar, value=DenseElementsAttr.of(scalar, [1]))
    op.replace_with(
        build("stablehlo.einsum", one, *op.operands, like=op, einsum_config=f",{op.get_str('einsum_config')}")
    )
