"""Names the functions of the library, and builds one from its template, as a function or in place of its call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.rules.lowering.steps import Steps
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.layers import Layer, Method
from tfx_opt.dialects.tf.transforms.quantization.library import arithmetic, uniform
from tfx_opt.dialects.tf.transforms.quantization.library.operands import Grid, Operands, stored_element
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.ir import F32, I32, Builder, Operation, StringAttr, TensorType, Type, Value
from tfx_opt.ir.attributes import to_attribute
from tfx_opt.ir.types import I8
from tfx_opt.rewrite.drafting import Target

QUANTIZED_OPS = "tf_quant.quantized_ops"
"""On a quantized function: the ops that it stands for."""

ANY_INT8 = UniformType(I8, F32, (1.0,), (1,))
ANY_INT32 = UniformType(I32, F32, (1.0,), (0,))
"""Stand for every type of their storage, in functions that many calls share."""

_PRODUCTS = {
    "ptq": ("Conv2D", "DepthwiseConv2dNative", "MatMul", "Conv3D", "BatchMatMulV2", "Einsum"),
    "drq": ("MatMul", "Conv2D", "DepthwiseConv2dNative", "GatherV2"),
    "weight_only": ("MatMul", "Conv2D", "DepthwiseConv2dNative", "Conv3D", "BatchMatMulV2", "GatherV2"),
}
_UNIFORM_PRODUCTS = "Conv2D", "DepthwiseConv2dNative", "MatMul"
_LABELS = {"tf.DepthwiseConv2dNative": "DepthwiseConv2D", "tf.BatchMatMulV2": "BatchMatMul", "tf.GatherV2": "Gather"}
_SOME_ATTRIBUTES = {"padding": StringAttr("VALID"), "equation": StringAttr("ab,bc->ac")}

Template = Callable[[Steps, Layer, Operands], Value]


class Recipe(NamedTuple):
    name: str
    body: Callable[[Steps, Sequence[Value]], Value]
    """It is given the operands, and then a scale and a zero point for each quantized one, and for the result."""
    ops: Sequence[str] = ()


class _Unchecked(Target):
    def is_final(self, name: str) -> bool:
        return False


def label_of(op: str) -> str:
    return _LABELS.get(op, op.removeprefix("tf."))


def element_in(op_set: OpSet, type: UniformType) -> Type:
    """The element type in which the op set's functions take a quantized type."""
    return (op_set == "UNIFORM_QUANTIZED" and uniform.element_for(type)) or stored_element(type)


def cast_recipe(op_set: OpSet, type: UniformType, *, quantizes: bool) -> Recipe:
    templates = uniform if op_set == "UNIFORM_QUANTIZED" and uniform.element_for(type) else arithmetic
    template = templates.quantize if quantizes else templates.dequantize
    name = f"{'' if quantizes else 'de'}quantize_{stored_element(type)}"
    return Recipe(name, lambda build, arguments: template(build, arguments[0], Grid(type, *arguments[1:])))


def layer_recipe(
    layer: Layer, method: Method, op_set: OpSet, types: Sequence[UniformType | None], *, gives_floats: bool
) -> Recipe:
    """`types` has an entry for each operand, and one for the result."""
    templates = uniform if op_set == "UNIFORM_QUANTIZED" else arithmetic
    by_method = {"ptq": templates.static_range, "drq": templates.dynamic_range, "weight_only": templates.weight_only}
    template: Template = templates.gather if layer.kind is spots.GATHER else by_method[method]

    def body(build: Steps, arguments: Sequence[Value]) -> Value:
        parameters = iter(arguments[len(types) - 1 :])
        *grids, output = [Grid(type, next(parameters), next(parameters)) if type else None for type in types]
        return template(build, layer, Operands(arguments[: len(grids)], grids, output, gives_floats))

    variant = "_hybrid" if layer.kind is spots.GATHER else "_float_output"
    name = f"quantized_{layer.name}{variant * (method == 'ptq' and gives_floats)}_fn"
    return Recipe(name, body, list(map(label_of, (layer.op, *layer.followers))))


def build_in_place(recipe: Recipe, root: Operation, build: Builder, arguments: Sequence[Value], type: Type) -> Value:
    """The ops get the location and the device of `root`."""
    steps = Steps(root, {}, root.location, _Unchecked())
    result = steps.with_type(recipe.body(steps, arguments), type)
    steps.commit(build)
    return result


def build_function(recipe: Recipe, root: Operation, inputs: Sequence[Type], result: Type) -> Func:
    function = Func.build(recipe.name, inputs, [result], location=root.location)
    build = Builder(function.body, None, root.location)
    build.op("func.return", [build_in_place(recipe, root, build, function.arguments, result)])
    if recipe.ops:
        function.set_attr(QUANTIZED_OPS, list(recipe.ops))
    return function


def build_shared_cast(op_set: OpSet, type: UniformType, module: Operation, *, quantizes: bool) -> Func:
    ends = [TensorType(None, element) for element in (F32, element_in(op_set, type))]
    source, result = ends if quantizes else reversed(ends)
    return build_function(cast_recipe(op_set, type, quantizes=quantizes), module, [source, *_parameters(1)], result)


def whole_library(method: Method, op_set: OpSet, module: Operation) -> Iterator[Func]:
    """For any shapes, and with the plainest attributes."""
    is_uniform = op_set == "UNIFORM_QUANTIZED" and method != "weight_only"
    for op in _UNIFORM_PRODUCTS if is_uniform else _PRODUCTS[method]:
        if method != "ptq":
            yield _build_any(f"tf.{op}", (), method, op_set, module, gives_floats=True)
            continue
        biases = [("tf.BiasAdd",), (), *[("tf.Reshape", "tf.BiasAdd")] * (op == "MatMul")]
        for gives_floats, bias, activation in product((False, True), biases, ((), ("tf.Relu",), ("tf.Relu6",))):
            yield _build_any(f"tf.{op}", bias + activation, method, op_set, module, gives_floats=gives_floats)
    if method == "ptq":
        yield _build_any("tf.GatherV2", (), method, op_set, module, gives_floats=True)
        for type, quantizes in ((ANY_INT8, True), (ANY_INT32, True), (ANY_INT8, False)):
            yield build_shared_cast(op_set, type, module, quantizes=quantizes)


def _build_any(
    op: str, followers: tuple[str, ...], method: Method, op_set: OpSet, module: Operation, *, gives_floats: bool
) -> Func:
    kind = spots.KINDS[op]
    strides = to_attribute([1] * (5 if kind is spots.CONV3D else 4))
    plainest = {**_SOME_ATTRIBUTES, "strides": strides}
    layer = Layer(op, followers, {name: plainest[name] for name in kind.attributes if name in plainest})
    elements: list[Type] = [ANY_INT8 if method == "ptq" else F32, ANY_INT8]
    elements += [ANY_INT32] * layer.has_bias + [I32] * ("tf.Reshape" in followers)
    output = ANY_INT8 if method == "ptq" else None
    if kind is spots.GATHER:
        elements, output = [ANY_INT8, I32, I32], None
    types = [*[each if isinstance(each, UniformType) else None for each in elements], output]
    inputs = [TensorType(None, element_in(op_set, type) if type else each) for type, each in zip(types, elements)]
    result = TensorType(None, F32 if gives_floats else element_in(op_set, ANY_INT8))
    recipe = layer_recipe(layer, method, op_set, types, gives_floats=gives_floats)
    return build_function(recipe, module, [*inputs, *_parameters(sum(map(bool, types)))], result)


def _parameters(count: int) -> list[TensorType]:
    return [TensorType(None, F32), TensorType(None, I32)] * count
