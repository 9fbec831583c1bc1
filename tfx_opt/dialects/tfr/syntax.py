"""The custom syntax of `tfr`."""

from tfx_opt.dialects.func.syntax import RETURN_FORMAT, print_function
from tfx_opt.dialects.tfr.dialect import ATTR, TENSOR, TENSOR_LIST, TFR
from tfx_opt.text.hooks import hand_written

hand_written("tfr", __name__, {"tfr.func": print_function})
TFR.syntax("return", RETURN_FORMAT)
TFR.syntax("call", "$callee `(` $args `)` attr-dict `:` functional-type($args, results)")
TFR.syntax("constant", "$value attr-dict `->` type($out)")
TFR.syntax("equal", "$lhs `,` $rhs attr-dict `->` type($out)", types={"lhs": ATTR, "rhs": ATTR})
TFR.syntax("get_shape get_element_type", "$arg attr-dict `->` type($out)", types={"arg": TENSOR})
TFR.syntax("get_length", "$list attr-dict `->` type($out)", types={"list": TENSOR_LIST})
TFR.syntax("get_element", "$list `[` $index `]` attr-dict `:` functional-type(operands, results)")
TFR.syntax(
    "quant_raw_data quant_qparam quant_act_range quant_scale_factor quant_rescale",
    "`(` operands `)` attr-dict `:` functional-type(operands, results)",
)
