from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.target import is_real, uniform_type_of
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.dialects.tfl.rules.quantize.cleanup import inner_cleanup
from tfx_opt.dialects.tfl.transforms.hybrid_ops import custom_op_settings
from tfx_opt.dialects.tfl.transforms.quantization.limits import has_kernel
from tfx_opt.dialects.tfl.transforms.quantization.target import CUSTOM_OPS, LITE, QUANTIZE
from tfx_opt.ir import Operation
from tfx_opt.ir.symbols import symbol_uses
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter


@function_pass("tfl-post-quantize")
def post_quantize(function: Func, *, emit_quant_adaptor_ops: bool = False, enable_no_side_effect: str = "") -> None:
    """Clean up after `tfl-quantize`, and make the arguments and results of a public function quantized.

    `emit-quant-adaptor-ops` keeps them float. A change of scale moves into the op before it, pairs of casts between
    float ops go, and a transpose or reshape of a quantized constant is folded. Unused recurrent ops are erased, and
    so are unused custom ops that `enable-no-side-effect` names, as in `MyOp=true,Other=false`.
    """
    apply_rules(function, _unused_op_rules(_pure_custom_ops(function, enable_no_side_effect)))
    for cast in function.walk(QUANTIZE):
        _move_rescaling_into_producer(cast)
    if not emit_quant_adaptor_ops and function.is_public:
        _quantize_signature(function)
    apply_rules(function, inner_cleanup)


def _pure_custom_ops(function: Func, text: str) -> set[str]:
    settings = custom_op_settings(text)
    if not set(settings.values()) <= {"true", "false"}:
        raise function.plain_error(f"enable-no-side-effect must be as in 'MyOp=true,Other=false', but is '{text}'")
    return {code for code, setting in settings.items() if setting == "true"}


def _unused_op_rules(pure_custom_ops: set[str]) -> RuleSet:
    rules = RuleSet()

    @rules("tfl.lstm", "tfl.unidirectional_sequence_lstm", "tfl.svdf", "tfl.custom")
    def erase_if_unused(op: Operation, rewriter: Rewriter) -> bool:
        """The state that a recurrent op changes is its own."""
        if op.is_used or not (stateful_operands(op.name) or op.get_str("custom_code") in pure_custom_ops):
            return False
        rewriter.erase(op)
        return True

    return rules


def _move_rescaling_into_producer(cast: Operation) -> None:
    source = cast.operands[0]
    producer = source.op
    if producer is None or producer.name in CUSTOM_OPS or source.use_count != 1 or not uniform_type_of(source):
        return
    how = LITE.quantization_of(producer)
    if how is None or how.same_scale or how.fixed_result or stateful_operands(producer.name):
        return
    own_type = source.type
    source.set_type(cast.result.type)
    if has_kernel(producer, how):
        cast.replace_with(source)
    else:
        source.set_type(own_type)


def _quantize_signature(function: Func) -> None:
    if len(function.returns) != 1:
        return
    (end,) = function.returns
    arguments = {each: sink for each in function.arguments if is_real(each) and (sink := LITE.sink_of(each))}
    results = {
        index: source
        for index, value in enumerate(end.operands)
        if value.use_count == 1 and (source := LITE.source_of(value))
    }
    if not (arguments or results) or _is_called(function):
        return
    for index, source in results.items():
        end.set_operand(index, source)
    for argument, sink in arguments.items():
        argument.set_type(sink.type)
        argument.users[0].replace_with(argument)
    function.update_type()


def _is_called(function: Func) -> bool:
    module = function.parent
    return module is not None and any(reference.name == function.symbol for _, reference in symbol_uses(module))
