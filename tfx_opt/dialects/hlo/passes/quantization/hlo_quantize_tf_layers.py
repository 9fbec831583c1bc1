from __future__ import annotations

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import (
    ENTRY,
    FROM_CALL_MODULE,
    MAIN,
    MODULE_ATTRIBUTES,
    POLYMORPHIC,
    VERSION,
    build_call,
    carry,
    main_of,
)
from tfx_opt.dialects.hlo.transforms.quantization.layer_groups import LayerGroup, groups_of_layers
from tfx_opt.dialects.quant.statistics import drop_statistics
from tfx_opt.dialects.quant.target import uniform_type_of
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.ir import Builder, DenseElementsAttr, Value
from tfx_opt.ir.operation import erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.options import spell_pass
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.rewrite.outline import copy_into_function

_CLEAN = "func.func(canonicalize,cse)"
_LEGALIZE = f"func.func(hlo-mark-fake-quantization), xla-legalize-tf{{stablehlo=true}}, {_CLEAN}"
_UNDERSTOOD = ("builtin", "func", "stablehlo", "quantfork", "quantization")
_MOST_BYTES_AS_TEXT = 128
"""A larger constant becomes an operand. Shapes, which XLA must know as it compiles, are smaller."""


@module_pass("hlo-quantize-tf-layers")
def quantize_tf_layers(module: Module, *, weight_only: bool = False, per_tensor: bool = False) -> None:
    """Replace the `tf` ops that have constant weights with `tf.XlaCallModule` ops that hold them as int8.

    A layer takes along the float ops around it that StableHLO has. These are lowered, quantized by
    `hlo-quantize-products`, whose options this has, and turned into integer arithmetic. The weights become `tf.Const`
    operands. All else stays in `tf` ops, as does a layer that is marked `quant.keep_float` or cannot be quantized.
    """
    quantize = spell_pass("hlo-quantize-products", weight_only=weight_only, per_tensor=per_tensor)
    legalizer, quantizer, lowering = [
        PassManager(parse_pipeline(text))
        for text in (_LEGALIZE, f"func.func({quantize})", f"stablehlo-legalize-quant-to-math, {_CLEAN}")
    ]
    groups = groups_of_layers(module)
    for group in reversed(groups):
        inner = _module_of(group)
        legalizer.run(inner)
        if all(op.spec.dialect in _UNDERSTOOD for op in inner.walk()):
            quantizer.run(inner)
            if any(uniform_type_of(op.result) for op in inner.walk("stablehlo.constant")):
                lowering.run(inner)
                _call_in_place(group, inner)
    drop_statistics(module)
    for op in reversed([op for group in groups for op in group.copied]):
        if op.block is not None and not op.is_used:
            op.erase()


def _module_of(group: LayerGroup) -> Module:
    main = copy_into_function([*group.copied, *group.ops], MAIN, group.inputs, group.outputs, group.location)
    main.remove_attr("sym_visibility")
    module = Module.empty()
    module.body.append(main)
    return module


def _call_in_place(group: LayerGroup, inner: Module) -> None:
    main = main_of(inner)
    build = Builder.after(group.ops[-1])
    operands = [*group.inputs, *_pass_in_constants(main, build)]
    build.location = group.location
    call = build_call(build, main, operands)
    call.set_attr("disabled_checks", ["platform"])  # Nothing in it is for the CPU alone.
    main.remove_attr(FROM_CALL_MODULE)
    inner.set_attrs(POLYMORPHIC)
    carry(call, inner)
    call.remove_attr(ENTRY, MODULE_ATTRIBUTES, VERSION)
    for old, new in zip(group.outputs, call.results):
        old.replace_uses(new)
    erase_all(group.ops)


def _pass_in_constants(main: Func, build: Builder) -> list[Value]:
    """Make arguments of the large ones, which take twice the room as text. Return their values, as `tf.Const`."""
    operands = []
    for op in main.walk("stablehlo.constant"):
        value = constant_tensor(op.result)
        if isinstance(value, DenseElementsAttr) and len(value.data) > _MOST_BYTES_AS_TEXT:
            build.location = op.location
            operands.append(build_constant(build, value))
            op.replace_with(main.body.add_argument(op.result.type, op.location))
    main.update_type()
    return operands
