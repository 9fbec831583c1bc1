"""The checks on `tf` ops that go beyond their declared signatures."""

from __future__ import annotations

from tfx_opt.ir import Operation
from tfx_opt.ir.spec import OpSpec


def attach_verifiers(spec: OpSpec) -> None:
    """Give a spec that the table just made its `verify` and `verify_symbols`."""
    if "NoRegionArguments" in spec.traits:
        spec.verify = _verify_no_region_arguments


def _verify_no_region_arguments(op: Operation) -> None:
    for index, region in enumerate(op.regions):
        if region.entry.arguments:
            raise op.error(f"region #{index} should have no arguments")
