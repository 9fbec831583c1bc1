"""The other dialects that tf-opt registers. Nothing is known of their ops, which need no flag in generic form."""

from tfx_opt.ir.dialect import Dialect

_NAMES = """
    _tf affine async bufferization complex gpu index linalg llvm math memref pdl
    sparse_tensor tf_framework tosa ub vector vhlo
"""

for _name in _NAMES.split():
    Dialect(_name, inlinable=True, closed=False, evaluates=False)
