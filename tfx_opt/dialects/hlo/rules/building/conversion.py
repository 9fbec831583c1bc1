"""The conversion from `tf` to StableHLO, to which `rules/legalize` and `rules/lowering` add their rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfx_opt.dialects.hlo.rules.building.drafts import DRAFT, Eager, hlo, imitating, setting
from tfx_opt.dialects.hlo.rules.building.operands import require
from tfx_opt.ir import TensorType, Type, Value
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.numerics.errors import KernelError
from tfx_opt.rewrite.conversion import Conversion, Function
from tfx_opt.rewrite.conversion_rules import BoundRule, Site
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.rewrite.large_conversion import LargeConversion
from tfx_opt.shapes.dims import ShapeError, same_shape

_ONLY_BY_KERNELS = frozenset({
    "tf.AdjustContrastv2", "tf.AdjustHue", "tf.AdjustSaturation", "tf.ApproxTopK", "tf.Betainc", "tf.Bucketize",
    "tf.Cholesky", "tf.Cross", "tf.CumulativeLogsumexp", "tf.DepthToSpace", "tf.DynamicPartition",
    "tf.ExtractImagePatches", "tf.HSVToRGB", "tf.InTopKV2", "tf.LRN", "tf.LRNGrad", "tf.ListDiff", "tf.LowerBound",
    "tf.MatrixInverse", "tf.MatrixSolve", "tf.MatrixTriangularSolve", "tf.MirrorPad", "tf.MirrorPadGrad",
    "tf.Multinomial", "tf.NonMaxSuppressionV4", "tf.RGBToHSV", "tf.ResizeBilinear", "tf.ResizeBilinearGrad",
    "tf.ResizeNearestNeighborGrad", "tf.ReverseSequence", "tf.SelfAdjointEigV2", "tf.SpaceToDepth", "tf.SparseToDense",
    "tf.Svd", "tf.TridiagonalMatMul", "tf.TridiagonalSolve", "tf.Unique", "tf.UpperBound", "tf.Where",
})  # fmt: skip
"""TensorFlow has no pattern for these, and lowers them only when it may fall back on XLA's kernels."""

_TAKES_ANY_OPERAND: set[object] = set()
_KEEPS_ITS_TYPE = (
    "stablehlo.while",
    "stablehlo.optimization_barrier",
    "stablehlo.constant",
    "func.call",
    "shape.assuming",
    "arith.index_cast",
)


class _Rule(BoundRule):
    """Runs a rule with the vocabulary at hand, and gives its results the types that their users expect."""

    def __call__(self, site: Site) -> object:
        require(not imitating() or site.op.name not in _ONLY_BY_KERNELS, "it needs use-tf2xla-fallback")
        if self.__wrapped__ not in _TAKES_ANY_OPERAND:
            _require_numbers(site)
        with setting(DRAFT, site.draft):
            try:
                given: Any = super().__call__(site)
            except (ShapeError, KernelError) as error:
                raise Decline(f"its operands do not fit: {error}") from None
            values = [given] if isinstance(given, Value) else given
            if not isinstance(values, list | tuple) or len(values) != len(site.result_types):
                return given
            return [
                _fitted(value, result, site.draft, values.count(value) == 1) if isinstance(value, Value) else value
                for value, result in zip(values, site.op.results)
            ]


def _require_numbers(site: Site) -> None:
    for type in (*[operand.type for operand in site.operands], *site.result_types):
        require(is_numeric(type.element), f"HLO has no type for '{type.element}'")
    require(all(operand.type.shape is not None for operand in site.operands), "the rank of an operand is unknown")


def _fitted(value: Value, result: Value, draft: Draft, stands_once: bool) -> Value:
    """Any of the op's operands may stand for a result that nothing uses."""
    type = result.type
    if value.type is type or not (result.is_used or draft.has_built(value)):
        return value
    is_alike = value.type.element is type.element and shapes_are_compatible(value.type.shape, type.shape)
    require(is_alike, f"it gives '{value.type}', where its type says '{type}'")
    is_refinement = type.shape is not None and same_shape(value.type.shape, type.shape) == type.shape
    if is_refinement and stands_once and draft.has_built(value) and value.defined_by(*_KEEPS_ITS_TYPE) is None:
        return value  # The draft gives it the type.
    return retyped(value, type)


def retyped(value: Value, type: Type) -> Value:
    """The same tensor, with a type that says more or less of its shape."""
    if value.type is type:
        return value
    if imitating() or None in (value.type.shape, type.shape) or not is_numeric(type.element):
        return Eager("tensor").cast(value, type=type)
    return hlo.convert(value, type=TensorType(type.shape, type.element))


class Legalization(LargeConversion):
    bind = _Rule


LEGALIZE = Legalization(legal=["stablehlo", "chlo", "mhlo", "shape", "tensor", "arith"], partial=True)


def lowers(*names: str, any_operand: bool = False, into: Conversion = LEGALIZE) -> Callable[[Function], Function]:
    """Decorate the rule for these ops. It sees only ranked tensors of numbers, unless it takes `any_operand`."""

    def declare(function: Function) -> Function:
        if any_operand:
            _TAKES_ANY_OPERAND.add(function)
        return into.op(*names)(function)

    return declare
