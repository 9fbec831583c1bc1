from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.gradients import is_differentiated
from tfx_opt.pipeline import function_pass


@function_pass("tf-fold-scales")
def fold_scales(function: Func, *, carry_shifts: bool = True) -> None:
    """Fold batch norms, and constant scales and shifts, into the weights of convolutions and matrix products.

    A run of such ops goes into the weights before it, and leaves at most one `tf.BiasAdd`. Failing that, it goes
    into the weights after it; where the input is padded, only its scale does. Reshapes, transposes, pads and pools
    may stand between. Any other run becomes one `tf.Mul` and one `tf.AddV2`.

    Without `carry-shifts`, only reshapes may stand between a shift and later weights. Weights that are to be
    quantized lose less on an input that the shift has centred.

    Only `f32` and `f64` are folded, and only finite constants that do not change the shape. A product with other
    users keeps its weights, and so do weights of more than 64 KB that would have to be copied.
    """
    from tfx_opt.dialects.tf.passes.inference.tf_fold_scales import folding  # Listing the passes needs no numpy.

    if function.body.first is not None and not is_differentiated(function.body.first):
        folding.fold_scales(function, carry_shifts=carry_shifts)
