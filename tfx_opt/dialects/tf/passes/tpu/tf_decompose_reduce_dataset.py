from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE, DEVICE
from tfx_opt.dialects.tf.ops.tf_type import RESOURCE, VARIANT, ShapeAttr
from tfx_opt.dialects.tf.transforms.casts import cast_all
from tfx_opt.ir import (
    I1,
    AttributeLike,
    Block,
    Builder,
    Operation,
    Region,
    SymbolTables,
    TensorType,
    Type,
    TypeAttr,
    Value,
)
from tfx_opt.pipeline import function_pass

_FLAG = TensorType((), I1)
_STATEFUL: dict[str, AttributeLike] = {"is_stateless": False, "_lower_using_switch_merge": True}


@function_pass("tf-decompose-reduce-dataset")
def decompose_reduce_dataset(function: Func) -> None:
    """Turn each `tf.ReduceDataset` that is to be compiled into a loop over an iterator.

    The loop stays on the host, and only the call of the reducing function is marked for compilation.
    """
    symbols = SymbolTables()
    for op in function.walk("tf.ReduceDataset"):
        if COMPILE_DEVICE_TYPE in op.attributes:
            _Reduction(op, symbols).build_loop()


class _Reduction:
    """The op's function takes the state, then one element of the dataset, then the op's other arguments."""

    def __init__(self, op: Operation, symbols: SymbolTables) -> None:
        function = symbols.resolve(op, op.attributes["f"])
        if not isinstance(function, Func):
            raise op.error(f"refers to an undefined function: {op.attributes['f']}")
        self.op, self.function = op, function
        self.state_size = len(op.get_list("Tstate", TypeAttr) or ())
        inputs, others = function.type.inputs, len(op.operands) - 1 - self.state_size
        self.element_types = inputs[self.state_size : len(inputs) - others]
        if others < 0 or not self.element_types or not len(op.results) == len(function.type.results) == self.state_size:
            raise op.error(
                f"needs @{function.symbol} to take the state, an element and the other arguments, and return the state"
            )

    def build_loop(self) -> None:
        op, build = self.op, Builder.before(self.op)
        element: dict[str, AttributeLike] = {
            "output_shapes": [ShapeAttr(type.shape) for type in self.element_types],
            "output_types": [type.element for type in self.element_types],
        }
        iterator = build.op("tf.AnonymousIteratorV3", (), [TensorType((), RESOURCE)], element).result
        build.op("tf.MakeIterator", [op.operands[0], iterator])
        carried = [build_constant(build, True, I1), *op.operands[1:]]
        types = [value.type for value in carried]
        test, body = self._new_block(types), self._new_block(types)
        test.op("tf.Yield", test.block.arguments[:1])
        state, others = body.block.arguments[1 : 1 + self.state_size], body.block.arguments[1 + self.state_size :]
        optional = body.op("tf.IteratorGetNextAsOptional", [iterator], [TensorType((), VARIANT)], element).result
        has_element = body("tf.OptionalHasValue", optional, type=_FLAG)
        branches = self._branches(optional, state, others)
        new_state = body.op("tf.IfRegion", [has_element], [value.type for value in state], _STATEFUL, regions=branches)
        body.op("tf.Yield", [has_element, *new_state.results, *others])
        regions = [Region(test.block), Region(body.block)]
        loop = build.op("tf.WhileRegion", carried, types, {**_STATEFUL, "parallel_iterations": 10}, regions=regions)
        op.replace_with(cast_all(build, loop.results[1 : 1 + self.state_size], op.result_types))

    def _branches(self, optional: Value, state: Sequence[Value], others: Sequence[Value]) -> list[Region]:
        """With an element, call the function. At the end of the dataset, keep the state."""
        step, end = self._new_block(()), self._new_block(())
        element = step.op("tf.OptionalGetValue", [optional], self.element_types).results
        signature = self.function.type
        attributes = {
            name: value for name, value in self.op.attributes.items() if name in (COMPILE_DEVICE_TYPE, DEVICE)
        }
        arguments = cast_all(step, [*state, *element, *others], signature.inputs)
        call = step.op("func.call", arguments, signature.results, {"callee": self.op.attributes["f"], **attributes})
        step.op("tf.Yield", call.results)
        end.op("tf.Yield", state)
        return [Region(step.block), Region(end.block)]

    def _new_block(self, types: Sequence[Type]) -> Builder:
        return Builder(Block(types, self.op.location), location=self.op.location)
