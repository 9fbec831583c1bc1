"""The syntax of calls. It is apart so that a file with no call need not load the compiler of formats."""

from tfx_opt.dialects.func import FUNC

FUNC.syntax("call", "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)")
FUNC.syntax(
    "call_indirect",
    "$callee `(` $callee_operands `)` attr-dict `:` type($callee)",
    types={"callee_operands": lambda callee: callee.inputs, "results": lambda callee: callee.results},
)
