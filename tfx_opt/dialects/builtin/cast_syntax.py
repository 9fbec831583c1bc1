"""The syntax of the cast. It is apart so that a file with none need not load the compiler of formats."""

from tfx_opt.dialects.builtin import BUILTIN

BUILTIN.syntax("unrealized_conversion_cast", "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict")
