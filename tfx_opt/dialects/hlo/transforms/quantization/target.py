"""Which StableHLO ops quantize, and how."""

from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, ENTRY
from tfx_opt.dialects.hlo.transforms.quantization.methods import NO_QUANTIZATION, WEIGHT_ONLY, method_of
from tfx_opt.dialects.hlo.transforms.quantization.products import DOT, PRODUCTS, channels_of, is_batched
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.target import Bias, CastTarget, Quantization, Target
from tfx_opt.ir import Operation, SymbolTables

QUANTIZE, DEQUANTIZE = "stablehlo.uniform_quantize", "stablehlo.uniform_dequantize"

_MOVES = (
    "broadcast_in_dim concatenate dynamic_broadcast_in_dim dynamic_pad dynamic_reshape dynamic_slice gather pad "
    "real_dynamic_slice reshape reverse select slice transpose"
)
_SAME_SCALE = frozenset(f"stablehlo.{name}" for name in _MOVES.split())
_CONTROL_FLOW = ("stablehlo.while", "stablehlo.if", "stablehlo.case")


def is_same_scale(op: Operation) -> bool:
    """Whether it only moves or picks elements, as a max pooling does."""
    if op.name != "stablehlo.reduce_window" or len(op.results) != 1:
        return op.name in _SAME_SCALE
    *ops, end = op.body.ops
    picks = len(ops) == 1 and ops[0].name in ("stablehlo.maximum", "stablehlo.minimum")
    return picks and set(ops[0].operands) == set(op.body.arguments) and end.operands[0].op is ops[0]


def _ops_in(holder: Operation) -> Iterator[Operation]:
    for region in holder.regions:
        for block in region.blocks:
            for op in block.ops:
                yield op
                if op.name in _CONTROL_FLOW:
                    yield from _ops_in(op)


class _Program(Target):
    """StableHLO as it is, with its own casts."""

    quantize, dequantize = QUANTIZE, DEQUANTIZE

    def quantization_of(self, op: Operation) -> Quantization | None:
        if is_kept_float(op) or op.spec.dialect != "stablehlo" or not (op.operands and op.results):
            return None
        if op.name in (QUANTIZE, DEQUANTIZE, *_CONTROL_FLOW):
            return None
        return Quantization(same_scale=is_same_scale(op))

    def ops_in(self, function: Operation) -> list[Operation]:
        return list(_ops_in(function))


PROGRAM = _Program()


class Lifted(CastTarget, _Program):
    """StableHLO whose spots have been lifted. Make one for each run of a pass, as it indexes the module."""

    def __init__(self) -> None:
        self.symbols = SymbolTables()

    def callee_of(self, call: Operation) -> Func | None:
        callee = self.symbols.resolve(call, call.attributes.get(ENTRY))
        return callee if isinstance(callee, Func) and not callee.is_declaration else None

    def product_of(self, call: Operation) -> Operation | None:
        callee = self.callee_of(call)
        return next((op for op in callee.body if op.name in PRODUCTS), None) if callee else None

    def quantization_of(self, op: Operation) -> Quantization | None:
        if op.name != CALL_MODULE:
            return super().quantization_of(op)
        method, product = method_of(op), self.product_of(op)
        if ENTRY not in op.attributes or method.kind in (NO_QUANTIZATION, WEIGHT_ONLY) or is_kept_float(op):
            return None
        channels = channels_of(product) if product and not is_batched(product) else None
        axis = channels.of_weights if channels else None
        # Unless its method asks for channels, the weights of a convolution are typed as any constant is.
        is_symmetric = method.per_channel or (product and product.name == DOT)
        weights = {1: axis if method.axis is None else method.axis} if is_symmetric else {}
        return Quantization(weights=weights, bias=Bias(2, (0, 1)) if product else None)
