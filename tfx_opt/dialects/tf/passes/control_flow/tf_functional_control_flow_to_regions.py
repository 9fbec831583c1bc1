from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.calls import branches_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import device_and_markers
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import (
    I1,
    AttributeLike,
    Block,
    Builder,
    Operation,
    Region,
    SymbolRefAttr,
    SymbolTables,
    TensorType,
    Value,
)
from tfx_opt.pipeline import module_pass

_SCALAR_BOOL = TensorType((), I1)
_GENERATOR_FUNCTIONS = ("init_func", "next_func", "finalize_func")


@module_pass("tf-functional-control-flow-to-regions")
def convert_to_regions(module: Module, *, allow_passthrough_args: bool = False) -> None:
    """Turn `tf.If`, `tf.Case` and `tf.While` into ops whose regions call the same functions.

    `inline` can then bring the code into the regions. With `allow-passthrough-args`, a loop's
    condition also yields its arguments, and `tf.GeneratorDataset` is converted too.
    """
    symbols = SymbolTables()
    for op in module.walk():
        if op.name in ("tf.If", "tf.Case"):
            _convert_branches(op, branches_of(op, symbols))
        elif op.name == "tf.While":
            _convert_while(op, branches_of(op, symbols), allow_passthrough_args)
        elif op.name == "tf.GeneratorDataset" and allow_passthrough_args:
            _convert_generator(op, symbols)


def _convert_branches(op: Operation, branches: list[Func]) -> None:
    selector, *inputs = op.operands
    attributes: dict[str, AttributeLike] = {}
    if op.name == "tf.If":
        selector = _to_bool(selector, op)
        attributes = {"_then_func_name": branches[0].symbol, "_else_func_name": branches[1].symbol}
    attributes["is_stateless"] = op.get_flag("is_stateless")
    _replace(op, [selector], attributes, [_calling(op, branch, inputs) for branch in branches])


def _convert_while(op: Operation, functions: list[Func], passes_arguments: bool) -> None:
    cond, body = [_calling(op, function) for function in functions]
    end = cond.entry.terminator
    end.set_operands([_to_bool(end.operands[0], end), *(cond.entry.arguments if passes_arguments else ())])
    attributes: dict[str, AttributeLike] = {"parallel_iterations": op.get_int("parallel_iterations") or 1}
    attributes |= {name: op.attributes[name] for name in ("is_stateless", "shape_invariant") if name in op.attributes}
    _replace(op, op.operands, attributes, [cond, body])


def _convert_generator(op: Operation, symbols: SymbolTables) -> None:
    regions = []
    for name in _GENERATOR_FUNCTIONS:
        function = symbols.resolve(op, op.attributes[name])
        if not isinstance(function, Func):
            raise op.error("failed to convert to region form").hint(f"{op.attributes[name]} is not a function")
        regions.append(_calling(op, function))
    own = {name: value for name, value in op.attributes.items() if name in op.spec.attributes}
    attributes = {name: value for name, value in own.items() if name not in _GENERATOR_FUNCTIONS}
    _replace(op, op.operands, {"metadata": "", **attributes}, regions)


def _calling(op: Operation, function: Func, inputs: Sequence[Value] | None = None) -> Region:
    """A region that yields a call of `function` on `inputs`, or else on the region's own arguments."""
    types = function.type.inputs
    block = Block(types if inputs is None else (), op.location)
    build = Builder(block, location=op.location)
    arguments = [
        cast_to(build, value, type) for value, type in zip(block.arguments if inputs is None else inputs, types)
    ]
    call = build.op("func.call", arguments, function.type.results, {"callee": SymbolRefAttr(function.symbol)})
    build.op("tf.Yield", call.results)
    return Region(block)


def _to_bool(condition: Value, user: Operation) -> Value:
    if condition.type is _SCALAR_BOOL:
        return condition
    return Builder.before(user).op("tf.ToBool", [condition], [_SCALAR_BOOL], device_and_markers(user)).result


def _replace(
    op: Operation, operands: Sequence[Value], attributes: dict[str, AttributeLike], regions: list[Region]
) -> None:
    attributes = {**attributes, **device_and_markers(op)}
    new = Builder.before(op).op(f"{op.name}Region", operands, op.result_types, attributes, regions=regions)
    op.replace_with(new.results)
