"""TensorFlow's ops in numpy.

Importing this package does not import numpy, so ask `has_kernel` first and only then import
`evaluation` (running an op), `constants` (attributes to arrays and back), `dtypes` or `values`.
"""

from tfx_opt.kernels.catalog import has_kernel
from tfx_opt.numerics.errors import KernelError

__all__ = ["KernelError", "has_kernel"]
