"""How a container crosses the edge of a function or a region: its store in its own place, its companions last."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.ir import Attribute, Block, Operation, Type, Value

_INPUT_SHAPES = "tf._input_shapes"
_ABOUT_THE_HANDLE = ("tf._output_shapes", "tf._handle_dtypes", "tf._handle_shapes")
_ONE_PER_VALUE = ("T", "Tin", "Tout", "output_shapes", "_output_shapes", "arg_attrs", "res_attrs")


@dataclass(eq=False)
class Container:
    """The plain values that stand for a container."""

    store: Value
    """A buffer, or a variable that holds one."""
    companions: dict[str, Value] = field(default_factory=dict)
    """What travels with the store, such as its size."""
    is_full: bool = False
    """Its size is known to be that of its buffer."""
    accumulates: bool = False
    """A write adds to the element."""

    @property
    def types(self) -> Hashable:
        return self.store.type, *[(name, value.type) for name, value in self.companions.items()]

    @property
    def layout(self) -> Hashable:
        """All that the code for a container depends on."""
        return self.types, self.is_full, self.accumulates


Row = Mapping[int, Container]
"""The containers among some operands, arguments or results, by their position."""


def flatten(values: Sequence[Value], row: Row, *, with_companions: bool = True) -> list[Value]:
    stores = [row[index].store if index in row else value for index, value in enumerate(values)]
    companions = [value for container in row.values() for value in container.companions.values()]
    return stores + companions if with_companions else stores


def receive_as_arguments(block: Block, row: Row) -> Row:
    """Change the block's arguments to take containers like these. The old arguments keep their uses."""
    arguments = list(block.arguments)
    for index, container in row.items():
        arguments[index] = block.add_argument(container.store.type, arguments[index].location)
    arguments += [block.add_argument(type) for type in _companion_types(row)]
    count = len(arguments) - len(_companion_types(row))
    block.set_arguments(arguments)
    return _unflatten(arguments, count, row)


def receive_as_results(op: Operation, row: Row) -> Row:
    """The same for the op's results."""
    count = len(op.results)
    kept: list[Value | Type] = [
        row[result.index].store.type if result.index in row else result for result in op.results
    ]
    op.set_results([*kept, *_companion_types(row)])
    return _unflatten(op.results, count, row)


def _companion_types(row: Row) -> list[Type]:
    return [value.type for container in row.values() for value in container.companions.values()]


def _unflatten(values: Sequence[Value], count: int, row: Row) -> Row:
    rest = iter(values[count:])
    return {
        index: Container(values[index], {name: next(rest) for name in like.companions}, like.is_full, like.accumulates)
        for index, like in row.items()
    }


def update_signature(function: Func, retyped: Iterable[int]) -> None:
    """Take the function's type from its body, and correct what its attributes say of its arguments."""
    function.update_type()
    dicts, shapes = function.argument_attrs(), function.get_list(_INPUT_SHAPES, Attribute) or []
    for index in retyped:
        dicts[index] = {name: value for name, value in dicts[index].items() if name not in _ABOUT_THE_HANDLE}
        if index < len(shapes):
            shapes[index] = ShapeAttr(function.arguments[index].type.shape)
    function.set_argument_attrs(dicts)
    if shapes:
        added = [ShapeAttr(argument.type.shape) for argument in function.arguments[len(shapes) :]]
        function.set_attr(_INPUT_SHAPES, [*shapes, *added])


def forget_signature(op: Operation) -> None:
    """Drop the attributes that list the op's operands or results. Export derives them again."""
    op.remove_attr(*_ONE_PER_VALUE)
