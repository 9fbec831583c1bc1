from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.markers import device_and_markers
from tfx_opt.ir import (
    I32,
    AttributeLike,
    Builder,
    DenseArrayAttr,
    Operation,
    Region,
    SymbolRefAttr,
    SymbolTables,
    Value,
)
from tfx_opt.ir.locations import own_node_names
from tfx_opt.ir.spec import CONSTANT, OPERAND_SEGMENTS
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.outline import outline_region
from tfx_opt.rewrite.regions import substitute
from tfx_opt.support.naming import UniqueNames


@module_pass("tf-region-control-flow-to-functional")
def convert_to_functions(module: Module) -> None:
    """Turn `tf.IfRegion`, `tf.CaseRegion`, `tf.WhileRegion` and `tf.GeneratorDatasetRegion` into functional ops.

    Each region becomes a function, unless it already only calls one. What it captures becomes an
    argument, except constants, which are copied into it.
    """
    outliner = _Outliner()
    for function in reversed(functions_in(module)):
        for op in function.walk(post_order=True):
            if convert := _CONVERTERS.get(op.name):
                convert(op, outliner)


class _Outliner:
    """Makes functions of regions, named after the op that held them."""

    def __init__(self) -> None:
        self._symbols = SymbolTables()
        self._names = UniqueNames()
        self._stems: dict[Operation, str] = {}

    def outline(self, op: Operation, region: Region, role: str, captures: Sequence[Value]) -> Func:
        """The region as a function at the top of the module. It gets back the name that it once had, if any."""
        if former := op.get_str(f"_{role}_func_name"):
            name = self._names.claim(former)
        else:
            if op not in self._stems:
                self._stems[op] = self._names.claim(";".join(own_node_names(op.location)) or op.name)
            name = f"{self._stems[op]}_{role}"
        module = op.enclosing(Module)
        assert module is not None
        function = outline_region(region, name, captures, op.location)
        self._symbols.of(module).insert(function, before=module.body.first)
        return function


class _Call(NamedTuple):
    callee: SymbolRefAttr
    arguments: list[Value]


def _convert_if(op: Operation, outliner: _Outliner) -> None:
    first, second = [_only_call(region) for region in op.regions]
    if first and second and first.arguments == second.arguments:
        inputs, branches = first.arguments, [first.callee, second.callee]
    else:
        inputs = _sink_constants(op.regions)
        roles = zip(op.regions, ("then", "else"))
        branches = [_reference(outliner.outline(op, region, role, inputs)) for region, role in roles]
    to_bool = op.operands[0].defined_by("tf.ToBool")
    condition = (to_bool or op).operands[0]
    _replace(op, [condition, *inputs], {"then_branch": branches[0], "else_branch": branches[1]})
    if to_bool is not None and not to_bool.is_used:
        to_bool.erase()


def _convert_case(op: Operation, outliner: _Outliner) -> None:
    inputs = _sink_constants(op.regions)
    functions = [outliner.outline(op, region, f"branch{index}", inputs) for index, region in enumerate(op.regions)]
    _replace(op, [op.operands[0], *inputs], {"branches": [_reference(function) for function in functions]})


def _convert_while(op: Operation, outliner: _Outliner) -> None:
    cond_region, body_region = op.regions
    end = cond_region.entry.terminator
    end.set_operands(end.operands[:1])  # The rest can only be the condition's own arguments.
    cond, body = _forwarded_callee(cond_region, allow_to_bool=True), _forwarded_callee(body_region)
    captures: list[Value] = []
    if cond is None or body is None:
        # What the regions capture becomes loop-carried values that never change.
        captures = _sink_constants(op.regions)
        body_region.entry.terminator.add_operands(captures)
        cond = _reference(outliner.outline(op, cond_region, "cond", captures))
        body = _reference(outliner.outline(op, body_region, "body", captures))
    op.set_results([*op.results, *[value.type for value in captures]])
    attributes: dict[str, AttributeLike] = {"cond": cond, "body": body}
    attributes["parallel_iterations"] = op.get_int("parallel_iterations") or 1
    _replace(op, [*op.operands, *captures], attributes)


def _convert_generator(op: Operation, outliner: _Outliner) -> None:
    attributes: dict[str, AttributeLike] = {"metadata": ""}
    attributes |= {name: value for name, value in op.attributes.items() if name in op.spec.attributes}
    groups = []
    for region, role, operands in zip(op.regions, ("init", "next", "finalize"), op.operand_groups()):
        callee = _forwarded_callee(region)
        captures = [] if callee else _sink_constants([region])
        attributes[f"{role}_func"] = callee or _reference(outliner.outline(op, region, role, captures))
        groups.append([*operands, *captures])
    attributes[OPERAND_SEGMENTS] = DenseArrayAttr(I32, tuple(map(len, groups)))
    inputs = [value for group in groups for value in group]
    op.replace_with(Builder.before(op).op("tf.GeneratorDataset", inputs, op.result_types, attributes).results)


_CONVERTERS = {
    "tf.IfRegion": _convert_if,
    "tf.CaseRegion": _convert_case,
    "tf.WhileRegion": _convert_while,
    "tf.GeneratorDatasetRegion": _convert_generator,
}


def _replace(op: Operation, operands: Sequence[Value], attributes: dict[str, AttributeLike]) -> None:
    attributes |= {name: op.attributes[name] for name in ("is_stateless", "shape_invariant") if name in op.attributes}
    # Constants that became arguments must still be constants to XLA.
    attributes |= {**device_and_markers(op), "_xla_propagate_compile_time_consts": True}
    new = Builder.before(op).op(op.name.removesuffix("Region"), operands, op.result_types, attributes)
    op.replace_with(new.results)


def _reference(function: Func) -> SymbolRefAttr:
    return SymbolRefAttr(function.symbol)


def _sink_constants(regions: Sequence[Region]) -> list[Value]:
    """Copy the constants that the regions capture into them, and return what else they capture."""
    captures: dict[Value, None] = {}
    for region in regions:
        copies: dict[Value, Value] = {}
        for value in region.captures():
            if value.op is not None and CONSTANT in value.op.spec.traits:
                region.entry.insert(value.op.clone(copies), region.entry.first)
            else:
                captures[value] = None
        substitute(region.walk(), copies)
    return list(captures)


def _only_call(region: Region, allow_to_bool: bool = False) -> _Call | None:
    """The call whose results the region yields, if it does nothing else but cast the arguments' shapes."""
    *ops, consumer = region.entry.ops
    if allow_to_bool and ops and ops[-1].name == "tf.ToBool" and consumer.operands == [ops[-1].result]:
        consumer = ops.pop()
    if not ops or ops[-1].name != "func.call" or consumer.operands != list(ops[-1].results):
        return None
    *casts, call = ops
    if any(cast.name != "tf.Cast" or cast.get_flag("Truncate") for cast in casts):
        return None
    return _Call(SymbolRefAttr(call.get_symbol("callee") or ""), [_before_casts(value) for value in call.operands])


def _forwarded_callee(region: Region, allow_to_bool: bool = False) -> SymbolRefAttr | None:
    """The function that the region only passes its own arguments to."""
    call = _only_call(region, allow_to_bool)
    return call.callee if call and call.arguments == list(region.entry.arguments) else None


def _before_casts(value: Value) -> Value:
    while (cast := value.defined_by("tf.Cast")) and cast.operands[0].type.element is value.type.element:
        value = cast.operands[0]
    return value
