"""Pools. TFLite's have two spatial axes, and SAME or VALID padding."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Term, require, shaped, size_of
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, ints_of, tfl
from tfx_opt.dialects.tfl.rules.legalize.windows import explicit_paddings, sliding_of, spatial, with_channels_last
from tfx_opt.ir import DYNAMIC, Operation, Value
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import OpExpression


@LEGALIZE.op("tf.AvgPool", "tf.MaxPool")
def pool(x: Value, *, node: Operation, draft: Draft) -> Term:
    builtin = tfl.max_pool_2d if node.name == "tf.MaxPool" else tfl.average_pool_2d
    window = dict(zip(("filter_height", "filter_width"), spatial(node, "ksize")))
    sliding = sliding_of(node, "hw") | window
    return with_channels_last(node, draft, x, lambda x: builtin(x, **sliding))


@LEGALIZE.op("tf.MaxPool")
def pad_and_pool(x: Value, *, node: Operation, ksize: object, strides: object, data_format: str) -> Term:
    padded = tf.PadV2(x, explicit_paddings(node), -math.inf)
    return tf.MaxPool(padded, ksize=ksize, strides=strides, padding="VALID", data_format=data_format)


@LEGALIZE.op("tf.MaxPoolV2")
def pool_by_constants(x: Value, ksize: Value, strides: Value, **attributes: object) -> Term:
    return tf.MaxPool(x, ksize=ints_of(ksize, "its window"), strides=ints_of(strides, "its strides"), **attributes)


@LEGALIZE.op("tf.AvgPool3D", "tf.MaxPool3D")
def pool_volume(x: Value, *, node: Operation, draft: Draft, padding: str) -> Term:
    """A pool over each plane, and then one across the planes. The window is a box, so this is exact for means too."""
    builtin = tf.MaxPool if node.name == "tf.MaxPool3D" else tf.AvgPool
    (deep, *window), (step, *strides) = spatial(node, "ksize"), spatial(node, "strides")

    def pool_as(shape: list[int], x: Value, window: list[int], strides: list[int]) -> Value:
        images = tf.Reshape(x, shape).typed(shaped(shape, x))
        return draft(builtin(images, ksize=[1, *window, 1], strides=[1, *strides, 1], padding=padding))

    def layer(x: Value) -> OpExpression:
        batch, *sizes = x.type.shape or (DYNAMIC,)
        require(len(sizes) == 4 and min(sizes) > 0, "TFLite needs all its sizes but the batch to be known")
        depth, height, width, channels = sizes
        planes = pool_as([size_of([batch, depth]), height, width, channels], x, window, strides)
        _, height, width, _ = planes.type.shape or ()
        lines = pool_as([batch, depth, height * width, channels], planes, [deep, 1], [step, 1])
        return tf.Reshape(lines, [batch, (lines.type.shape or ())[1], height, width, channels])

    return with_channels_last(node, draft, x, layer)
