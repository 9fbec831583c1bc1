"""Which `tfl` ops quantize, and how."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import Literal

from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.parameters import Scheme
from tfx_opt.dialects.quant.target import Bias, Quantization, Target
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.ops.table import SAME_SCALE, SAME_SCALE_BUT_UINT8, facts_of
from tfx_opt.ir import F32, Builder, Operation, Value
from tfx_opt.ir.op_table import Row
from tfx_opt.ir.types import UI8

PortType = Literal["float32", "int8", "uint8"]
"""What a quantized model may take and give in place of floats."""

QUANTIZE, DEQUANTIZE, QUANTIZED_CONSTANT = "tfl.quantize", "tfl.dequantize", "tfl.pseudo_qconst"
CUSTOM_OPS = ("tfl.custom", "tfl.custom_tf")

_COMPUTE_NOTHING = {"NumericVerify", "external_const", "pseudo_const", "pseudo_sparse_const", "yield"}
_ALSO_SAME_SCALE = {
    "broadcast_to", "embedding_lookup", "matrix_diag", "matrix_set_diag", "reverse_sequence", "reverse_v2",
    "sparse_to_dense", "unique",
}  # fmt: skip
"""Their kernels copy stored values, though TensorFlow lets their scales differ."""
_BLENDS = {"average_pool_2d", "resize_bilinear"}


class _Lite(Target):
    quantize, dequantize = QUANTIZE, DEQUANTIZE

    def quantization_of(self, op: Operation) -> Quantization | None:
        if is_kept_float(op):
            return None
        if op.name in CUSTOM_OPS:
            return _as_declared(op)
        return _from_facts(op.name) if op.spec.dialect == "tfl" else None

    def ops_in(self, function: Operation) -> list[Operation]:
        return list(_ops_in(function))

    def build_quantize(self, build: Builder, value: Value, type: UniformType, *, volatile: bool = False) -> Value:
        result = super().build_quantize(build, value, type, volatile=volatile)
        assert result.op is not None
        result.op.set_attr("qtype", result.type)
        return result


LITE = _Lite()


def _ops_in(holder: Operation) -> Iterator[Operation]:
    for region in holder.regions:
        for block in region.blocks:
            for op in block.ops:
                yield op
                if op.regions and op.name not in CUSTOM_OPS:
                    yield from _ops_in(op)


def _as_declared(op: Operation) -> Quantization | None:
    """Only the author of a custom op knows its kernel, and says in attributes what that takes."""
    if op.get_flag("_output_quantized") and op.get_flag("_support_output_type_float_in_quantized_op"):
        return Quantization(keeps_float_results=True)
    # As in TensorFlow, an op that wraps a `tf` op goes on taking the floats that its region does.
    wraps_floats = bool(op.regions) and any(type.element is F32 for type in op.operand_types)
    return Quantization() if op.get_str("_tfl_quant_trait") == "fully_quantizable" and not wraps_floats else None


@cache
def _from_facts(name: str) -> Quantization | None:
    short, traits = name.removeprefix("tfl."), facts_of(name).get("traits", ())
    facts = facts_of(name).get("quantization", {})
    if not facts.get("quantizable") or short in _COMPUTE_NOTHING:
        return None
    weights, bias, fixed = facts.get("coefficient"), facts.get("bias"), facts.get("fixed_output")
    return Quantization(
        same_scale=SAME_SCALE in traits or SAME_SCALE_BUT_UINT8 in traits or short in _ALSO_SAME_SCALE,
        blends=short in _BLENDS,
        rescales_in=UI8 if SAME_SCALE_BUT_UINT8 in traits else None,
        fixed_result=partial(_fixed_type, fixed) if fixed else None,
        weights={weights["operand"]: weights["dimension"] if weights["dimension"] >= 0 else None} if weights else {},
        bias=Bias(bias["operand"], tuple(bias["scale_from"])) if bias else None,
    )


def _fixed_type(by_storage: Row, scheme: Scheme) -> UniformType | None:
    fixed = by_storage.get(f"int{scheme.bits}")
    if fixed is None:
        return None
    offset = 0 if scheme.signed else 1 << (scheme.bits - 1)
    return UniformType(scheme.storage, F32, (fixed["scale"],), (fixed["zero_point"] + offset,))
