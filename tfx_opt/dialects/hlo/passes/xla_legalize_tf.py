from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.rules.chlo import lower_chlo
from tfx_opt.dialects.hlo.rules.legalizer import legalize
from tfx_opt.dialects.hlo.transforms.twins import to_mhlo
from tfx_opt.ir import Builder, Operation
from tfx_opt.ir.hazards import is_safe
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.expressions import Decline

_DEVICES = ("XLA_CPU_JIT", "XLA_GPU_JIT", "XLA_TPU_JIT")


@module_pass("xla-legalize-tf")
def legalize_tf(
    module: Module,
    *,
    legalize_chlo: bool = True,
    use_tf2xla_fallback: bool = False,
    device_type: str = "INVALID_DEVICE_TYPE",
    prefer_tf2xla: bool = False,
    stablehlo: bool = False,
    keep_calls: bool = False,
) -> None:
    """Lower `tf` ops to `mhlo`, or with `stablehlo` to StableHLO. An op that no rule can lower stays.

    By default the result is that of TensorFlow's patterns, which compute shapes with the `shape` dialect and leave
    some ops alone. Every rule applies, and builds only HLO, under `--safe`, with `stablehlo`, or where TensorFlow would
    run XLA's kernels: with `use-tf2xla-fallback` or `prefer-tf2xla`, and a `device-type` of XLA_CPU_JIT, XLA_GPU_JIT or
    XLA_TPU_JIT. `legalize-chlo=false` keeps the `chlo` ops that the rules build, and
    `keep-calls` the calls of `tf`.

    `tfxla-verify-legalization` says why an op has stayed.
    """
    has_kernels = (use_tf2xla_fallback or prefer_tf2xla) and device_type in _DEVICES
    imitate = not (has_kernels or stablehlo or is_safe())

    def check(op: Operation) -> None:
        if legalize_chlo:
            _require_ranked_chlo(op)
        if keep_calls and op.name == "func.call":
            raise Decline("calls are to be kept")

    legalize(module, imitate=imitate, check=check)
    if legalize_chlo:
        if imitate:
            _keep_erf(module)
        lower_chlo(module, imitate=imitate)
    if not stablehlo:
        to_mhlo(module)


def _require_ranked_chlo(op: Operation) -> None:
    if op.spec.dialect == "chlo" and any(type.shape is None for type in op.operand_types):
        raise Decline("the rank of an operand is unknown")


def _keep_erf(module: Module) -> None:
    """`mhlo` has an op for it, which StableHLO lacks."""
    for op in module.walk("chlo.erf"):
        if op.result.type.shape is not None:
            op.replace_with(Builder.before(op)("mhlo.erf", *op.operands, like=op))
