"""The ops that TensorFlow's kernel fusion makes, as the sequences that they stand for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Unpack

from tfx_opt.dialects.tf.kernels.activations import add_bias, elu, leaky_relu, relu, relu6
from tfx_opt.dialects.tf.kernels.matrices import matmul
from tfx_opt.dialects.tf.kernels.normalization import batch_norm
from tfx_opt.ir.types import Type
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array, check_shape
from tfx_opt.numerics.convolution import convolve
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


@kernel("tf._FusedBatchNormEx", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def fused_batch_norm(
    x: Array, scale: AnyArray, offset: AnyArray, mean: AnyArray, variance: AnyArray, side_inputs: list[Array], *,
    epsilon: float = 1e-4, exponential_avg_factor: float = 1.0, activation_mode: str = "Identity",
    data_format: str = "NHWC", is_training: bool = True, result_types: Sequence[Type],
) -> list[Array]:  # fmt: skip
    require(activation_mode in ("Identity", "Relu"), f"cannot run the activation '{activation_mode}'")
    y, *statistics = batch_norm(
        x, scale, offset, mean, variance, epsilon=epsilon, exponential_avg_factor=exponential_avg_factor,
        data_format=data_format, is_training=is_training, result_types=result_types,
    )  # fmt: skip
    for side_input in side_inputs:
        check_shape(side_input, y.shape, "a side input")
        y = y + side_input
    return [relu(y) if activation_mode == "Relu" else y, *statistics]
