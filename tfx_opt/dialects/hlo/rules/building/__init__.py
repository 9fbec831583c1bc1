"""The vocabulary in which `tf` is lowered to StableHLO.

    @lowers("tf.Softmax")
    def softmax(x):
        last = rank_of(x) - 1
        powers = hlo.exponential(subtract(x, reduce("maximum", x, [last], keep=True)))
        return divide(powers, reduce("add", powers, [last], keep=True))

A rule is bound as in any `Conversion`. Each call gives a `Value` at once, with its type, but nothing enters the IR
until the rule returns, so it may decline at any point. `hlo.NAME(...)`, `chlo.NAME(...)` and `tf.NAME(...)` build any
op, and a `tf` op is lowered in turn. The functions also take numbers, broadcast as numpy does, and accept a `Size`
that is known only at run time.
"""

from tfx_opt.dialects.hlo.rules.building.arithmetic import (
    add,
    aligned,
    binary,
    compare,
    conjugate,
    divide,
    maximum,
    minimum,
    multiply,
    select,
    subtract,
)
from tfx_opt.dialects.hlo.rules.building.constants import constant, highest, ints, lowest, scalar, splat
from tfx_opt.dialects.hlo.rules.building.conversion import LEGALIZE, lowers
from tfx_opt.dialects.hlo.rules.building.drafts import body, chlo, hlo, imitating, tf
from tfx_opt.dialects.hlo.rules.building.layout import (
    broadcast,
    concatenate,
    expand_dims,
    full,
    full_like,
    iota,
    pad,
    reshape,
    slice_,
    slice_along,
    transpose,
)
from tfx_opt.dialects.hlo.rules.building.operands import (
    axes_of,
    axis_of,
    convert,
    int_of,
    ints_of,
    is_complex,
    is_float,
    is_integer,
    is_unsigned,
    rank_of,
    require,
    shape_of,
    static_shape,
    tensor,
    widened,
)
from tfx_opt.dialects.hlo.rules.building.reductions import combiner, identity_of, reduce, reduce_window, reduce_with
from tfx_opt.dialects.hlo.rules.building.sizes import (
    RunTimeSize,
    Size,
    are_static,
    larger,
    size_of,
    size_value,
    size_vector,
    sizes_in,
    sizes_of,
    smaller,
    type_of,
)

__all__ = [
    "LEGALIZE", "RunTimeSize", "Size", "add", "aligned", "are_static", "axes_of", "axis_of", "binary", "body",
    "broadcast", "chlo", "combiner", "compare", "concatenate", "conjugate", "constant", "convert", "divide",
    "expand_dims", "full", "full_like", "highest", "hlo", "identity_of", "imitating", "int_of", "ints", "ints_of",
    "iota", "is_complex", "is_float", "is_integer", "is_unsigned", "larger", "lowers", "lowest", "maximum", "minimum",
    "multiply", "pad", "rank_of", "reduce", "reduce_window", "reduce_with", "require", "reshape", "scalar", "select",
    "shape_of", "size_of", "size_value", "size_vector", "sizes_in", "sizes_of", "slice_", "slice_along", "smaller",
    "splat", "static_shape", "subtract", "tensor", "tf", "transpose", "type_of", "widened",
]  # fmt: skip
