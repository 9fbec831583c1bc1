"""Rewriting convolutions for images whose blocks of pixels have become channels."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_space_to_depth_pass.windows import (
    CONVOLUTION,
    Margins,
    Window,
    filter_of,
)
from tfx_opt.ir import I32, I64, Builder, DenseElementsAttr, Operation, Shape, TensorType, Type, Value, erase_all

_SWAP_MIDDLE = (0, 2, 1, 3, 4, 5)
"""Between (row, row in block, column, column in block, ...) and (row, column, both in block, ...)."""
_NO_MARGINS = (0, 0)


def blocked_type(images: Type, size: int) -> Type:
    count, height, width, channels = _shape(images)
    return TensorType((count, height // size, width // size, channels * size * size), images.element)


def block_convolutions(images: Value, windows: Sequence[Window]) -> None:
    images.set_type(blocked_type(images.type, windows[0].stride))
    rebuilt: dict[tuple[Operation, Value, object], Value] = {}
    for window in windows:
        op = window.op
        op.set_operand(0, _input_of(window, images, rebuilt))
        op.set_attrs({**op.attributes, "strides": [1, 1, 1, 1], "padding": "VALID", "explicit_paddings": []})
        if op.name == CONVOLUTION:
            op.set_operand(1, _blocked_filter(window))
        else:
            _block_gradient(window)
    erase_all(dict.fromkeys(step for window in windows for step in window.path))


def _input_of(window: Window, images: Value, rebuilt: dict[tuple[Operation, Value, object], Value]) -> Value:
    """New casts beside the old ones, and one padding where the last was. Windows share them where they can."""
    margins = (_NO_MARGINS, *[axis.image_margins for axis in window.axes], _NO_MARGINS)
    pads = [step for step in window.path if step.name == "tf.Pad"]
    value = images
    for step in window.path:
        if step in pads[:-1]:
            continue
        key, build = (step, value, margins if step in pads else None), Builder.before(step)
        if key not in rebuilt and step in pads:
            rebuilt[key] = _pad(build, value, margins)
        elif key not in rebuilt:
            type = TensorType(value.type.shape, step.result.type.element)
            rebuilt[key] = build.op(step.name, [value], [type], step.attributes).result
        value = rebuilt[key]
    return value if pads else _pad(Builder.before(window.op), value, margins)


def _blocked_filter(window: Window) -> Value:
    build, size = Builder.before(window.op), window.stride
    filter = _pad(build, filter_of(window.op), [*[axis.filter_margins for axis in window.axes], *[_NO_MARGINS] * 2])
    height, width, inputs, outputs = _shape(filter.type)
    filter = _swap_middle(build, filter, (height // size, size, width // size, size, inputs, outputs))
    return _reshape(build, filter, (height // size, width // size, size * size * inputs, outputs))


def _block_gradient(window: Window) -> None:
    """The gradient of the blocked filter, put back in order and without that of the added zeros."""
    op, size, type, users = window.op, window.stride, window.op.result.type, window.op.result.uses
    shape = _shape(type)
    rows, columns = [(taps + sum(axis.filter_margins)) // size for taps, axis in zip(shape, window.axes)]
    blocked = (rows, columns, size * size * shape[2], shape[3])
    op.set_operand(1, build_constant(Builder.before(op), blocked))
    op.result.set_type(TensorType(blocked, type.element))
    build = Builder.after(op)
    gradient = _swap_middle(build, op.result, (rows, columns, size, size, *shape[2:]))
    gradient = _reshape(build, gradient, (rows * size, columns * size, *shape[2:]))
    sizes = build_constant(build, shape)
    begin = build_constant(build, [*[axis.filter_margins[0] for axis in window.axes], 0, 0], I64)
    gradient = build("tf.Slice", gradient, begin, sizes, type=type)
    for user, index in users:
        user.set_operand(index, gradient)


def _pad(build: Builder, value: Value, margins: Sequence[Margins]) -> Value:
    widths = [width for pair in margins for width in pair]
    if not any(widths):
        return value
    paddings = build_constant(build, DenseElementsAttr.of(TensorType((len(margins), 2), I32), widths))
    shape = tuple(size + sum(pair) for size, pair in zip(_shape(value.type), margins))
    return build("tf.Pad", value, paddings, type=TensorType(shape, value.type.element))


def _swap_middle(build: Builder, value: Value, shape: Shape) -> Value:
    value, swapped = _reshape(build, value, shape), tuple(shape[axis] for axis in _SWAP_MIDDLE)
    return build(
        "tf.Transpose", value, build_constant(build, _SWAP_MIDDLE), type=TensorType(swapped, value.type.element)
    )


def _reshape(build: Builder, value: Value, shape: Shape) -> Value:
    return build("tf.Reshape", value, build_constant(build, shape, I64), type=TensorType(shape, value.type.element))


def _shape(type: Type) -> Shape:
    assert type.shape is not None
    return type.shape
