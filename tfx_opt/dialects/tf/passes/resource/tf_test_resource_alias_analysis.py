from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, Resource, ResourceAliases, handles
from tfx_opt.ir import Operation, Value
from tfx_opt.pipeline import function_pass


@function_pass("tf-test-resource-alias-analysis")
def show_aliases(function: Func) -> None:
    """Show, as remarks, which resource handles may refer to the same resource.

    Each handle gets an ID, counted in post-order through its function, and lists the IDs of its possible aliases.
    """
    aliases = analysis_of(function.parent or function, ResourceAliases)
    labelled = [(op, *pair) for op in function.walk(post_order=True) for pair in _handles_of(op)]
    holders: dict[Resource, list[int]] = {UNKNOWN: []}
    for index, (_, _, handle) in enumerate(labelled):
        for resource in aliases.resources_of(handle):
            holders.setdefault(resource, []).append(index)
    for index, (op, label, handle) in enumerate(labelled):
        listed = "Unknown"
        if not aliases.is_unknown(handle):
            others = {other for resource in (*aliases.resources_of(handle), UNKNOWN) for other in holders[resource]}
            listed = ", ".join(map(str, sorted(others)))
        op.remark(f"{label}, ID {index} : {listed}")


def _handles_of(op: Operation) -> list[tuple[str, Value]]:
    arguments = [
        (f"Region #{index}, Arg #{argument.index}", argument)
        for index, region in enumerate(op.regions)
        for argument in handles(region.entry.arguments if region.blocks else ())
    ]
    return arguments + [(f"Result #{result.index}", result) for result in handles(op.results)]
