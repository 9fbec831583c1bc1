from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tf.transforms.containers.buffers import Buffers, buffer_type, require_numbers, shape_of
from tfx_opt.dialects.tf.transforms.containers.decomposition import Decomposition, Rule
from tfx_opt.dialects.tf.transforms.containers.signatures import Container
from tfx_opt.dialects.tf.transforms.shape_inference.handles import ELEMENT_SHAPE_OPERAND
from tfx_opt.ir import Operation, TensorType, TypeAttr, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass


@module_pass("tf-tensor-list-ops-decomposition")
def decompose_tensor_lists(module: Module) -> None:
    """Replace each tensor list with a tensor that has room for all its elements, and its current size.

    Every list needs a constant greatest size and a static element shape, so run tf-shape-inference first. Calls,
    branches and loops pass the tensor in the list's place, and the size after their other values. A list that
    is reserved, or made from a tensor, cannot change its size.
    """
    _Lists(module).run()


class _Lists(Decomposition):
    noun, suffix = "tensor list", "_tensorlist_decomposed"
    is_value = hides_callees = True

    def __init__(self, module: Operation) -> None:
        super().__init__(module)
        makers = [op for op in module.walk() if op.name in ELEMENT_SHAPE_OPERAND]
        shapes = [op.operands[ELEMENT_SHAPE_OPERAND[op.name]] for op in makers]
        self._has_partial_shapes = any(
            _static_shape(shape) is None and not shape.defined_by("tf.TensorListElementShape") for shape in shapes
        )

    def rules(self) -> Mapping[str, Rule]:
        return {
            "tf.EmptyTensorList": self._empty,
            "tf.TensorListReserve": self._reserve,
            "tf.TensorListFromTensor": self._from_tensor,
            "tf.TensorListPushBack": self._push,
            "tf.TensorListPopBack": self._pop,
            "tf.TensorListGetItem": self._get,
            "tf.TensorListSetItem": self._set,
            "tf.TensorListLength": self._length,
            "tf.TensorListElementShape": self._element_shape,
            "tf.TensorListGather": self._gather,
            "tf.TensorListScatterIntoExistingList": self._scatter,
            "tf.TensorListStack": self._stack,
            "tf.TensorListConcatV2": self._concatenate,
        }

    def adapt_user(self, op: Operation) -> bool:
        """Gradients add lists up, element by element."""
        if op.name not in ("tf.AddN", "tf.ZerosLike"):
            return False
        lists = [self.container(op, index) for index in range(len(op.operands))]
        if len({each.types for each in lists}) != 1:
            raise op.error("adds tensor lists that differ in size or shape")
        combined = Buffers(op).build(op.name, *[each.store for each in lists])
        self.replace(op, [replace(lists[0], store=combined)])
        return True

    # Making a list

    def _empty(self, op: Operation, buffers: Buffers) -> list[Container]:
        buffer = buffers.zeros(buffer_type(op, op.operands[1], _element_type(op)))
        return [Container(buffer, {"size": buffers.constant([0])})]

    def _reserve(self, op: Operation, buffers: Buffers) -> list[Container]:
        buffer = buffers.zeros(buffer_type(op, op.operands[1], _element_type(op)))
        return [Container(buffer, {"size": buffers.position(op.operands[1])}, is_full=True)]

    def _from_tensor(self, op: Operation, buffers: Buffers) -> list[Container]:
        tensor = op.operands[0]
        if not tensor.type.has_static_shape or not tensor.type.shape:
            raise op.error("input has unknown shape").hint("run tf-shape-inference first, with static input shapes")
        require_numbers(op, tensor.type.element)
        buffer = buffers.build("tf.Identity", tensor)
        return [Container(buffer, {"size": buffers.constant(shape_of(buffer)[:1])}, is_full=True)]

    # Changing a list

    def _growing(self, op: Operation, verb: str) -> tuple[Value, Value]:
        found = self.container(op)
        if found.is_full:
            raise op.error(f"cannot {verb} on a fixed-size tensor list")
        return found.store, found.companions["size"]

    def _push(self, op: Operation, buffers: Buffers) -> list[Container]:
        buffer, size = self._growing(op, "push")
        buffer = buffers.set(buffer, size, op.operands[1])
        return [Container(buffer, {"size": buffers.next(size)})]

    def _pop(self, op: Operation, buffers: Buffers) -> list[Container | Value]:
        buffer, size = self._growing(op, "pop")
        buffer, size = buffers.build("tf.Identity", buffer), buffers.previous(size)
        return [Container(buffer, {"size": size}), buffers.get(buffer, size)]

    def _set(self, op: Operation, buffers: Buffers) -> list[Container]:
        found, (_, index, item) = self.container(op), op.operands
        if op.get_flag("resize_if_index_out_of_bounds") and not _are_inside(index, found):
            raise op.error("may resize its tensor list, whose greatest size is then unknown")
        return [replace(found, store=buffers.set(found.store, buffers.position(index), item))]

    def _scatter(self, op: Operation, buffers: Buffers) -> list[Container]:
        found, (_, rows, indices) = self.container(op), op.operands
        if not _are_inside(indices, found):
            is_unknown = found.is_full and constant_ints(indices) is None
            if not (is_unknown and take_hazard(op, "this scatter can no longer make its list longer")):
                raise op.error("may resize its tensor list, whose greatest size is then unknown")
        return [replace(found, store=buffers.scatter(found.store, indices, rows))]

    # Reading a list

    def _get(self, op: Operation, buffers: Buffers) -> list[Value]:
        return [buffers.get(self.container(op).store, buffers.position(op.operands[1]))]

    def _gather(self, op: Operation, buffers: Buffers) -> list[Value]:
        return [buffers.gather(self.container(op).store, op.operands[1])]

    def _length(self, op: Operation, buffers: Buffers) -> list[Value]:
        found = self.container(op)
        if found.is_full:
            return [buffers.constant(shape_of(found.store)[0])]
        return [buffers.reshape(found.companions["size"], [])]

    def _stack(self, op: Operation, buffers: Buffers) -> list[Value]:
        found, count = self.container(op), op.get_int("num_elements")
        capacity = shape_of(found.store)[0]
        if found.is_full or count == capacity:
            return [found.store]
        if count is not None and 0 <= count < capacity:
            return [buffers.rows(found.store, 0, count)]
        return [buffers.first_rows(found.store, found.companions["size"])]

    def _concatenate(self, op: Operation, buffers: Buffers) -> list[Value]:
        found = self.container(op)
        if not found.is_full:
            raise op.error("cannot concatenate a tensor list whose size varies")
        return buffers.concatenate(found.store)

    def _element_shape(self, op: Operation, buffers: Buffers) -> list[Value]:
        shape = shape_of(self.container(op).store)[1:]
        is_seen = any(user.name not in self.rules() for user in op.users)
        if is_seen and self._has_partial_shapes and not take_hazard(op, "this shape loses its unknown sizes"):
            raise op.error("may give the partial shape that its list was made with, which a buffer does not keep")
        return [buffers.constant(shape, op.result.type.element)]


def _static_shape(operand: Value) -> tuple[int, ...] | None:
    sizes = constant_ints(operand)
    return tuple(sizes) if sizes is not None and min(sizes, default=0) >= 0 else None


def _element_type(op: Operation) -> TensorType:
    held = subtypes_of(op.result.type)
    if len(held) == 1 and held[0].has_static_shape:
        return held[0]
    declared, shape = op.get_attr("element_dtype", TypeAttr), _static_shape(op.operands[0])
    element = held[0].element if held else declared.value if declared else None
    if shape is None or element is None:
        raise op.error("unknown tensor list element shape").hint("run tf-shape-inference first")
    return TensorType(shape, element)


def _are_inside(indices: Value, container: Container) -> bool:
    values = constant_ints(indices)
    return container.is_full and values is not None and max(values, default=-1) < shape_of(container.store)[0]
