from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tfl.transforms.outlining import Outliner, only_call
from tfx_opt.ir import Builder, Operation, Region, Value
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.regions import captures_of, substitute


@module_pass("tfl-while-loop-outline")
def outline_loops(module: Module) -> None:
    """Move the condition and the body of each `tfl.while` into functions, which become subgraphs of the file.

    Constants from outside are copied in. Any other value from outside becomes a variable that never changes.
    """
    outliner = Outliner()
    for loop in module.walk("tfl.while", post_order=True):
        if not all(map(_is_outlined, loop.regions)):
            for region in loop.regions:
                _sink_constants(region)
            _carry_captures(loop)
            _cast_exchanged_variables(loop)
            outliner.outline(loop, ("cond", "body"))


def _is_outlined(region: Region) -> bool:
    call = only_call(region)
    return call is not None and list(call.operands) == list(region.entry.arguments)


def _sink_constants(region: Region) -> None:
    copies: dict[Value, Value] = {}
    constants = [value.op for value in region.captures() if value.op and _is_constant(value.op)]
    for constant in constants:
        region.entry.insert(constant.clone(copies), region.entry.first)
    substitute(region.walk(), copies)
    for constant in constants:
        if not constant.is_used:
            constant.erase()


def _is_constant(op: Operation) -> bool:
    return CONSTANT in op.spec.traits or op.name.startswith("tfl.pseudo_")


def _carry_captures(loop: Operation) -> None:
    captures = captures_of(loop.regions)
    loop.add_operands(captures)
    loop.set_results([*loop.results, *[value.type for value in captures]])
    loop.regions[1].entry.terminator.add_operands(captures)
    for region in loop.regions:
        arguments = {value: region.entry.add_argument(value.type, loop.location) for value in captures}
        substitute(region.walk(), arguments)


def _cast_exchanged_variables(loop: Operation) -> None:
    """An argument that is yielded for a variable of another type needs a tensor of that type."""
    body = loop.regions[1].entry
    end = body.terminator
    for argument, following in zip(body.arguments, list(end.operands)):
        if following.op is None and following.type is not argument.type and _has_cast(following):
            end.set_operand(argument.index, Builder.before(end)("tfl.cast", following, type=argument.type))


def _has_cast(value: Value) -> bool:
    return str(value.type.element) in ("f32", "i1", "i32", "i64")
