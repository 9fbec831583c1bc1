"""The custom syntax of `shape`."""

from tfx_opt.dialects.shape import SHAPE, WITNESS

SHAPE.syntax("shape_of to_extent_tensor num_elements", "$input attr-dict `:` type($input) `->` type($result)")
SHAPE.syntax("broadcast", "$shapes attr-dict `:` type($shapes) `->` type($result)")
SHAPE.syntax("concat", "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)")
SHAPE.syntax("cstr_eq cstr_broadcastable", "$shapes attr-dict `:` type($shapes)", types={"result": WITNESS})
SHAPE.syntax("const_witness", "$passing attr-dict", types={"result": WITNESS})
SHAPE.syntax("assuming_all", "$inputs attr-dict", types={"inputs": WITNESS, "result": WITNESS})
SHAPE.syntax("assuming", "$witness (`->` `(` type($outputs)^ `)`)? $body attr-dict", types={"witness": WITNESS})
SHAPE.syntax("assuming_yield", "attr-dict ($values^ `:` type($values))?")
