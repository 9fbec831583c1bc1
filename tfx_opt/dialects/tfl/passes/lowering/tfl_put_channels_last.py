from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.data_formats import IMAGES, can_switch_format, switch_between_transposes
from tfx_opt.pipeline import function_pass

_TAKE_SIZES = ("tf.Conv2DBackpropFilter", "tf.Conv2DBackpropInput")


@function_pass("tfl-put-channels-last")
def put_channels_last(function: Func) -> None:
    """Give the convolutions, pools, batch norms and bias additions that are `NCHW` the format `NHWC`, as TFLite needs.

    Transposes around each keep the results, and `tf-simplify-for-inference` then cancels those between layers. Unlike
    `tf-layout-assignment`, it also changes depthwise convolutions and average pools.
    """
    for op in function.walk():
        is_layer = op.name in IMAGES and op.name not in _TAKE_SIZES
        if is_layer and op.get_str("data_format") == "NCHW" and can_switch_format(op):
            switch_between_transposes(op)
