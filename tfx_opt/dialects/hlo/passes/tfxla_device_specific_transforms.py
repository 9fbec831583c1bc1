from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import I32, Builder, DenseElementsAttr, TensorType
from tfx_opt.pipeline import function_pass

_PHILOX, _CHOSEN_BY_XLA = 1, 3


@function_pass("tfxla-device-specific-transforms")
def device_specific_transforms(function: Func, *, device_type: str = "INVALID_DEVICE_TYPE") -> None:
    """Replace each `tf.StatelessRandomGetAlg` with the algorithm of the `device-type`, if one is given.

    That is Philox on XLA_CPU_JIT and XLA_GPU_JIT. On any other device the choice is left to XLA.
    """
    if device_type == "INVALID_DEVICE_TYPE":
        return
    algorithm = _PHILOX if device_type in ("XLA_CPU_JIT", "XLA_GPU_JIT") else _CHOSEN_BY_XLA
    for op in function.walk("tf.StatelessRandomGetAlg"):
        value = DenseElementsAttr.of(TensorType((), I32), [algorithm])
        op.replace_with(Builder.before(op)("tf.Const", like=op, value=value))
