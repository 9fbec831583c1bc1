"""Sizes, which are numbers where types say them and are computed at run time elsewhere. Both take `+ - * // %`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeGuard

from tfx_opt.dialects.hlo.rules.building.constants import ints, scalar
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, hlo
from tfx_opt.dialects.hlo.rules.building.operands import convert, require, shape_of, static_shape, tensor
from tfx_opt.dialects.hlo.rules.building.origins import Axis, element_of
from tfx_opt.ir import DYNAMIC, I32, TensorType, Type, Value


def _operator(name: str, neutral: int | None, *, reflected: bool = False) -> Callable[[RunTimeSize, Size], RunTimeSize]:
    def method(self: RunTimeSize, other: Size) -> RunTimeSize:
        if other == neutral:
            return self
        operands = [size_value(other), self.value] if reflected else [self.value, size_value(other)]
        return RunTimeSize(hlo[name](*operands))

    return method


class RunTimeSize:
    """A scalar `i32`. Two are equal if they are sure to be. `//` and `%` are for numbers that are not negative."""

    def __init__(self, value: Value | None, origin: Axis | None = None) -> None:
        self._value = value
        self.origin = origin

    @property
    def value(self) -> Value:
        """The size of an axis is read only where it is needed, since most are just compared."""
        if self._value is not None:
            return self._value
        assert self.origin is not None
        return hlo.get_dimension_size(self.origin[0], dimension=self.origin[1], type=tensor((), I32))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RunTimeSize) and (self.origin or self.value) == (other.origin or other.value)

    def __hash__(self) -> int:
        return hash(self.origin or self.value)

    __add__ = __radd__ = _operator("add", 0)
    __mul__ = __rmul__ = _operator("multiply", 1)
    __sub__, __rsub__ = _operator("subtract", 0), _operator("subtract", None, reflected=True)
    __floordiv__, __rfloordiv__ = _operator("divide", 1), _operator("divide", None, reflected=True)
    __mod__, __rmod__ = _operator("remainder", None), _operator("remainder", None, reflected=True)


Size = int | RunTimeSize


def are_static(sizes: Sequence[Size]) -> TypeGuard[Sequence[int]]:
    return all(isinstance(size, int) for size in sizes)


def larger(a: Size, b: Size) -> Size:
    if isinstance(a, int) and isinstance(b, int):
        return max(a, b)
    return RunTimeSize(hlo.maximum(size_value(a), size_value(b)))


def smaller(a: Size, b: Size) -> Size:
    if isinstance(a, int) and isinstance(b, int):
        return min(a, b)
    return RunTimeSize(hlo.minimum(size_value(a), size_value(b)))


def size_of(x: Value, axis: int) -> Size:
    if (size := shape_of(x)[axis]) != DYNAMIC:
        return size
    return RunTimeSize(None, RUN.get().origins.of((x, axis % len(shape_of(x)))))


def sizes_of(x: Value) -> list[Size]:
    return [size_of(x, axis) for axis in range(len(shape_of(x)))]


def sizes_in(vector: Value, known: Type | None = None) -> list[Size]:
    """The elements of a tensor of integers, such as a shape. Where the type `known` has a size, that one is taken."""
    shape = static_shape(vector)
    require(len(shape) <= 1, f"it needs a vector of sizes, not '{vector.type}'")
    count = shape[0] if shape else 1
    given = known.shape if known and known.shape is not None and len(known.shape) == count else (DYNAMIC,) * count
    return [_element(vector, index) if size == DYNAMIC else size for index, size in enumerate(given)]


def _element(vector: Value, index: int) -> Size:
    if (found := element_of(vector, index)) is not None:
        return found if isinstance(found, int) else size_of(*found)
    if vector.type.size != 1:
        vector = hlo.slice(vector, start_indices=[index], limit_indices=[index + 1], strides=[1])
    if vector.type.rank:
        vector = hlo.reshape(vector, type=tensor((), vector.type.element))
    return RunTimeSize(convert(vector, I32))


def size_value(size: Size, element: Type = I32) -> Value:
    """The size as a scalar tensor."""
    return scalar(size, element) if isinstance(size, int) else convert(size.value, element)


def size_vector(sizes: Sequence[Size]) -> Value:
    """The sizes as the operand of a dynamic op."""
    if are_static(sizes):
        return ints(sizes)
    parts = []
    for _, group in groupby(sizes, key=type):
        if are_static(run := list(group)):
            parts.append(ints(run))
        else:
            parts += [hlo.reshape(size_value(size), type=tensor([1], I32)) for size in run]
    return parts[0] if len(parts) == 1 else hlo.concatenate(parts, dimension=0)


def type_of(sizes: Sequence[Size], element: Type) -> TensorType:
    require(all(size >= 0 for size in sizes if isinstance(size, int)), "a size is negative")
    return tensor([size if isinstance(size, int) else DYNAMIC for size in sizes], element)


def noted(x: Value, sizes: Sequence[Size]) -> Value:
    """Remember the sizes of a new tensor, so that it is not broadcast to its own shape."""
    for axis, size in enumerate(sizes):
        if isinstance(size, RunTimeSize) and size.origin:
            RUN.get().origins.note((x, axis), size.origin)
    return x
