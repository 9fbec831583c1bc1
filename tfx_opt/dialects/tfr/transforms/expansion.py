"""Expands one definition all the way to `tf` ops, apart from any model, or says what stands in the way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.scf import FOR, IF
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.table import TABLE
from tfx_opt.dialects.tf.shapes.inference import refine_results
from tfx_opt.dialects.tfr import BUILD_LIST, CALL, CAST, Definition
from tfx_opt.dialects.tfr.rules.quantized import compute_activation_range
from tfx_opt.dialects.tfr.signatures import builtin_signature, op_name_for, symbol_for
from tfx_opt.dialects.tfr.transforms.calling import build_call
from tfx_opt.dialects.tfr.transforms.lowering import Lowering
from tfx_opt.dialects.tfr.values import tensors_behind
from tfx_opt.ir import Attribute, Block, Builder, DiagnosticError, ElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.rewrite.rule_set import Rule
from tfx_opt.support.suggestions import suggestion

_NOT_CONSTANT = "it must follow from the op's attributes, its element types and the lengths of its lists"
_NO_SHAPES = "shapes may yet change as a model is read, so call @tf__shape in place of tfr.get_shape"
_REASONS = {
    IF: f"its condition is not known: {_NOT_CONSTANT}",
    FOR: f"its bounds are not known, or it does not yield what it carries: {_NOT_CONSTANT}",
    "tfr.constant_tensor": "its operand must be a number, a string, or a regular array of one type of those",
    "shape.shape_of": _NO_SHAPES,
    "shape.const_shape": _NO_SHAPES,
    "tfr.quant_qparam": "its operand is not quantized",
    "tfr.quant_scale_factor": "it takes a scale, and a list of two constant tensors of scales",
    "tfr.quant_act_range": "it takes NONE, RELU, RELU6 or RELU_N1_TO_1, and a scale above 0",
}


class Expansion(NamedTuple):
    body: Block
    """Its arguments are the op's operands."""
    results: list[list[Value]]


class _StrictLowering(Lowering):
    def rules_for(self, name: str) -> Sequence[Rule]:
        return [compute_activation_range] if name == "tfr.quant_act_range" else super().rules_for(name)

    def report(self, error: DiagnosticError) -> None:
        raise error

    def raised(self, op: Operation) -> None:
        super().raised(op)
        refine_results(op)


def expand(
    functions: Mapping[str, Definition],
    definition: Definition,
    operands: Sequence[Type],
    attributes: Mapping[str, Attribute],
) -> Expansion:
    """It raises `SignatureError` if the operands and attributes do not fit the definition."""
    scratch = Func.build("expansion", operands, [], location=definition.location)
    build = Builder(scratch.body, None, definition.location)
    end = build.op("func.return", build_call(build, definition, scratch.arguments, attributes).results)
    with avoiding_hazards():
        _StrictLowering(functions.get, decomposes=True, raises=True).run(scratch)
    for op in scratch.body.without_terminator():
        value = op.attributes.get("value")
        if op.name == "arith.constant" and isinstance(value, ElementsAttr) and isinstance(value.type, TensorType):
            op.replace_with(build_constant(Builder.before(op), value))
        elif op.spec.dialect != "tf" and not _only_wraps(op):
            raise op.error(f"cannot be turned into tf ops: {_reason(op, functions)}")
    results = [tensors_behind(value) or [] for value in end.operands]
    end.set_operands([value for group in results for value in group])
    for op in reversed(scratch.body.without_terminator()):
        if op.spec.dialect != "tf":
            op.erase()
    return Expansion(scratch.body, results)


def _only_wraps(op: Operation) -> bool:
    """What is wrong with a use of one of these shows at that use."""
    return CONSTANT in op.spec.traits or (op.name in (CAST, BUILD_LIST) and tensors_behind(op.result) is not None)


def _reason(op: Operation, functions: Mapping[str, Definition]) -> str:
    if op.name == CALL:
        symbol = op.get_symbol("callee") or ""
        if f"{symbol}_" not in functions and not (symbol.startswith("tf__") and builtin_signature(op_name_for(symbol))):
            known = [*functions, *map(symbol_for, TABLE.names())]
            return f"@{symbol} is neither defined nor one of TensorFlow's ops{suggestion(symbol, known)}"
    if op.name == "tfr.get_element" and (items := op.operands[0].defined_by(BUILD_LIST)):
        return f"its index is {constant_of(op.operands[1])}, and the list has {len(items.operands)} tensor(s)"
    if op.name == CAST and (tensors := tensors_behind(op.operands[0])):
        return f"its operand is a '{tensors[0].type}', which cannot be a '{op.result.type}'"
    return _REASONS.get(op.name, "it does not fold to a constant")
