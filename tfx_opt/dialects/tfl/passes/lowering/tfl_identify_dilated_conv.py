from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.rules.prepare.dilations import dilation_rules
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules

_RULES = dilation_rules(dynamic_shapes=False)


@function_pass("tfl-identify-dilated-conv")
def identify_dilated_conv(function: Func) -> None:
    """Turn a convolution between `tf.SpaceToBatchND` and `tf.BatchToSpaceND` into one with dilations.

    It may be depthwise, of one axis (between `tf.ExpandDims` and `tf.Squeeze`), and followed by a pad or a bias. Its
    padding is what the first op adds less what the last crops: `VALID`, `SAME`, or else `EXPLICIT`. The image must
    have a static shape. `tfl-prepare-tf` does the same for any image of known rank.
    """
    apply_rules(function, _RULES)
