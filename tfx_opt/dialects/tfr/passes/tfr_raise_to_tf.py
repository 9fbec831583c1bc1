from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfr.transforms.lowering import Lowering, symbols_around
from tfx_opt.pipeline import function_pass


@function_pass("tfr-raise-to-tf")
def raise_to_tf(function: Func) -> None:
    """Turn each `tfr.call` of a built-in op into that `tf` op.

    The signature of `@tf__add_v2` is that of the declaration `@tf__add_v2_`, or else that of TensorFlow's `AddV2`.
    Element types follow from the operands and the attributes. Results are unranked, and a `tf.EnsureShape` gives
    one the shape to which it was cast.
    """
    Lowering(symbols_around(function), decomposes=False, raises=True).run(function)
