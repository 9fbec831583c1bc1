from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_type import VariantType, subtypes_of
from tfx_opt.dialects.tfl.ops.attributes import ConstBytesAttr
from tfx_opt.ir import F32, I1, I32, I64, AttributeLike, Builder, DenseElementsAttr, Operation, TensorType, Type
from tfx_opt.ir.interfaces import ControlFlow, Forwards
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import module_pass

_RESERVE = "TensorListReserve"
_KERNELS = {
    "tf.EmptyTensorList": _RESERVE,
    "tf.AddN": "VariantAddN",
    **{
        f"tf.TensorList{name}": f"TensorList{name}"
        for name in [
            "Reserve",
            "Stack",
            "SetItem",
            "GetItem",
            "FromTensor",
            "Length",
            "ElementShape",
            "PopBack",
            "PushBack",
        ]
    },
}
_TYPE_CODES: dict[Type, int] = {F32: 0, I32: 2, I64: 4, I1: 6}
"""The types that the kernels hold, as the schema numbers them."""


@module_pass("tfl-legalize-tensorlist")
def legalize_tensor_lists(module: Module) -> None:
    """Turn the ops on tensor lists into the `tfl.custom` ops of TFLite's list kernels, which keep them as lists.

    The interpreter must be built with those kernels. Their lists are not TensorFlow's, so nothing changes unless
    every op on a variant has one.
    """
    ops = list(filter(_works_on_variants, module.walk()))
    if unsupported := next((op for op in ops if not _has_kernel(op)), None):
        unsupported.advise(f"the tensor lists stay, since TFLite has no list kernel for this {unsupported.name}")
        return
    for op in ops:
        build, code, operands = Builder.before(op), _KERNELS[op.name], list(op.operands)
        if op.name == "tf.EmptyTensorList":
            zero = DenseElementsAttr.of(TensorType((), I32), [0])
            operands[1] = build("arith.constant", type=zero.type, value=zero)
        options = bytes([_TYPE_CODES[subtypes_of(op.result.type)[0].element]]) if code == _RESERVE else b""
        attributes: dict[str, AttributeLike] = {"custom_code": code, "custom_option": ConstBytesAttr(options)}
        op.replace_with(build.op("tfl.custom", operands, op.result_types, attributes))


def _variants(op: Operation) -> list[Type]:
    return [type for type in (*op.operand_types, *op.result_types) if isinstance(type.element, VariantType)]


def _works_on_variants(op: Operation) -> bool:
    only_passes_them = op.interface(ControlFlow) or op.interface(Forwards) or TERMINATOR in op.spec.traits
    return op.spec.dialect == "tf" and not only_passes_them and bool(_variants(op))


def _has_kernel(op: Operation) -> bool:
    held = [subtype.element for type in _variants(op) for subtype in subtypes_of(type)]
    if op.name not in _KERNELS or not all(element in _TYPE_CODES for element in held):
        return False
    if _KERNELS[op.name] == _RESERVE:
        return bool(held) and op.operands[0].type.element is I32
    return True
