from __future__ import annotations

from collections.abc import Hashable, Sequence

from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.markers import device_and_markers
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import AttributeLike, Block, Builder, FunctionType, Operation, SymbolRefAttr, Value
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.pipeline import module_pass
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.support.naming import UniqueNames

_MOST_ROUNDS = 10


@module_pass("tfrt-merge-tf-if-ops")
def merge_branches(module: Module) -> None:
    """Merge the `tf.If` ops of a block that have the same condition, operands and device.

    The merged op stands where the first did, so one with effects joins only if no other op with effects is in between.
    After a merge the module goes through `inline` and `cse`, and branches that have met are merged in turn, up to ten
    deep.
    """
    for round in range(_MOST_ROUNDS):
        names, changed = UniqueNames(module.body.symbols), False
        for function in functions_in(module):
            with avoiding_hazards():  # So that a call is only as pure as its callee.
                groups = [group for block in function.regions[0].blocks for group in _groups(block)]
            for number, group in enumerate(groups):
                _merge(group, function, f"{function.symbol}_merged_if_{round}_{number}", names)
                changed = True
        if not changed:
            return
        PassManager(parse_pipeline("inline,func.func(cse)")).run(module)


def _groups(block: Block) -> list[list[Operation]]:
    groups: list[list[Operation]] = []
    latest: dict[Hashable, list[Operation]] = {}
    undisturbed: set[Hashable] = set()
    """The keys of the latest groups since whose start no other op has had effects."""
    for op in block.ops:
        has_effects, key = may_have_side_effects(op), None
        if op.name == "tf.If":
            key = tuple(op.operands), frozenset(device_and_markers(op).items())
            if key not in latest or (has_effects and key not in undisturbed):
                latest[key] = []
                groups.append(latest[key])
                undisturbed.add(key)
            latest[key].append(op)
        if has_effects:
            undisturbed = {key}
    return [group for group in groups if len(group) > 1]


def _merge(group: Sequence[Operation], user: Func, stem: str, names: UniqueNames) -> None:
    first = group[0]
    types = [type for op in group for type in op.result_types]
    attributes: dict[str, AttributeLike] = {**device_and_markers(first)}
    attributes.pop("_output_shapes", None)
    attributes["is_stateless"] = all(op.get_flag("is_stateless") for op in group)
    for side in ("then", "else"):
        function = Func.build(
            names.claim(f"{stem}_{side}", "_"), first.operand_types[1:], types, location=first.location
        )
        build = Builder(function.body, location=first.location)
        results: list[Value] = []
        for op in group:
            callee = SymbolRefAttr(op.get_symbol(f"{side}_branch") or "")
            type = FunctionType((), tuple(op.result_types))
            results += build_partitioned_call(build, callee, type, function.arguments, stateful=True)
        build.op("func.return", results)
        Builder.before(user).insert(function)
        attributes[f"{side}_branch"] = SymbolRefAttr(function.symbol)
    merged = iter(Builder.before(first).op("tf.If", first.operands, types, attributes).results)
    for op in group:
        op.replace_with([next(merged) for _ in op.results])
