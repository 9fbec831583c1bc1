"""The ops that TensorFlow's kernel fusion makes, as the sequences that they stand for."""

from collections.abc import Callable
from functools import partial
from typing import Unpack

from tfx_opt.dialects.tf.kernels.activations import add_bias, elu, leaky_relu, relu, relu6
from tfx_opt.dialects.tf.kernels.convolution import convolve
from tfx_opt.dialects.tf.kernels.matrices import matmul
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.windows import Geometry, Windows


def _finish(x: Array, arguments: list[Array], fused_ops: tuple[str, ...], alpha: float, data_format: str) -> Array:
    activations: dict[str, Callable[[Array], Array]] = {
        "Relu": relu, "Relu6": relu6, "Elu": elu, "LeakyRelu": partial(leaky_relu, alpha=alpha),
    }  # fmt: skip
    is_known = fused_ops[:1] == ("BiasAdd",) and len(arguments) == 1 and set(fused_ops[1:]) <= set(activations)
    require(is_known, f"cannot run the fusion of {list(fused_ops)}")
    x = add_bias(x, arguments[0], data_format=data_format)
    for name in fused_ops[1:]:
        x = activations[name](x)
    return x


@kernel("tf._FusedMatMul", takes=Kind.FLOAT, passes_to=matmul, folds=Folds.WITHOUT_NANS)
def fused_matmul(
    a: Array,
    b: Array,
    arguments: list[Array],
    *,
    fused_ops: tuple[str, ...],
    leakyrelu_alpha: float = 0.2,
    **transposes: bool,
) -> Array:
    return _finish(matmul(a, b, **transposes), arguments, fused_ops, leakyrelu_alpha, "NHWC")


@kernel("tf._FusedConv2D", takes=Kind.FLOAT, passes_to=Windows, folds=Folds.WITHOUT_NANS)
def fused_convolution(
    x: Array,
    filter: Array,
    arguments: list[Array],
    *,
    fused_ops: tuple[str, ...],
    leakyrelu_alpha: float = 0.2,
    **geometry: Unpack[Geometry],
) -> Array:
    data_format = geometry.get("data_format", "NHWC")
    return _finish(convolve(x, filter, **geometry), arguments, fused_ops, leakyrelu_alpha, data_format)
