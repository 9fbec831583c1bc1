from __future__ import annotations

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import F32, Builder, Operation, TensorType, Type, TypeAttr, Value
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.symbols import references_of
from tfx_opt.ir.types import BF16
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_DEPEND_ON_WIDTH = ("tf.Cast", "tf.Bitcast", "tf.NextAfter", "tf.Fingerprint", "tf.XlaReducePrecision")
_CASTS = RuleSet()


@module_pass("quant-cast-bf16-ops-to-f32")
def widen_bfloat16(module: Module) -> None:
    """Compute in `f32` what `tf` ops computed in `bf16`, since only `f32` is quantized.

    Casts keep the types of functions, loops and variables. A cast to `bf16` and back goes, with its rounding.
    """
    for op in module.walk():
        if any(type.element is BF16 for type in op.operand_types) and _can_widen(op):
            _widen(op)
    apply_rules(module, _CASTS)


def _widened(type: Type) -> Type:
    return TensorType(type.shape, F32) if type.element is BF16 else type


def _can_widen(op: Operation) -> bool:
    if op.spec.dialect != "tf" or not op.spec.registered or op.name in _DEPEND_ON_WIDTH or not op.results:
        return False
    if op.regions or references_of(op) or not is_effect_free(op) or "Random" in op.name:
        return False
    ports = zip((*op.spec.operands, *op.spec.results), (*op.operand_groups(), *op.result_groups()))
    takes_f32 = all(port.constraint.accepts(_widened(value.type)) for port, values in ports for value in values)
    names_type = any(isinstance(each, TypeAttr) and each.value is BF16 for each in op.attributes.values())
    return takes_f32 and not names_type and all(is_numeric(value.type.element) for value in (*op.operands, *op.results))


def _widen(op: Operation) -> None:
    before, after = Builder.before(op), Builder.after(op)
    op.set_operands([cast_to(before, value, _widened(value.type)) for value in op.operands])
    for result in op.results:
        uses, type = result.uses, result.type
        result.set_type(_widened(type))
        narrow = cast_to(after, result, type)
        for user, index in uses:
            user.set_operand(index, narrow)


@_CASTS("tf.Cast")
def drop_round_trip(op: Operation, build: Builder) -> Value | None:
    inner = op.operands[0].defined_by("tf.Cast")
    if inner is None or inner.result.type.element is not BF16 or op.result.type.element is not F32:
        return None
    return inner.operands[0] if inner.operands[0].type is op.result.type else None
