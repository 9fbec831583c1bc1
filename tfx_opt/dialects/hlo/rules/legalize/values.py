"""Constants, shapes, and the ops that only pass values on."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.rules.building import (
    convert,
    hlo,
    imitating,
    ints,
    lowers,
    require,
    shape_of,
    size_vector,
    sizes_of,
    tensor,
)
from tfx_opt.dialects.hlo.rules.building.conversion import retyped
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Eager
from tfx_opt.dialects.hlo.rules.legalize.forms import arith, extents_of, like
from tfx_opt.ir import Attribute, ElementsAttr, Operation, Type, Value
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.types import shapes_are_compatible

func = Eager("func")


@lowers("tf.Const")
def constant(*, value: Attribute) -> Value:
    require(isinstance(value, ElementsAttr) and is_numeric(value.type.element), "HLO cannot hold its value")
    assert isinstance(value, ElementsAttr)
    return hlo.constant(value=value, type=value.type)


@lowers("tf.ZerosLike", "tf.OnesLike")
def filled_like(x: Value, *, node: Operation) -> Value:
    return like(x, 1 if node.name == "tf.OnesLike" else 0)


@lowers("tf.Shape", "tf.ShapeN", any_operand=True)
def shapes(*tensors: Value, result_types: list[Type]) -> list[Value]:
    return [_shape(x, type.element) for x, type in zip(tensors, result_types)]


def _shape(x: Value, element: Type) -> Value:
    if x.type.has_static_shape:
        return ints(shape_of(x), element)
    require(is_numeric(x.type.element), f"HLO has no type for '{x.type.element}'")
    if not imitating() and x.type.shape is not None:
        return convert(size_vector(sizes_of(x)), element)
    extents = extents_of(x)
    return arith.index_cast(extents, type=tensor(shape_of(extents), element))


@lowers(
    "tf.Identity", "tf.IdentityN", "tf.StopGradient", "tf.PreventGradient", "tf.Snapshot", "tf._EagerConst",
    any_operand=True,
)  # fmt: skip
def identity(*values: Value, node: Operation) -> list[Value]:
    return list(values)


@lowers("tf.CheckNumerics", "tf.CheckNumericsV2", "tf.EnsureShape", "tf.PlaceholderWithDefault")
def unchecked(x: Value, *, node: Operation) -> Value:
    """A compiled program cannot raise an error, or be fed in the middle."""
    return x


@lowers("tf.PartitionedCall", "tf.StatefulPartitionedCall", "tf.LegacyCall", any_operand=True)
def call(*arguments: Value, node: Operation, f: Attribute) -> list[Value]:
    callee = RUN.get().symbols.resolve(node, f)
    require(isinstance(callee, Func), f"there is no function {f}")
    assert isinstance(callee, Func)
    given, taken = [*node.operand_types, *node.result_types], [*callee.type.inputs, *callee.type.results]
    is_alike = all(a.element is b.element and shapes_are_compatible(a.shape, b.shape) for a, b in zip(given, taken))
    fits = given == taken if imitating() else is_alike and len(given) == len(taken)
    require(fits and len(arguments) == len(callee.type.inputs), f"its types are not those of {f}")
    return func.results("call", *map(retyped, arguments, callee.type.inputs), callee=f, types=callee.type.results)
