from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.containers.buffers import SIZE_TYPE, Buffers, buffer_type
from tfx_opt.dialects.tf.transforms.containers.decomposition import Decomposition, Rule
from tfx_opt.dialects.tf.transforms.containers.signatures import Container
from tfx_opt.dialects.tf.transforms.containers.uses import Survey
from tfx_opt.ir import Operation, Type, Value
from tfx_opt.pipeline import module_pass


@module_pass("tf-stack-ops-decomposition")
def decompose_stacks(module: Module) -> None:
    """Replace each stack with two local variables: a tensor that has room for all its elements, and its size.

    A stack needs a constant greatest size, and all that is pushed on it must have one static shape. Calls, branches
    and loops pass both variables. tf-resource-op-lifting and tf-promote-resources-to-args then remove them.
    """
    _Stacks(module).run()


class _Stacks(Decomposition):
    noun, suffix = "stack", "_stack_decomposed"
    is_value = False

    def __init__(self, module: Operation) -> None:
        super().__init__(module)
        self._pushed = Survey(self.symbols, _pushed_type)

    def rules(self) -> Mapping[str, Rule]:
        return {
            "tf.StackV2": self._new,
            "tf.StackPushV2": self._push,
            "tf.StackPopV2": self._pop,
            "tf.StackCloseV2": self._close,
        }

    def _new(self, op: Operation, buffers: Buffers) -> list[Container]:
        types = self._pushed.facts(op.result)
        if len(types) != 1 or not types[0].has_static_shape:
            pushed = ", ".join([f"'{type}'" for type in types]) or "nothing"
            raise op.error("cannot infer element shape of stack").hint(f"it needs one static type, but gets {pushed}")
        zeros = buffers.zeros(buffer_type(op, op.operands[0], types[0]))
        store, size = buffers.variable(zeros.type), buffers.variable(SIZE_TYPE)
        buffers.assign(size, buffers.constant([0]))
        buffers.assign(store, zeros)
        return [Container(store, {"size": size})]

    def _push(self, op: Operation, buffers: Buffers) -> list[Value]:
        stack, item = self.container(op), op.operands[1]
        buffer, size = buffers.read(stack.store), buffers.read(stack.companions["size"])
        buffers.assign(stack.store, buffers.set(buffer, size, item))
        buffers.assign(stack.companions["size"], buffers.next(size))
        return [item]

    def _pop(self, op: Operation, buffers: Buffers) -> list[Value]:
        stack = self.container(op)
        buffer = buffers.read(stack.store)
        size = buffers.previous(buffers.read(stack.companions["size"]))
        item = buffers.get(buffer, size)
        buffers.assign(stack.companions["size"], size)
        return [item]

    def _close(self, op: Operation, buffers: Buffers) -> list[Value]:
        self.container(op)
        return []


def _pushed_type(op: Operation) -> Type | None:
    return op.operands[1].type if op.name == "tf.StackPushV2" else None
