"""Declares the formats of `mhlo`: its twins', and those of the ops that it alone has."""

from tfx_opt.dialects.hlo.dialect import MHLO
from tfx_opt.dialects.hlo.syntax.formats import FUNCTIONAL, SAME_TYPE, declare_formats
from tfx_opt.ir.types import UI64, TensorType

declare_formats(MHLO)
MHLO.syntax("copy erf", SAME_TYPE)
MHLO.syntax("add_dependency bitcast", FUNCTIONAL)
MHLO.syntax("minimum_broadcast_shapes", "operands attr-dict `:` type(operands) `->` type(results)")
MHLO.syntax(
    "topk",
    """`(` $operand `,` `k` `=` $k (`,` `largest` `=` $largest^)? `)` attr-dict `:` type($operand)
    `->` `(` type($values) `,` type($indices) `)`""",
)
MHLO.syntax("trace", "$operand `,` $tag attr-dict `:` type($operand)")
MHLO.syntax("xla.rng_get_and_update_state", "attr-dict", types={"result": TensorType((2,), UI64)})
