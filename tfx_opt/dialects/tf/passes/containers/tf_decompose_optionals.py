from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.analysis.calls import branches_of
from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.containers.buffers import Buffers, require_numbers
from tfx_opt.dialects.tf.transforms.containers.decomposition import Decomposition, Rule
from tfx_opt.dialects.tf.transforms.containers.signatures import Container
from tfx_opt.ir import I1, Operation, TensorType, Type, TypeAttr, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import Branch
from tfx_opt.pipeline import module_pass

_FLAG = "has value"
_COMPONENTS = "_component_types"
"""On an empty optional. Unlike its type, this can change with no change to the signature of its function."""


@module_pass("tf-decompose-optionals")
def decompose_optionals(module: Module) -> None:
    """Replace each optional with the tensors that it holds, and an empty one with zeros.

    The gradient of a branch makes such optionals. If the module asks whether an optional has a value, a flag
    travels with each. An optional that comes from elsewhere, such as an iterator, is left alone.
    """
    optionals = _Optionals(module)
    optionals.type_empty_ones()
    optionals.run()
    for op in module.walk("tf.OptionalNone"):
        op.remove_attr(_COMPONENTS)


class _Optionals(Decomposition):
    """The first component is the store, and the others are companions."""

    noun, suffix = "optional", "_optionals_decomposed"
    is_value = True

    def __init__(self, module: Operation) -> None:
        super().__init__(module)
        self._module = module
        self._needs_flags = any(module.walk("tf.OptionalHasValue"))

    def rules(self) -> Mapping[str, Rule]:
        return {
            "tf.OptionalFromValue": self._from_value,
            "tf.OptionalNone": self._none,
            "tf.OptionalHasValue": self._has_value,
            "tf.OptionalGetValue": self._get_value,
        }

    def type_empty_ones(self) -> None:
        """An empty optional that one branch gives takes the types of what another gives in its place."""
        for op in self._module.walk():
            if not op.interface(Branch):
                continue
            ends = [region.entry.terminator for region in op.regions]
            ends += [end for function in branches_of(op, self.symbols) for end in function.returns]
            for values in zip(*[end.operands for end in ends]):
                makers = [origin_of(value) for value in values]
                full = [maker.op for maker in makers if maker.op and maker.defined_by("tf.OptionalFromValue")]
                for maker in makers if full else ():
                    if maker.op and maker.defined_by("tf.OptionalNone"):
                        maker.op.set_attr(_COMPONENTS, list(_component_types(full[0])))

    def adapt_user(self, op: Operation) -> bool:
        function = op.parent
        if op.name != "func.return" or not isinstance(function, Func) or len(function.returns) != 1:
            return False
        optionals = {index: found for index, operand in enumerate(op.operands) if (found := self.find(operand))}
        is_single = all(len(_components(found)) == 1 for found in optionals.values())
        if not (is_single and take_hazard(op, "this function returns a tensor in place of an optional")):
            return False
        for index, found in optionals.items():
            op.set_operand(index, found.store)
        function.update_type()
        return True

    def _hold(self, components: Sequence[Value], has_value: bool, buffers: Buffers) -> list[Container]:
        companions = {str(index): value for index, value in enumerate(components[1:], 1)}
        if self._needs_flags:
            companions[_FLAG] = buffers.constant(has_value, I1)
        return [Container(components[0], companions)]

    def _from_value(self, op: Operation, buffers: Buffers) -> list[Container] | None:
        if not op.operands:
            return None
        if any(self.find(operand) for operand in op.operands):
            raise op.error("holds another optional, which cannot be decomposed")
        pairs = zip(op.operands, _component_types(op))
        return self._hold([buffers.build("tf.Identity", value, type=type) for value, type in pairs], True, buffers)

    def _none(self, op: Operation, buffers: Buffers) -> Sequence[Container | Value] | None:
        types = [each.value for each in op.get_list(_COMPONENTS, TypeAttr) or ()] or subtypes_of(op.result.type)
        if not types:
            return None if op.is_used else list(op.results)
        return self._hold([_placeholder(type, buffers) for type in types], False, buffers)

    def _has_value(self, op: Operation, buffers: Buffers) -> list[Value] | None:
        found = self.find(op.operands[0])
        return [found.companions[_FLAG]] if found else None

    def _get_value(self, op: Operation, buffers: Buffers) -> list[Value] | None:
        found = self.find(op.operands[0])
        if found is None:
            return None if op.is_used else list(op.results)
        if [value.type.element for value in _components(found)] != [type.element for type in op.result_types]:
            raise op.error("asks for other types than its optional holds")
        return _components(found)


def _components(optional: Container) -> list[Value]:
    return [optional.store, *[value for name, value in optional.companions.items() if name != _FLAG]]


def _component_types(op: Operation) -> Sequence[Type]:
    declared = subtypes_of(op.result.type)
    return declared if len(declared) == len(op.operands) else op.operand_types


def _placeholder(type: Type, buffers: Buffers) -> Value:
    """Nothing reads it, so it is as small as its type allows."""
    shape = tuple([max(size, 0) for size in type.shape or ()])
    zeros = buffers.zeros(TensorType(shape, require_numbers(buffers.op, type.element)))
    return cast_to(buffers.build, zeros, type)
