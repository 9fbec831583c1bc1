"""The custom syntax of `tensor`."""

from tfx_opt.dialects.tensor import TENSOR

TENSOR.syntax("cast", "$source attr-dict `:` type($source) `to` type($dest)")
TENSOR.syntax(
    "extract", "$tensor `[` $indices `]` attr-dict `:` type($tensor)", types={"result": lambda tensor: tensor.element}
)
