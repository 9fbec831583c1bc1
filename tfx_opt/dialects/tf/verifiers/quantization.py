"""Fake and uniform quantization."""

from __future__ import annotations

from tfx_opt.dialects.tf.verifiers.common import differ, require_rank, require_rank_at_least, size_of
from tfx_opt.dialects.tf.verifiers.registry import checks_types
from tfx_opt.ir import Operation


def _verify_bits(op: Operation) -> None:
    if not 2 <= (op.get_int("num_bits") or 0) <= 16:
        raise op.error("requires num_bits to be between 2 and 16, inclusive")


@checks_types("FakeQuantWithMinMaxArgs")
def _range_in_attributes(op: Operation) -> None:
    low, high = op.get_float("min"), op.get_float("max")
    if low is not None and high is not None and low >= high:
        raise op.error(f"range is invalid: [{low:f},{high:f}]")
    _verify_bits(op)


@checks_types("FakeQuantWithMinMaxVars")
def _range_in_operands(op: Operation) -> None:
    for name in ("min", "max"):
        require_rank(op, op.operand(name), 0, f"requires {name} to be a 0d float tensor")
    _verify_bits(op)


@checks_types("FakeQuantWithMinMaxVarsPerChannel")
def _range_for_each_channel(op: Operation) -> None:
    inputs, *bounds = op.operands
    for name, bound in zip(("min", "max"), bounds):
        require_rank(op, bound, 1, f"requires {name} to be a 1d float tensor")
    require_rank_at_least(op, inputs, 1, "requires inputs to be at least 1d float tensor")
    _verify_bits(op)
    if any(differ(size_of(inputs, -1), size_of(bound, 0)) for bound in bounds):
        raise op.error("requires min and max to have same size as last dimension of inputs")


@checks_types("""
    UniformDequantize UniformQuantize UniformQuantizedAdd UniformQuantizedClipByValue UniformQuantizedConvolution
    UniformQuantizedConvolutionHybrid UniformQuantizedDot UniformQuantizedDotHybrid UniformRequantize
""")
def _uniform(op: Operation) -> None:
    """Each operand `<prefix>scales` goes with `<prefix>zero_points` and the attribute `<prefix>quantization_axis`."""
    for port in op.spec.operands:
        if not port.name.endswith("scales"):
            continue
        prefix = port.name.removesuffix("scales")
        rank, negation = (0, "") if op.get_int(f"{prefix}quantization_axis") == -1 else (1, "not ")
        parameters = {name: op.operand(prefix + name) for name in ("scales", "zero_points")}
        for name, value in parameters.items():
            require_rank(op, value, rank, f"quantization_axis is {negation}-1, {name} must have {rank} rank.")
        if differ(*[size_of(value, 0) for value in parameters.values()]):
            raise op.error("scales and zero points must have same number of elements.")
