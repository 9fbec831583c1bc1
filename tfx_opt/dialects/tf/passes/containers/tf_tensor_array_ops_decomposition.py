from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.dialects.tf.transforms.containers.buffers import Buffers, buffer_type, held_type
from tfx_opt.dialects.tf.transforms.containers.decomposition import Decomposition, Rule
from tfx_opt.dialects.tf.transforms.containers.signatures import Container
from tfx_opt.dialects.tf.transforms.containers.uses import Survey
from tfx_opt.ir import DYNAMIC, F32, Operation, Shape, TensorType, TypeAttr, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.shapes.dims import part


@module_pass("tf-tensor-array-ops-decomposition")
def decompose_tensor_arrays(module: Module) -> None:
    """Replace each tensor array with a local variable that holds all its elements in one tensor.

    An array needs a constant size, and a static element shape, which may come from what is written to it. Each of
    its gradient arrays is another variable, which is made outside the calls, branches and loops that use it.
    """
    _Arrays(module).run()


class _Arrays(Decomposition):
    """The companions of an array are the variables of its gradients, by their source."""

    noun, suffix = "tensor array", "_tensorarray_decomposed"
    is_value, hides_callees = False, True

    def __init__(self, module: Operation) -> None:
        super().__init__(module)
        self._accesses = Survey(self.symbols, _access)
        self._sources = Survey(self.symbols, _gradient_source)
        self._gradients: dict[Value, Container] = {}

    def rules(self) -> Mapping[str, Rule]:
        return {
            "tf.TensorArrayV3": self._new,
            "tf.TensorArrayGradV3": self._gradient,
            "tf.TensorArraySizeV3": self._size,
            "tf.TensorArrayReadV3": self._read,
            "tf.TensorArrayGatherV3": self._gather,
            "tf.TensorArrayConcatV3": self._concatenate,
            "tf.TensorArrayWriteV3": self._write,
            "tf.TensorArrayScatterV3": self._scatter,
            "tf.TensorArraySplitV3": self._split,
            "tf.TensorArrayCloseV3": self._close,
        }

    def as_passed(self, container: Container, op: Operation, receivers: Sequence[Value]) -> Container:
        sources = [source for receiver in receivers for source in self._sources.facts(receiver)]
        return replace(container, companions={source: _gradient_variable(container, source, op) for source in sources})

    def _new(self, op: Operation, buffers: Buffers) -> list[Container | Value]:
        if op.get_flag("dynamic_size"):
            raise op.error("dynamic tensor array size is unsupported")
        dtype = op.get_attr("dtype", TypeAttr)
        assert dtype is not None
        type = buffer_type(op, op.operands[0], TensorType(self._element_shape(op), dtype.value))
        zeros, store = buffers.zeros(type), buffers.variable(type)
        buffers.assign(store, zeros)
        return [Container(store), buffers.constant(0, F32)]

    def _element_shape(self, op: Operation) -> Shape:
        if (declared := _static(_shape_attribute(op))) is not None:
            return declared
        accesses = self._accesses.facts(op.results[0])
        shapes = {access.shape for access in accesses if access.shape is not None}
        may_differ = any(access.is_write and access.shape is None for access in accesses)
        if len(shapes) != 1 or (may_differ and not op.get_flag("identical_element_shapes")):
            raise op.error("unknown element shape").hint("all that is written to it must have one static shape")
        return shapes.pop()

    def _gradient(self, op: Operation, buffers: Buffers) -> list[Container | Value]:
        variable = _gradient_variable(self.container(op), op.get_str("source") or "", op)
        return [self._gradients.setdefault(variable, Container(variable, accumulates=True)), op.operands[1]]

    def _size(self, op: Operation, buffers: Buffers) -> list[Value]:
        shape = held_type(self.container(op).store).shape
        assert shape is not None
        return [buffers.constant(shape[0])]

    def _read(self, op: Operation, buffers: Buffers) -> list[Value]:
        return [buffers.get(buffers.read(self.container(op).store), buffers.position(op.operands[1]))]

    def _gather(self, op: Operation, buffers: Buffers) -> list[Value]:
        return [buffers.gather(buffers.read(self.container(op).store), op.operands[1])]

    def _concatenate(self, op: Operation, buffers: Buffers) -> list[Value]:
        return buffers.concatenate(buffers.read(self.container(op).store))

    def _write(self, op: Operation, buffers: Buffers) -> list[Value]:
        array, (_, index, item, flow) = self.container(op), op.operands
        buffer, position = buffers.read(array.store), buffers.position(index)
        earlier = buffers.row(buffer, position) if array.accumulates else None
        row = buffers.as_row(buffer, item)
        buffers.assign(array.store, buffers.set_row(buffer, position, buffers.add(row, earlier) if earlier else row))
        return [flow]

    # An element of any other array is written only once, so to add to its zeros is to set it.

    def _scatter(self, op: Operation, buffers: Buffers) -> list[Value]:
        store, (_, indices, rows, flow) = self.container(op).store, op.operands
        buffers.assign(store, buffers.scatter_add(buffers.read(store), indices, rows))
        return [flow]

    def _split(self, op: Operation, buffers: Buffers) -> list[Value]:
        store, (_, joined, _, flow) = self.container(op).store, op.operands
        shape = held_type(store).shape
        assert shape is not None
        if len(shape) < 2:
            raise op.error("cannot split into scalars")
        buffers.require_fit(joined, (shape[0] * shape[1], *shape[2:]), held_type(store))
        rows = buffers.reshape(joined, shape)
        buffers.assign(store, buffers.add(buffers.read(store), rows))
        return [flow]

    def _close(self, op: Operation, buffers: Buffers) -> list[Value]:
        self.container(op)
        return []


def _gradient_variable(array: Container, source: str, user: Operation) -> Value:
    """It is made in the array's own block, so that it outlives the branch or iteration that first asks for it."""
    if source not in array.companions:
        if array.store.op is None:
            raise user.error("takes the gradient of a gradient array, in a function that was not passed that array")
        anchor = array.store.block.ancestor_of(user) if array.store.block else None
        if anchor is None:
            raise user.error("takes the gradient of a tensor array that another block makes")
        buffers, type = Buffers(anchor), held_type(array.store)
        variable = array.companions[source] = buffers.variable(type)
        buffers.assign(variable, buffers.zeros(type))
    return array.companions[source]


def _gradient_source(op: Operation) -> str | None:
    return op.get_str("source") if op.name == "tf.TensorArrayGradV3" else None


class _Access(NamedTuple):
    shape: Shape | None
    """That of an element, if the op shows all of it."""
    is_write: bool


def _access(op: Operation) -> _Access | None:
    if op.name == "tf.TensorArrayWriteV3":
        return _Access(_static(op.operands[2].type.shape), is_write=True)
    if op.name == "tf.TensorArrayScatterV3":
        return _Access(_static(part(op.operands[2].type.shape, 1)), is_write=True)
    if op.name == "tf.TensorArraySplitV3":
        return _Access(_piece_shape(op), is_write=True)
    if op.name == "tf.TensorArrayGatherV3":
        shape = _static(part(op.result.type.shape, 1))
        return _Access(_static(_shape_attribute(op)) if shape is None else shape, is_write=False)
    return None


def _piece_shape(split: Operation) -> Shape | None:
    lengths, rest = set(constant_ints(split.operands[2]) or ()), _static(part(split.operands[1].type.shape, 1))
    return (lengths.pop(), *rest) if len(lengths) == 1 and rest is not None else None


def _shape_attribute(op: Operation) -> Shape | None:
    attribute = op.get_attr("element_shape", ShapeAttr)
    return attribute.shape if attribute else None


def _static(shape: Shape | None) -> Shape | None:
    return None if shape is None or DYNAMIC in shape else shape
