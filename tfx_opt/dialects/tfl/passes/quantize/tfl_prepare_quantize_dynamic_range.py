from __future__ import annotations

import numpy as np

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.marks import STATS, is_kept_float
from tfx_opt.dialects.quant.parameters import type_for_constant
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.dialects.tfl.transforms.hybrid_ops import custom_op_settings, hybrid_of, needs_scale_for_each_channel
from tfx_opt.ir import F32, Block, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.hazards import is_safe, take_hazard
from tfx_opt.ir.spec import CONSTANT, TERMINATOR
from tfx_opt.numerics.arrays import Array, compact
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.pipeline import function_pass
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_HALF = np.finfo(np.float16)


@function_pass("tfl-prepare-quantize-dynamic-range")
def prepare_dynamic_range(
    function: Func,
    *,
    enable_dynamic_range_per_channel_quantization: bool = True,
    enable_dynamic_range_per_channel_quantization_for_dense_layers: bool = True,
    min_elements_for_weights: int = 1024,
    enable_float16_quantization: bool = False,
    min_elements_for_float16: int = 0,
    enable_custom_op_quantization: str = "",
) -> None:
    """Put `tfl.quantize` and `tfl.dequantize` after each large constant that an op takes as weights.

    The type is symmetric int8, with a scale for each channel where the op allows it. An op with several weights has
    all of them quantized, or none. `enable-custom-op-quantization=Code=1-3` names the operands 1 and 3 of a custom op.
    With `enable-float16-quantization`, every float32 constant is stored as float16 behind a `tfl.dequantize` instead.
    An op with the attribute `quant.keep_float` is left alone, and measured ranges are dropped.
    """
    custom = _custom_positions(enable_custom_op_quantization)
    for stats in function.walk(STATS):
        stats.replace_with(stats.operands[0])
    apply_rules(function, RuleSet())  # This folds, and brings every constant to the top.
    narrowed = _Narrowed()
    for op in function.walk():
        if is_kept_float(op) or TERMINATOR in op.spec.traits:
            continue
        if enable_float16_quantization:
            _halve_operands(op, min_elements_for_float16, narrowed)
        elif op.name == "tfl.custom":
            for position in custom.get(op.get_str("custom_code") or "", ()):
                _quantize_operands(op, [position], None, min_elements_for_weights, narrowed)
        elif hybrid := hybrid_of(op.name):
            is_by_channel = enable_dynamic_range_per_channel_quantization and (
                op.name != "tfl.fully_connected" or enable_dynamic_range_per_channel_quantization_for_dense_layers
            )
            axis = hybrid.axis if is_by_channel else None
            is_quantized = _quantize_operands(op, hybrid.positions_in(op), axis, min_elements_for_weights, narrowed)
            if is_quantized and hybrid.is_asymmetric:
                op.set_attr("asymmetric_quantize_inputs", True)
    narrowed.erase_originals()


def _custom_positions(text: str) -> dict[str, list[int]]:
    settings = {code: setting.split("-") for code, setting in custom_op_settings(text).items()}
    if not all(each.isdecimal() for positions in settings.values() for each in positions):
        raise PipelineError(f"enable-custom-op-quantization takes operands by number, as in Code=1-3, not '{text}'")
    return {code: list(map(int, positions)) for code, positions in settings.items()}


class _Narrowed:
    """What stands in for constants. Each block has its own, so that a loop or a branch captures no computed tensor."""

    def __init__(self) -> None:
        self._made: dict[tuple[Value, Block, UniformType | None], Value] = {}
        self._anchors: dict[Block, Operation] = {}

    def use(self, user: Operation, position: int, type: UniformType | None) -> None:
        """Without a `type`, it is float16."""
        constant, block = user.operands[position], user.block
        assert block is not None and constant.op is not None
        key = constant, block, type
        if key not in self._made:
            if block not in self._anchors:
                self._anchors[block] = next(op for op in block if CONSTANT not in op.spec.traits)
            build = Builder(block, self._anchors[block], constant.op.location)
            stored = _quantized(build, constant, type) if type else _halved(build, constant)
            self._made[key] = build("tfl.dequantize", stored, type=constant.type)
        user.set_operand(position, self._made[key])

    def erase_originals(self) -> None:
        for constant in dict.fromkeys(constant for constant, _, _ in self._made):
            if constant.op and not constant.is_used:
                constant.op.erase()


def _floats_of(value: Value, least: int) -> Array | None:
    """The elements of a float32 constant that has at least so many."""
    constant = constant_tensor(value)
    if not isinstance(constant, DenseElementsAttr) or constant.type.element is not F32:
        return None
    return to_array(constant) if value.type.element is F32 and constant.size >= least else None


def _quantize_operands(op: Operation, positions: list[int], axis: int | None, least: int, narrowed: _Narrowed) -> bool:
    """All of them, or none."""
    types = {}
    for position in positions:
        values = _floats_of(op.operands[position], least) if position < len(op.operands) else None
        if values is None or (axis is not None and axis >= values.ndim):
            return False
        if not (type := type_for_constant(values, axis=axis)):
            return False
        types[position] = _as_kernel_needs(op, type, values.shape)
    for position, type in types.items():
        narrowed.use(op, position, type)
    return bool(types)


def _as_kernel_needs(op: Operation, type: UniformType, shape: tuple[int, ...]) -> UniformType:
    """With `--safe`, one scale is repeated for a kernel that reads one for each channel."""
    hybrid = hybrid_of(op.name)
    axis = hybrid.axis if hybrid and is_safe() and needs_scale_for_each_channel(op) else None
    if type.axis is not None or axis is None or axis >= len(shape):
        return type
    count = shape[axis]
    return UniformType(type.storage, type.expressed, type.scales * count, type.zero_points * count, axis, type.limits)


def _quantized(build: Builder, constant: Value, element: UniformType) -> Value:
    type = TensorType(constant.type.shape, element)
    return build("tfl.quantize", constant, type=type, qtype=type)


def _halve_operands(op: Operation, least: int, narrowed: _Narrowed) -> None:
    if op.name == "tfl.quantize":  # Its constant is to become smaller still.
        return
    state = stateful_operands(op.name) if op.spec.dialect == "tfl" else ()
    for position, operand in enumerate(op.operands):
        if (values := _floats_of(operand, least)) is None:
            continue
        loss = "the op's state is put behind a dequantize" if position in state else _loss_in_half(compact(values))
        if not loss or take_hazard(op, loss):
            narrowed.use(op, position, None)


def _loss_in_half(values: Array) -> str | None:
    """What float16 would do to these numbers, other than round them."""
    reach = max(-values.min(initial=0), values.max(initial=0))
    if not np.isfinite(reach):
        reach = np.abs(values[np.isfinite(values)]).max(initial=0)
    if reach > _HALF.max:
        return f"a constant of {reach:g} is cut to {_HALF.max:.0f}"
    if 0 < reach < _HALF.smallest_normal:
        return f"a constant of {reach:g} loses digits or becomes 0"
    return None


def _halved(build: Builder, constant: Value) -> Value:
    attribute = constant_tensor(constant)
    assert attribute is not None and constant.op is not None
    values = to_array(attribute)
    stored = compact(values)
    with np.errstate(over="ignore"):
        halves = stored.astype(np.float16)
    if (is_infinite := np.isinf(halves)).any():
        halves = np.where(is_infinite & np.isfinite(stored), np.copysign(_HALF.max, halves), halves)
    half = to_constant(np.broadcast_to(halves, values.shape))
    name = constant.op.name
    return Builder(build.block, build.block.first, build.location)(name, type=half.type, value=half)
