from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.quantization.casts import settle_casts
from tfx_opt.dialects.hlo.transforms.quantization.fusing import quantize_neighbours
from tfx_opt.dialects.hlo.transforms.quantization.levels import erase_levels, marked_levels
from tfx_opt.dialects.hlo.transforms.quantization.products import (
    DOT,
    GATHER,
    PRODUCTS,
    channels_of,
    free_axes,
    type_of_sums,
)
from tfx_opt.dialects.hlo.transforms.quantization.target import PROGRAM, is_same_scale
from tfx_opt.dialects.quant import statistics
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.fusion import cancel_casts
from tfx_opt.dialects.quant.marks import ANY_STATS, is_kept_float
from tfx_opt.dialects.quant.parameters import Scheme
from tfx_opt.dialects.quant.propagation import Settings, propagate
from tfx_opt.dialects.quant.record import record_quantized
from tfx_opt.dialects.quant.target import VOLATILE, Quantization, build_after, is_real, uniform_type_of, with_element
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.types import I8
from tfx_opt.pipeline import function_pass


@function_pass("hlo-quantize-products")
def quantize_products(
    function: Func, *, weight_only: bool = False, per_tensor: bool = False, min_elements_for_weights: int = 1024
) -> None:
    """Give int8 weights to each `convolution`, `dot_general` and `gather` of StableHLO that has constant ones.

    A product also takes its input as int8, and sums in 32 bits. The input's type is that of a `uniform_dequantize`
    or a mark of `hlo-mark-fake-quantization` before it, or else comes from its `quantfork.stats`; with none, the
    product stays as it is. Its bias and its activation are applied to floats, so only the next product rounds again.
    Reshapes, max pooling and the like before it work on the integers.

    With `weight-only`, and for a `gather` or a constant on the left, only the weights change, if there are at least
    `min-elements-for-weights`. An op marked `quant.keep_float` is left alone, and the measured ranges are dropped.
    """
    layers = [op for op in PROGRAM.ops_in(function) if op.name in (*PRODUCTS, GATHER) and not is_kept_float(op)]
    statistics.drop_useless_statistics(function)
    input_types = {} if weight_only else {op: type for op in layers if (type := _type_of_input(op))}
    statistics.drop_statistics(function)
    erase_levels(function)

    weighted: dict[Operation, Quantization] = {}
    for op in layers:
        index = _index_of_weights(op)
        if index is not None and is_real(op.result):
            is_large = (op.operands[index].type.size or 0) >= min_elements_for_weights
            is_static = index == 1 and not weight_only
            if op in input_types if is_static else is_large:
                weighted[op] = Quantization(weights={index: _axis_of_scales(op, index)})
    if not weighted:
        return
    static = {op: input_types[op] for op, how in weighted.items() if op in input_types and 1 in how.weights}
    _round_inputs(static)
    movers = {mover: Quantization(same_scale=True) for op in static for mover in _movers_before(op)}
    in_order = {op: movers[op] for op in PROGRAM.ops_in(function) if op in movers}
    propagate(weighted | in_order, PROGRAM, Settings(per_channel=not per_tensor))
    for op, how in weighted.items():
        _take_integers(op, *how.weights, sums_integers=op in static)
    quantize_neighbours(static, PROGRAM)
    cancel_casts(function, PROGRAM)
    settle_casts(function, PROGRAM)


def _index_of_weights(op: Operation) -> int | None:
    constants = [index for index, operand in enumerate(op.operands) if real_constant(operand) is not None]
    return constants[0] if len(constants) == 1 and (op.name == GATHER or all(map(is_real, op.operands))) else None


def _axis_of_scales(op: Operation, index: int) -> int | None:
    if index == 0:
        return next(iter(free_axes(op, 0)), None) if op.name == DOT else None
    channels = channels_of(op)
    return channels.of_weights if channels else None


def _type_of_input(op: Operation) -> UniformType | None:
    """The levels with which the model was trained count before the range that was measured."""
    value, measured = op.operands[0], None
    while (earlier := value.op) and (earlier.name in ANY_STATS or _passes_on_first_operand(earlier)):
        if measured is None and earlier.name in ANY_STATS and "axisStats" not in earlier.attributes:
            measured = statistics.type_for_statistics(earlier, Scheme())
        value = earlier.operands[0]
    source = PROGRAM.source_of(value)
    stated = (earlier and marked_levels(earlier)) or (source and uniform_type_of(source))
    return stated if stated and stated.axis is None and stated.storage is I8 else measured


def _passes_on_first_operand(op: Operation) -> bool:
    """Whether its result holds nothing else but zeros, which every type has."""
    if not is_same_scale(op) or not is_real(op.operands[0]):
        return False
    others = [real_constant(each) for each in op.operands[1:] if is_real(each)]
    # A pooling starts from an infinity, which no window gives as its result.
    return all(each is not None and (np.isinf(each).all() if op.regions else not each.any()) for each in others)


def _activations_of(op: Operation) -> list[Value]:
    return [each for each in op.operands if is_real(each) and real_constant(each) is None]


def _round_inputs(types: dict[Operation, UniformType]) -> None:
    """Other users of an input go on seeing it unrounded."""
    rounded: dict[tuple[Value, UniformType], Value] = {}
    for op, type in types.items():
        input = op.operands[0]
        if (source := PROGRAM.source_of(input)) and source.type.element is type:
            continue
        if (input, type) not in rounded:
            rounded[input, type] = PROGRAM.round_trip(build_after(input), input, type)
        op.set_operand(0, rounded[input, type])


def _movers_before(product: Operation) -> Iterator[Operation]:
    """The same-scale ops whose results reach the product alone. Rounding before them is the same as rounding after."""
    source = PROGRAM.source_of(product.operands[0])
    cast = source and source.defined_by(PROGRAM.quantize)
    pending = list(cast.operands) if cast and VOLATILE in cast.attributes else []
    while pending:
        value = pending.pop()
        how = PROGRAM.quantization_of(value.op) if value.op and value.use_count == 1 else None
        if value.op and how and how.same_scale and (sources := _activations_of(value.op)):
            yield value.op
            pending += sources


def _take_integers(op: Operation, index: int, *, sums_integers: bool) -> None:
    """Make the op read what the casts before it were given."""
    weights = PROGRAM.source_of(op.operands[index])
    if weights is None or weights.op is None or not (type := uniform_type_of(weights)):
        return
    record_quantized(op)
    if op.name == GATHER:
        op.set_operand(0, weights)
        _write(op, type)
    elif index == 0:
        weights.op.remove_attr(VOLATILE)  # A product takes quantized weights only on the right, so the casts stay.
    else:
        op.set_operand(1, weights)
        input = PROGRAM.source_of(op.operands[0]) if sums_integers else None
        if input and (input_type := uniform_type_of(input)) and (sums := type_of_sums(op, input_type, type)):
            op.set_operand(0, input)
            _write(op, sums)


def _write(op: Operation, type: UniformType) -> None:
    op.result.set_type(with_element(op.result.type, type))
    real = PROGRAM.build_dequantize(Builder.after(op), op.result)
    op.result.replace_uses(real, lambda user: user is not real.op)
