from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant import statistics
from tfx_opt.dialects.quant.marks import STATS
from tfx_opt.dialects.quant.parameters import Scheme, as_signed
from tfx_opt.dialects.quant.propagation import Settings, propagate, quantizable_ops
from tfx_opt.dialects.quant.sharing import share_scales
from tfx_opt.dialects.quant.target import Quantization, is_real, uniform_type_of, with_element
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.dialects.tfl.transforms.quantization.axes import carry_axis
from tfx_opt.dialects.tfl.transforms.quantization.recurrent import type_recurrent_weights, types_of_state
from tfx_opt.dialects.tfl.transforms.quantization.target import DEQUANTIZE, LITE, QUANTIZE
from tfx_opt.ir import F32, Builder, Operation
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_PIXELS = 0.0, 255.0


@function_pass("tfl-prepare-quantize")
def prepare_quantize(
    function: Func,
    *,
    quantize_allowlist: Sequence[str] = (),
    quantize_signed: bool = False,
    activation_number_of_bits: int = 8,
    post_training_quantize: bool = False,
    legacy_float_scale: bool = False,
    disable_per_channel: bool = False,
    disable_set_input_nodes_quantization_params: bool = False,
    input_ranges: Sequence[str] = (),
    qdq_conversion_mode: Literal["", "None", "Static", "Dynamic", "Strict"] = "",
) -> None:
    """Choose a quantized type for each float value, and state it as a `tfl.quantize` and a `tfl.dequantize`.

    Types come from `quantfork.stats`, from such pairs that are there already, from the values of constants, and from
    what kernels require: one scale across a reshape, a fixed one after a softmax, a product for a bias.
    `tfl-quantize` then makes the ops between the pairs quantized.

    With `post-training-quantize`, ranges were measured: neighbours share a scale where that clips nothing, and an op
    with a value that was not measured stays in floating point. Without it, the arguments of `@main` or a signature
    take `input-ranges`, each as `min|max` or `|` for none, and those of the functions in `quantize-allowlist` take 0 to
    255.

    Types are unsigned unless `quantize-signed`, which also gives weights a scale for each channel. `legacy-float-scale`
    works out scales in float32. A `qdq-conversion-mode` says that the model states the types of its results itself;
    `Strict`, also those of its weights.
    """
    if activation_number_of_bits not in (8, 16):
        raise function.plain_error(f"activation-number-of-bits must be 8 or 16, not {activation_number_of_bits}")
    scheme = Scheme(activation_number_of_bits, quantize_signed, float_scale=legacy_float_scale)
    statistics.drop_useless_statistics(function)
    _gather_constants(function)
    if post_training_quantize:
        statistics.prefer_casts_to_statistics(function, LITE)
        _drop_statistics_of_weights(function)
    elif not disable_set_input_nodes_quantization_params:
        if function.symbol == "main" or (input_ranges and exported_names(function)):
            _type_arguments(function, _parse_ranges(function, input_ranges), scheme)
        elif function.symbol in quantize_allowlist:
            _type_arguments(function, [_PIXELS] * len(function.arguments), scheme)
    has_casts = any(function.walk(QUANTIZE))
    if quantize_signed:
        _make_casts_signed(function)

    ops = quantizable_ops(function, LITE)
    types = {stats: statistics.type_for_statistics(stats, scheme) for stats in function.walk(STATS)}
    if post_training_quantize:
        unmeasured = statistics.unmeasured_ops(ops, LITE)
        dictated = types_of_state(list(ops), scheme)
        ops = {op: how for op, how in ops.items() if op not in unmeasured}
        types = share_scales(ops, types | dictated, dictated, scheme, LITE)
    statistics.statistics_to_casts(types, LITE)
    for op in ops:
        carry_axis(op)
        if post_training_quantize:
            type_recurrent_weights(op, scheme)
    _return_rounded_values(function)

    infers = post_training_quantize or has_casts or quantize_signed or bool(quantize_allowlist)
    settings = Settings(
        scheme,
        per_channel=not disable_per_channel,
        types_constants=infers and qdq_conversion_mode != "Strict",
        fixes_results=qdq_conversion_mode in ("", "None"),
    )
    propagate(ops | dict.fromkeys(function.returns, Quantization()), LITE, settings)


def _gather_constants(function: Func) -> None:
    for constant in function.walk("tfl.pseudo_const"):
        value = constant.attributes["value"]
        if (name := constant.spec.owner.constant_op(value, constant.result.type)) and name != constant.name:
            constant.replace_with(Builder.before(constant)(name, like=constant, value=value))
    apply_rules(function, RuleSet())


def _drop_statistics_of_weights(function: Func) -> None:
    """A constant's own values say more, unless it is only the first value of an op's state."""
    for stats in function.walk(STATS):
        is_state = any(index in stateful_operands(user.name) for user, index in stats.result.uses)
        if constant_of(stats.operands[0]) and not is_state:
            stats.replace_with(stats.operands)


def _parse_ranges(function: Func, texts: Sequence[str]) -> list[tuple[float, float] | None]:
    if texts and len(texts) != len(function.arguments):
        count = len(function.arguments)
        raise function.plain_error(
            f"input-ranges has {len(texts)} ranges, but @{function.symbol} has {count} arguments"
        )
    return [None if text == "|" else _parse_range(function, text) for text in texts]


def _parse_range(function: Operation, text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split("|"))
    except ValueError:
        low = high = math.nan
    _, largest = F32.format.positive_range
    if not -largest <= low <= high <= largest:
        raise function.plain_error(f"each of input-ranges must be min|max, such as -1.0|1.0, but one is '{text}'")
    return low, high


def _type_arguments(function: Func, ranges: Sequence[tuple[float, float] | None], scheme: Scheme) -> None:
    build = Builder(function.body, function.body.first)
    for argument, ends in zip(function.arguments, ranges):
        if ends and is_real(argument) and argument.is_used and not LITE.sink_of(argument):
            build.location = argument.location
            LITE.annotate(build, argument, statistics.type_for_activation(*ends, scheme), volatile=False)


def _make_casts_signed(function: Func) -> None:
    """Fake quantization becomes unsigned casts. Where only floats are read from one, its sign does not show."""
    for cast in function.walk(QUANTIZE):
        type = uniform_type_of(cast.result)
        if type and type.storage.is_unsigned and all(user.name == DEQUANTIZE for user in cast.users):
            cast.result.set_type(with_element(cast.result.type, as_signed(type)))
            cast.set_attr("qtype", cast.result.type)


def _return_rounded_values(function: Func) -> None:
    """An op whose result is both cast and returned as it is could not be quantized."""
    for end in function.returns:
        for index, value in enumerate(end.operands):
            others = [user for user in value.users if user is not end] if value.use_count == 2 else []
            casts = [user for user in others if user.name == QUANTIZE and user.block is end.block]
            backs = [user for cast in casts for user in cast.users if user.name == DEQUANTIZE]
            if not (value.op and backs and backs[0].block is end.block and backs[0].result.type is value.type):
                continue
            if take_hazard(value.op, "a result that is also quantized is returned rounded and clipped"):
                end.set_operand(index, backs[0].result)
