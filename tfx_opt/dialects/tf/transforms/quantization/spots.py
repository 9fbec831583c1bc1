"""The spots of a `tf` function: an op with weights, and the bias and the activation that are quantized with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.lifting import FULLY_QUANTIZABLE, TRAIT, Lifter, functions_to_lift_from, sole_producer
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.dialects.tf.transforms.quantization.units import unit_in
from tfx_opt.ir import F32, Builder, Operation, SymbolRefAttr, Value
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

OpSet = Literal["TF", "XLA", "UNIFORM_QUANTIZED"]
ATTR_MAP = "attr_map"
"""On a lifted op, as "0:strides,2:padding": the attributes that its quantized twin takes over, with their numbers."""


class Kind(NamedTuple):
    name: str
    """As in the names of functions."""
    attributes: tuple[str, ...]
    """In the order of their numbers in `ATTR_MAP`."""
    weights: int = 1
    """Which operand they are."""


CONV2D = Kind("conv2d", ("strides", "use_cudnn_on_gpu", "padding", "explicit_paddings", "dilations"))
DEPTHWISE = Kind("depthwise_conv2d", ("strides", "padding", "explicit_paddings", "dilations"))
CONV3D = Kind("conv3d", ("strides", "padding", "dilations"))
MATMUL = Kind("matmul", ("transpose_a", "transpose_b"))
BATCH_MATMUL = Kind("batch_matmul", ("adj_x", "adj_y"))
EINSUM = Kind("einsum", ("equation",))
GATHER = Kind("gather", ("batch_dims",), weights=0)
KINDS = {
    "tf.Conv2D": CONV2D,
    "tf.DepthwiseConv2dNative": DEPTHWISE,
    "tf.Conv3D": CONV3D,
    "tf.MatMul": MATMUL,
    "tf.BatchMatMulV2": BATCH_MATMUL,
    "tf.Einsum": EINSUM,
    "tf.GatherV2": GATHER,
}
_ACTIVATIONS = {"tf.Relu": "relu", "tf.Relu6": "relu6"}
_FOLLOWERS = {"tf.Reshape": "reshape", "tf.BiasAdd": "bias", **_ACTIVATIONS}


class Spot(NamedTuple):
    op: Operation
    followers: Sequence[Operation] = ()
    """In order. Each takes the result of the one before as its first operand."""

    @property
    def kind(self) -> Kind:
        return KINDS[self.op.name]

    @property
    def weights(self) -> Value:
        return self.op.operands[self.kind.weights]

    @property
    def inputs(self) -> list[Value]:
        """The bias comes before the shape of a reshape."""
        return [*self.op.operands, *[each for op in reversed(self.followers) for each in op.operands[1:]]]

    @property
    def stem(self) -> str:
        return f"composite_{self.kind.name}{fused_suffix([op.name for op in self.followers])}_fn"


def fused_suffix(followers: Sequence[str]) -> str:
    return "_with_" * bool(followers) + "_and_".join(_FOLLOWERS[name] for name in followers)


def is_channels_last(op: Operation) -> bool:
    return (op.get_str("data_format") or "NHWC").endswith("C")


def bare_spot(op: Operation) -> Spot | None:
    """The op alone, if it has a quantized twin."""
    kind = KINDS.get(op.name)
    if kind is None or is_kept_float(op) or not is_channels_last(op):
        return None
    if kind is EINSUM and (len(op.operands) != 2 or "." in (op.get_str("equation") or ".")):
        return None
    return None if kind is GATHER and constant_of(op.operands[0]) is None else Spot(op)


def spot_ending_at(last: Operation) -> Spot | None:
    """The longest one. It stops at a value that has other uses, so that nothing is computed twice."""
    if last.name not in _FOLLOWERS or is_kept_float(last):
        return bare_spot(last)
    followers: list[Operation] = []
    op: Operation | None = last
    for names in (_ACTIVATIONS, ["tf.BiasAdd"], ["tf.Reshape"]):
        if op is not None and op.name in names and is_channels_last(op):
            followers.insert(0, op)
            op = sole_producer(op.operands[0], *KINDS, *_FOLLOWERS)
    if op is None or (spot := bare_spot(op)) is None or spot.kind is GATHER:
        return None
    names_after = [each.name for each in followers]
    if "tf.Reshape" in names_after and (spot.kind is not MATMUL or names_after != ["tf.Reshape", "tf.BiasAdd"]):
        return None
    return Spot(op, followers)


def lift_spots(
    module: Operation, find: Callable[[Operation], Spot | None], is_quantizable: Callable[[Spot], bool]
) -> None:
    """Lift the spot that `find` gives for each op. Only those of float32 that are quantizable are marked as such."""
    lifter = Lifter(module, _build_call)
    for function in functions_to_lift_from(module):
        apply_rules(function, RuleSet())  # Weights may be constant only once they are folded.
        for last in reversed(list(function.walk())):
            if last.block is not None and (spot := find(last)):
                _lift(lifter, spot, spot.op.result.type.element is F32 and is_quantizable(spot))


def _lift(lifter: Lifter, spot: Spot, is_quantizable: bool) -> None:
    location = unit.location() if (unit := unit_in(spot.op.location)) else None
    attr_map = [f"{index}:{name}" for index, name in enumerate(spot.kind.attributes) if name in spot.op.attributes]
    function, call = lifter.lift([spot.op, *spot.followers], spot.inputs, spot.stem, location)
    if is_quantizable:
        call.set_attr(TRAIT, FULLY_QUANTIZABLE)
        if attr_map:
            function.body.ops[0].set_attr(ATTR_MAP, ",".join(attr_map))


def _build_call(build: Builder, function: Func, inputs: Sequence[Value]) -> Operation:
    (result,) = build_partitioned_call(build, SymbolRefAttr(function.symbol), function.type, inputs, stateful=False)
    assert result.op is not None
    return result.op
