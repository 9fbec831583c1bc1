"""The custom syntax of `mhlo`."""

from tfx_opt.dialects.hlo import COMMUTING, MHLO, ORDERED

MHLO.syntax("constant", "attr-dict $value", types={"output": "value"})
MHLO.syntax(f"{COMMUTING} {ORDERED}", "$lhs `,` $rhs attr-dict `:` same-type")
