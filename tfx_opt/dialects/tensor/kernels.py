"""The `tensor` ops in numpy."""

from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_indices
from tfx_opt.numerics.errors import require


@kernel("tensor.extract", keeps_splats=True)
def extract(x: Array, indices: list[Indices]) -> Array:
    require(len(indices) == x.ndim, f"has {len(indices)} indices for a tensor of rank {x.ndim}")
    for index, size in zip(indices, x.shape):
        check_indices(index, size)
    return x[tuple([int(index) for index in indices])]
