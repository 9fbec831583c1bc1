"""The formats of `check`."""

from tfx_opt.dialects.check import CHECK

CHECK.syntax("expect_eq", "$lhs `,` $rhs attr-dict `:` type($lhs)", types={"rhs": "lhs"})
CHECK.syntax("expect_eq_const expect_almost_eq_const", "$lhs `,` $value attr-dict", types={"lhs": "value"})
CHECK.syntax(
    "expect_almost_eq",
    "$lhs `,` $rhs (`,` `tolerance` `=` $tolerance^)? attr-dict `:` type($lhs)",
    types={"rhs": "lhs"},
)
CHECK.syntax(
    "expect_close",
    "$lhs `,` $rhs (`,` `max_ulp_difference` `=` $max_ulp_difference^)? "
    "(`,` `min_ulp_difference` `=` $min_ulp_difference^)? attr-dict `:` type($lhs) `,` type($rhs)",
)
