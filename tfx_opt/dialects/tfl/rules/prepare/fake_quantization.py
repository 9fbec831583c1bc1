"""Fake quantization becomes a `tfl.quantize` and a `tfl.dequantize`, whose type records the range found in training."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.rules.building import splat_value
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.hazards import take_hazard

PER_TENSOR = "tf.FakeQuantWithMinMaxVars"
FAKES = ("tf.FakeQuantWithMinMaxArgs", PER_TENSOR, "tf.FakeQuantWithMinMaxVarsPerChannel")


def convert_fake_quantization(function: Operation, *, use_num_bits: bool) -> None:
    for wrapper in function.walk("tfl.custom_tf"):
        _unwrap(wrapper)
    if not any(op.name in FAKES for op in function.walk()):
        return
    from tfx_opt.dialects.tfl.rules.prepare.quantized_pairs import add_pair  # It loads numpy.

    for op in function.walk():
        if op.name in ("tf.Mean", "tf.ConcatV2"):
            _extend_ranges_over(op)
    for op in function.walk():
        if op.name in FAKES and not _is_quantized_next(op.result):
            add_pair(op, use_num_bits=use_num_bits)


def _unwrap(wrapper: Operation) -> None:
    """The wrapper has kept a fake quantization of weights from being folded until now."""
    inner = wrapper.body.first
    if inner is not None and inner.name in FAKES and inner.operands == list(wrapper.body.arguments):
        build = Builder.before(wrapper)
        wrapper.replace_with(build.op(inner.name, wrapper.operands, wrapper.result_types, inner.attributes))


def _is_quantized_next(value: Value) -> bool:
    return value.is_used and all(user.name == "tfl.quantize" for user in value.users)


def _extend_ranges_over(op: Operation) -> None:
    """A mean or a concatenation stays within its operands' ranges, so it can be quantized without one of its own."""
    sources = [_fake_before(value) for value in op.operands[:-1]]
    fakes = [fake for fake in sources if fake is not None]
    if not fakes or len(fakes) != len(sources):
        return
    if _is_quantized_next(op.result) or all(user.name in FAKES for user in op.users):
        return
    if len({(fake.get_int("num_bits"), fake.get_flag("narrow_range")) for fake in fakes}) != 1:
        return
    if take_hazard(op, "this result is rounded to the range of its operands, which training did not do"):
        low = min((fake.operands[1] for fake in fakes), key=_number)
        high = max((fake.operands[2] for fake in fakes), key=_number)
        rounded = Builder.after(op).op(PER_TENSOR, [op.result, low, high], op.result_types, fakes[0].attributes)
        op.result.replace_uses(rounded.result, where=lambda user: user is not rounded)


def _fake_before(value: Value) -> Operation | None:
    """The fake quantization with a constant range that gives `value`, perhaps through a real one."""
    if (real := value.defined_by("tfl.dequantize")) and (stored := real.operands[0].defined_by("tfl.quantize")):
        value = stored.operands[0]
    fake = value.defined_by(PER_TENSOR)
    is_constant = fake and all(splat_value(constant_of(end)) is not None for end in fake.operands[1:])
    return fake if is_constant else None


def _number(end: Value) -> float:
    return (splat_value(constant_of(end)) or 0).real
