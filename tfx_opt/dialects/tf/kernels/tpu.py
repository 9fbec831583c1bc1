"""The ops around a TPU program. Layouts and formats are the device's own affair, so no value changes."""

import numpy as np

from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.errors import require


@kernel("tf.TPUCompilationResult")
def compilation_result() -> Array:
    """An empty status is a success."""
    return np.array(b"", object)


@kernel("tf.TPUCompileSucceededAssert")
def assert_compiled(status: Array) -> None:
    require(not any(status.flat), "was told that the compilation failed")


@kernel("tf.TPUReshardVariables")
def reshard_variables(variables: list[RunValue], key: Array, state: RunValue) -> None:
    pass


@kernel("tf.TPUCopyWithDynamicShape", keeps_splats=True)
def copy_with_dynamic_shape(tensors: list[RunValue], unpadded_sizes: list[RunValue]) -> list[RunValue]:
    """A TPU leaves the padding undefined."""
    return tensors
