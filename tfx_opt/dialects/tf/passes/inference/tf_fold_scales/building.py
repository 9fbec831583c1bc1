"""The edits: new weights for an op, and the fewest ops for what is left of a run."""

from __future__ import annotations

import numpy as np

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.passes.inference.tf_fold_scales.affine import Affine, Run
from tfx_opt.dialects.tf.rules.building import successor
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.linear import Linear
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.locations import NameLoc, own_node_names
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.numerics.arrays import Array, compact
from tfx_opt.numerics.constants import to_constant
from tfx_opt.numerics.dtypes import dtype_of


def scale_weights(linear: Linear, factor: Array) -> bool:
    """Give the op weights that are multiplied by `factor`, unless one would overflow."""
    old, weights = linear.weights, linear.array()
    try:
        with np.errstate(over="raise"):
            scaled = np.broadcast_to(compact(weights) * factor.astype(weights.dtype), linear.view)
    except FloatingPointError:
        return False
    constant = constant_tensor(old)
    assert constant is not None
    new = _constant_for(Builder.before(linear.op), scaled.reshape(constant.type.shape or ()), "weights")
    linear.op.set_operand(linear.weights_index, new)
    _erase_if_unused_constant(old)
    return True


def _constant_for(place: Builder, array: Array, role: str) -> Value:
    """A constant that is named after the node that takes it, and so leaves that node its name."""
    names = own_node_names(place.location)
    location = NameLoc(f"{names[-1]}/{role}") if names else place.location
    return build_constant(Builder(place.block, place.anchor, location), to_constant(array))


def apply_after(value: Value, affine: Affine, place: Builder, like: Operation, *, as_bias: bool) -> Value:
    """Build `value * scale + shift`. With `as_bias`, a shift by channel is a `tf.BiasAdd`, which run-times fuse."""
    dtype = dtype_of(value.type)

    def build(name: str, x: Value, constant: Array, **attributes: str) -> Value:
        operand = _constant_for(place, constant.astype(dtype), "scale" if name == "tf.Mul" else "bias")
        return successor(place, like, name, [x, operand], [x.type], **attributes)[0]

    if affine.scales:
        value = build("tf.Mul", value, affine.scale)
    if not affine.shifts:
        return value
    if as_bias and (bias := _as_bias(value, affine.shift)):
        return build("tf.BiasAdd", value, bias[0], data_format=bias[1])
    return build("tf.AddV2", value, affine.shift)


def _as_bias(value: Value, shift: Array) -> tuple[Array, str] | None:
    """The vector and the `data_format`. TensorFlow's CPUs take NCHW only after an op that has it."""
    shape, producer = value.type.shape or (), value.op
    is_first = producer is not None and (producer.get_str("data_format") or "").startswith("NC")
    axis = 1 - len(shape) if is_first else -1
    varying = {at for at, size in enumerate(shift.shape, -shift.ndim) if size != 1}
    if not 2 <= len(shape) <= 5 or shape[axis] <= 0 or not varying <= {axis}:
        return None
    return np.broadcast_to(shift.reshape(-1), shape[axis]), "NCHW" if is_first else "NHWC"


def insert_after(linear: Linear, affine: Affine, like: Operation) -> None:
    result = linear.op.result
    uses = result.uses
    build = Builder.after(linear.op)
    if names := own_node_names(build.location):
        build.location = NameLoc(f"{names[-1]}/BiasAdd", build.location)
    new = apply_after(result, affine, build, like, as_bias=True)
    for user, index in uses:
        user.set_operand(index, new)


def replace_run(run: Run, affine: Affine, *, as_bias: bool = False) -> None:
    """Have the run compute `affine` of its source."""
    last = run.ops[-1]
    build = Builder.before(last)
    new = apply_after(run.source, affine, build, last, as_bias=as_bias)
    run.result.replace_uses(new if can_take_type(run.result, new.type) else cast_to(build, new, run.result.type))
    for op in reversed(run.ops):
        operands = op.operands
        op.erase()
        for operand in operands:
            _erase_if_unused_constant(operand)


def _erase_if_unused_constant(value: Value) -> None:
    op = value.op
    if op is not None and op.block is not None and CONSTANT in op.spec.traits and not value.is_used:
        op.erase()
        op.remove_attr("value")  # The op itself lasts until the collector next runs.
