"""What the regions of each op must take and return. A fault is a `ShapeError`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.shapes.elementwise import bit_width
from tfx_opt.dialects.hlo.shapes.inference import yielded_types
from tfx_opt.dialects.hlo.shapes.tensors import all_agree, listed, sizes_agree, tensor
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import I1, Operation, TensorType, Type
from tfx_opt.shapes.dims import require

_FLAG = [tensor((), I1)]


def check_regions(op: Operation) -> None:
    require(op.regions, "needs at least one region")
    if (yielded := yielded_types(op)) is None:
        return  # The verifier goes on to report the terminator that is missing.
    types, count = op.operand_types, len(op.operands) // 2
    match short_name(op):
        case "if" | "case":
            for index in range(len(op.regions)):
                _check(op, index, [], None)
        case "while":
            _check(op, 0, types, _FLAG)
            _check(op, 1, types, types)
        case "fusion":
            _check(op, 0, types, None)
        case "map":
            _check(op, 0, _scalars(types), _scalars(yielded[0][:1]))
        case "sort":
            _check(op, 0, [scalar for scalar in _scalars(types) for _ in range(2)], _FLAG)
        case "reduce" | "reduce_window":
            _check_reducer(op, 0, types[:count], types[count:])
        case "scatter":
            _check_reducer(op, 0, types[:count], _scalars(types[count + 1 :]))
        case "select_and_scatter":
            _check(op, 0, _scalars(types[:1]) * 2, _FLAG)
            _check_reducer(op, 1, types[1:2], types[2:])
        case "all_reduce" | "reduce_scatter":
            for type in types:
                _check_reducer(op, 0, [type], _scalars([type]))


def _scalars(types: Sequence[Type]) -> list[Type]:
    return [tensor((), type.element) for type in types]


def _check(op: Operation, index: int, takes: Sequence[Type], returns: Sequence[Type] | None) -> None:
    block, name = op.regions[index].entry, op.spec.regions[min(index, len(op.spec.regions) - 1)].name
    taken, returned = block.argument_types, block.terminator.operand_types
    require(all_agree(taken, takes), f"region '{name}' must take {listed(takes)}, but takes {listed(taken)}")
    if returns is not None:
        require(all_agree(returned, returns), f"region '{name}' must return {listed(returns)}, not {listed(returned)}")


def _check_reducer(op: Operation, index: int, inputs: Sequence[Type], starts: Sequence[Type]) -> None:
    """It takes the values so far and then the new ones, in types that may be wider than those of the inputs."""
    returned = op.regions[index].entry.terminator.operand_types
    require(len(returned) == len(inputs), f"the reducer must return {len(inputs)} values, not {len(returned)}")
    _check(op, index, returned * 2, None)
    for total, input, start, result in zip(returned, inputs, starts, op.result_types):
        require(isinstance(total, TensorType) and total.shape is not None, f"the reducer cannot return '{total}'")
        for type in (input, start):
            require(
                _can_widen(type.element, total.element), f"the reducer works in '{total}', which cannot hold '{type}'"
            )
        is_alike = all_agree([TensorType(start.shape, total.element)], [total])
        require(is_alike, f"the reducer works in '{total}', but the initial value is '{start}'")
        remaining = iter(result.shape or ())
        is_part = all(any(sizes_agree(size, kept) for kept in remaining) for size in total.shape or ())
        require(is_part, f"the reducer works in '{total}', whose dimensions are not among those of '{result}'")


def _can_widen(narrow: Type, wide: Type) -> bool:
    if isinstance(narrow, QuantizedType) and isinstance(wide, QuantizedType):
        return narrow.expressed is wide.expressed and bit_width(narrow) <= bit_width(wide)
    return narrow is wide or (type(narrow) is type(wide) and bit_width(narrow) <= bit_width(wide))
