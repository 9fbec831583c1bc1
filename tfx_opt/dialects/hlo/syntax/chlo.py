"""Declares the formats of `chlo`."""

from tfx_opt.dialects.hlo.dialect import CHLO
from tfx_opt.dialects.hlo.ops.table import TABLE
from tfx_opt.dialects.hlo.syntax.formats import FUNCTIONAL

CHLO.syntax(" ".join([name for name in TABLE.names() if name.startswith("chlo.broadcast_")]), FUNCTIONAL)
CHLO.syntax(
    """
    _asin_acos_kernel acos acosh asin asinh atan atanh bessel_i1e conj cosh digamma erf erf_inv erfc is_inf is_neg_inf
    is_pos_inf lgamma next_after polygamma sinh square tan zeta
    """,
    "operands attr-dict `:` type(operands) `->` type(results)",
)
CHLO.syntax("constant", "attr-dict $value", types={"output": "value"})
CHLO.syntax(
    "top_k",
    "`(` $operand `,` `k` `=` $k `)` attr-dict `:` type($operand) `->` `(` type($values) `,` type($indices) `)`",
)
