"""Ops that only change a shape become one reshape, and those that undo each other go."""

from __future__ import annotations

from tfx_opt.dialects.tfl.rules.transposes import reshaped
from tfx_opt.ir import I32, Builder, Operation, TensorType, Value
from tfx_opt.rewrite.registry import canonical


@canonical("tfl.reshape")
def reshape_once(op: Operation, build: Builder) -> Value | None:
    inner = op.operands[0].defined_by("tfl.reshape")
    return build("tfl.reshape", inner.operands[0], op.operands[1], like=op) if inner else None


@canonical("tfl.broadcast_to")
def broadcast_without_repeats(op: Operation, build: Builder) -> Value | None:
    x, shape = op.operands
    if x.type.size is None or x.type.size != op.result.type.size:
        return None
    if shape.type.element is not I32:
        shape = build("tfl.cast", shape, type=TensorType(shape.type.shape, I32))
    return build("tfl.reshape", x, shape, like=op)


@canonical("tfl.pack")
def pack_unpacked(op: Operation, build: Builder) -> Value | None:
    unpack = op.operands[0].defined_by("tfl.unpack") if op.operands else None
    if unpack is None or list(unpack.results) != op.operands or unpack.operands[0].type is not op.result.type:
        return None
    rank = op.result.type.rank
    axes = {axis % rank if rank else axis for axis in (op.get_int("axis") or 0, unpack.get_int("axis") or 0)}
    return unpack.operands[0] if len(axes) == 1 else None


@canonical("tfl.pack")
def pack_one_by_reshaping(op: Operation, build: Builder) -> Value | None:
    type = op.result.type
    if len(op.operands) != 1 or type.element is not op.operands[0].type.element:
        return None
    if type.size is None or I32.wrap(type.size) != type.size:
        return None
    return reshaped(build, op.operands[0], type.shape or ())


@canonical("tfl.concatenation")
def drop_empty_pieces(op: Operation, build: Builder) -> Value | None:
    """A piece that is empty only along another axis still adds to the result's shape."""
    axis = op.get_int("axis") or 0
    pieces = [piece for piece in op.operands if not _is_empty_along(piece, axis)]
    if len(pieces) == 1 and pieces[0].type is op.result.type and op.get_str("fused_activation_function") == "NONE":
        return pieces[0]
    if not pieces or len(pieces) == len(op.operands):
        return None
    return build.op(op.name, pieces, op.result_types, op.attributes).result


def _is_empty_along(piece: Value, axis: int) -> bool:
    shape = piece.type.shape or ()
    return -len(shape) <= axis < len(shape) and shape[axis] == 0
