"""What is known of values before the graph runs: whole constants, and shapes that flow as vectors."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from tfx_opt.analysis.constants import constant_tensor, small_ints
from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.ir import DYNAMIC, DenseElementsAttr, ElementsAttr, IntegerType, Operation, TensorType, Type, Value
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.shapes.dims import MAX_RANK, Dims

Entries = list[int | None]
"""The elements of a small integer tensor, with None for those that are not known."""

_Seen = dict[Value, Entries | None]
"""The vectors that one question has visited. Its size bounds the search."""

_MOST_STEPS = 100
_FORWARDING_REGIONS = ("tf_executor.island", "tf_executor.graph")
_TYPE_READERS = ("tf.Shape", "tf.ShapeN", "tf.Rank", "tf.Size", "tf.VariableShape", "tf.TensorListElementShape")


class KnownValues:
    """Works values out when they are first asked for, so that nothing is folded that no shape depends on.

    With `is_thorough` off, inference stops where TensorFlow's `tf-shape-inference` does: an attribute that is left
    out has no default, and a partly known shape flows only through Pack, ConcatV2 and GatherV2.
    """

    def __init__(self, *, is_thorough: bool = True) -> None:
        self.is_thorough = is_thorough
        self._constants: dict[Value, ElementsAttr] = {}
        self._sources: dict[Value, Value] = {}
        self._unknown: set[Value] = set()

    def link(self, value: Value, source: Value) -> None:
        """Note that `value` always equals `source`, as an argument does the operand of the only call."""
        self._sources[value] = source

    def retry(self, values: Iterable[Value]) -> None:
        """Forget that these values were unknown: types have been refined since, and more may follow from them."""
        if self._unknown:
            self._unknown.difference_update(values)

    def constant(self, value: Value) -> ElementsAttr | None:
        constants, unknown = self._constants, self._unknown
        if value in constants or value in unknown:
            return constants.get(value)
        pending = [value]
        waiting = {value}
        while pending:
            current = pending[-1]
            outcome = None if current in constants or current in unknown else self._step(current)
            if isinstance(outcome, Value) and outcome not in waiting:
                pending.append(outcome)
                waiting.add(outcome)
                continue
            if isinstance(outcome, ElementsAttr):
                constants[current] = outcome
            elif current not in constants:
                unknown.add(current)
            waiting.remove(pending.pop())
        return constants.get(value)

    def _step(self, value: Value) -> ElementsAttr | Value | None:
        """The constant, or None if there is none, or another value that must be worked out first."""
        source = self._sources.get(value) or _forwarded(value)
        if source is not None:
            return None if source in self._unknown else self._constants.get(source, source)
        op = value.op
        if op is None or op.regions:
            return None
        if op.name in _TYPE_READERS:
            is_all_or_nothing = op.name == "tf.ShapeN" and not self.is_thorough
            is_known = not is_all_or_nothing or all(operand.type.has_static_shape for operand in op.operands)
            return _read_from_type(op, value) if is_known else None
        if op.name == "tf.StridedSlice" and self._is_shape(op.operands[0]):
            if (index := self._first_open(op.operands[1:])) is not None:
                return index
            if sliced := _of_entries(value.type, self._sliced(op, {}), is_scalar=bool(op.get_int("shrink_axis_mask"))):
                return sliced
        return constant_tensor(value) or self._folded(op, value)

    def _folded(self, op: Operation, value: Value) -> ElementsAttr | Value | None:
        # TensorFlow's pass asks an op that computes its own result type for that, and never folds it.
        if not self.is_thorough and "InferTypeOpInterface" in op.spec.traits:
            return None
        if not self._unknown.isdisjoint(op.operands):
            return None
        if (operand := self._first_open(op.operands)) is not None:
            return operand
        folded = fold_op(op, [self._constants[operand] for operand in op.operands])
        for result, outcome in zip(op.results, folded or ()):
            known = self._constants.get(outcome) if isinstance(outcome, Value) else outcome
            if isinstance(known, ElementsAttr):
                self._constants[result] = known
        return self._constants.get(value)

    def _first_open(self, values: Sequence[Value]) -> Value | None:
        return next((v for v in values if v not in self._constants and v not in self._unknown), None)

    def _is_shape(self, value: Value) -> bool:
        return self._origin(value).defined_by("tf.Shape") is not None

    def _origin(self, value: Value) -> Value:
        for _ in range(_MOST_STEPS if self.is_thorough else 0):
            if (source := _forwarded(value)) is None:
                break
            value = source
        return value

    # Vectors of which some elements are known

    def partial_sizes(self, value: Value) -> list[int] | None:
        """The sizes in an integer vector, with `DYNAMIC` for those that are not known."""
        entries = self.entries(value)
        return None if entries is None else [DYNAMIC if entry is None else entry for entry in entries]

    def entries(self, value: Value) -> Entries | None:
        return self._entries(value, {})

    def _entries(self, value: Value, seen: _Seen) -> Entries | None:
        if (ints := small_ints(self.constant(value))) is not None:
            return list(ints)
        length = value.type.size if value.type.rank == 1 else None
        if length is not None and length > MAX_RANK:
            return None
        value = self._origin(value)
        if value not in seen and len(seen) < _MOST_STEPS:
            seen[value] = None
            seen[value] = self._computed_entries(value, seen)
        entries = seen.get(value)
        if entries is not None and len(entries) <= MAX_RANK and length in (None, len(entries)):
            return entries
        return None if length is None else [None] * length

    def _computed_entries(self, value: Value, seen: _Seen) -> Entries | None:
        op = value.op
        if op is None:
            return None
        match op.name:
            case "tf.Shape":
                return _shape_entries(op.operands[0].type.shape)
            case "tf.Pack" if value.type.rank == 1:
                scalars = [small_ints(self.constant(operand)) for operand in op.operands]
                return [scalar[0] if scalar else None for scalar in scalars]
            case "tf.ConcatV2":
                return self._concatenated(op.operands[:-1], seen)
            case "tf.GatherV2" if op.operands[0].type.rank == op.operands[1].type.rank == 1:
                source, indices = self._entries(op.operands[0], seen), small_ints(self.constant(op.operands[1]))
                if source is not None and indices is not None and not op.get_int("batch_dims"):
                    return [source[index] if 0 <= index < len(source) else None for index in indices]
            case "tf.ShapeN" | "tf.VariableShape" if self.is_thorough:
                return _shape_entries(_shape_read_by(op, value))
            case "tf.Concat" if self.is_thorough:
                return self._concatenated(op.operands[1:], seen)
            case "tf.StridedSlice" if self.is_thorough:
                return self._sliced(op, seen)
            case "tf.Cast" if self.is_thorough and isinstance(op.operands[0].type.element, IntegerType):
                element, source = value.type.element, self._entries(op.operands[0], seen)
                if source is not None and isinstance(element, IntegerType):
                    return [None if entry is None else element.wrap(entry) for entry in source]
        return None

    def _concatenated(self, values: Sequence[Value], seen: _Seen) -> Entries | None:
        result: Entries = []
        for value in values:
            entries = self._entries(value, seen)
            if entries is None or value.type.rank != 1 or len(result) > MAX_RANK:
                return None
            result += entries
        return result

    def _sliced(self, op: Operation, seen: _Seen) -> Entries | None:
        """What a `tf.StridedSlice` takes from a vector."""
        bounds = [small_ints(self.constant(operand)) for operand in op.operands[1:]]
        if op.get_int("ellipsis_mask") or op.get_int("new_axis_mask") or op.operands[0].type.rank != 1:
            return None
        source = self._entries(op.operands[0], seen)
        match bounds:
            case [[begin], [end], [stride]] if source is not None and stride:
                if shrinks := op.get_int("shrink_axis_mask"):
                    is_valid = shrinks == 1 and -len(source) <= begin < len(source) and not op.get_int("begin_mask")
                    return [source[begin]] if is_valid else None
                start = None if (op.get_int("begin_mask") or 0) & 1 else begin
                stop = None if (op.get_int("end_mask") or 0) & 1 else end
                return source[start:stop:stride]
        return None


def _forwarded(value: Value) -> Value | None:
    """The value that an Identity, an island or a graph passes on as `value`.

    This is less than `source_of`, on purpose: TensorFlow infers no shape through an IdentityN or a launch.
    """
    op = value.op
    if op is None:
        return None
    if op.name in _FORWARDING_REGIONS:
        yielded = op.body.terminator.operands
        return yielded[value.index] if value.index < len(yielded) else None
    return op.operands[0] if op.name == "tf.Identity" else None


def _shape_entries(shape: Dims) -> Entries | None:
    return None if shape is None else [None if size == DYNAMIC else size for size in shape]


def _shape_read_by(op: Operation, result: Value) -> Dims:
    type = op.operands[result.index].type
    if op.name in ("tf.VariableShape", "tf.TensorListElementShape"):
        return held[0].shape if len(held := subtypes_of(type)) == 1 else None
    return type.shape


def _read_from_type(op: Operation, result: Value) -> ElementsAttr | None:
    shape = _shape_read_by(op, result)
    if shape is None:
        return None
    if op.name == "tf.Rank":
        return _of_entries(result.type, [len(shape)], is_scalar=True)
    if op.name == "tf.Size":
        return _of_entries(result.type, [None if DYNAMIC in shape else math.prod(shape)], is_scalar=True)
    return _of_entries(result.type, _shape_entries(shape), is_scalar=False)


def _of_entries(like: Type, entries: Entries | None, *, is_scalar: bool) -> ElementsAttr | None:
    """A constant, if every entry is known and fits the element type."""
    element = like.element
    if entries is None or not isinstance(element, IntegerType):
        return None
    known = [entry for entry in entries if entry is not None and element.wrap(entry) == entry]
    if len(known) != len(entries):
        return None
    return DenseElementsAttr.of(TensorType(() if is_scalar else (len(known),), element), known)
