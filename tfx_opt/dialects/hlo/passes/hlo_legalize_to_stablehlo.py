from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.transforms.twins import to_stablehlo
from tfx_opt.ir import AttributeLike, Builder, Operation
from tfx_opt.pipeline import module_pass

_AS_CUSTOM_CALLS = ("mhlo.erf", "mhlo.topk")


@module_pass("hlo-legalize-to-stablehlo")
def legalize_to_stablehlo(
    module: Module, *, allow_experimental_features: bool = False, allow_xla_features: bool = False
) -> None:
    """Rename each `mhlo` op, attribute and type to its twin in `stablehlo`.

    `mhlo.erf` and `mhlo.topk` become the custom calls under which XLA knows them. Any other op that StableHLO cannot
    express is an error, or with `allow-xla-features` stays. `allow-experimental-features` is accepted, and no op
    depends on it.
    """
    for op in to_stablehlo(module):
        if allow_xla_features:
            continue
        if op.name not in _AS_CUSTOM_CALLS:
            raise op.plain_error(f"failed to legalize operation '{op.name}': StableHLO cannot express it")
        _call_by_name(op)


def _call_by_name(op: Operation) -> None:
    attributes: dict[str, AttributeLike] = {
        "call_target_name": op.name,
        "mhlo.attributes": op.attributes,
        "mhlo.version": 1,
    }
    op.replace_with(Builder.before(op).op("stablehlo.custom_call", op.operands, op.result_types, attributes))
