"""The custom syntax of `arith`."""

from tfx_opt.dialects.arith import ARITH, boolean_like
from tfx_opt.ir import I1

_FAST_MATH = "(`fastmath` `` $fastmath^)?"
_OVERFLOW = "(`overflow` `` $overflowFlags^)?"
_COMPARED = {"result": lambda lhs: boolean_like(lhs)}

ARITH.syntax("constant", "attr-dict $value", types={"result": "value"})
ARITH.syntax("addf subf mulf divf remf maximumf minimumf", f"$lhs `,` $rhs {_FAST_MATH} attr-dict `:` same-type")
ARITH.syntax("negf", f"$lhs {_FAST_MATH} attr-dict `:` same-type")
ARITH.syntax("addi subi muli", f"$lhs `,` $rhs {_OVERFLOW} attr-dict `:` same-type")
ARITH.syntax("andi ori xori maxsi minsi", "$lhs `,` $rhs attr-dict `:` same-type")
ARITH.syntax("cmpi", "$predicate `,` $lhs `,` $rhs attr-dict `:` same-type", types=_COMPARED)
ARITH.syntax("cmpf", f"$predicate `,` $lhs `,` $rhs {_FAST_MATH} attr-dict `:` same-type", types=_COMPARED)
ARITH.syntax("index_cast extsi extui sitofp uitofp fptosi fptoui", "$in attr-dict `:` type($in) `to` type($out)")
ARITH.syntax(
    "select",
    "$condition `,` $true_value `,` $false_value attr-dict `:` (type($condition)^ `,`)? type($result)",
    types={"condition": I1, "true_value": "result", "false_value": "result"},
)
