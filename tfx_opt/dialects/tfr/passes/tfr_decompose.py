from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfr.rules.quantized import compute_activation_range
from tfx_opt.dialects.tfr.transforms.lowering import Lowering, rewrite_outside_tf, symbols_around
from tfx_opt.pipeline import function_pass


@function_pass("tfr-decompose")
def decompose(function: Func) -> None:
    """Replace each op that the `tf` dialect does not register with the body of the `tfr.func` that defines it.

    `tf.MyAddN` is defined by `@tf__my_add_n`. Its attributes become constants, on which each `scf.if` is settled and
    each `scf.for` unrolled. What remains are calls of built-in ops between `tfr.cast`s, for `tfr-raise-to-tf`. Those
    take over the op's device, and its attributes that start with `_`.

    An attribute that the definition does not name is an error. So is an op that expands to over 20,000 ops, or to
    calls that are over 64 deep.
    """
    Lowering(symbols_around(function), decomposes=True, raises=False).run(function)
    if any(function.walk("tfr.quant_act_range")):
        rewrite_outside_tf(function, lambda name: [compute_activation_range] * (name == "tfr.quant_act_range"))
