"""Replaces quantized calls and casts with the library's functions, so that only TensorFlow's own types are left."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.lifting import TRAIT
from tfx_opt.dialects.quant.parameters import quantize_array
from tfx_opt.dialects.quant.record import record_quantized
from tfx_opt.dialects.quant.target import is_real, uniform_type_of, with_element
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.layers import Layer, Method
from tfx_opt.dialects.tf.transforms.quantization.library import functions
from tfx_opt.dialects.tf.transforms.quantization.library.functions import ANY_INT8, ANY_INT32, Recipe
from tfx_opt.dialects.tf.transforms.quantization.library.operands import stored_element
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.dialects.tf.transforms.quantization.target import CALL, DEQUANTIZE, QUANTIZE, REINTERPRET
from tfx_opt.dialects.tf.transforms.quantization.tidying import CANCELLING
from tfx_opt.ir import F32, Builder, FunctionType, Operation, SymbolRefAttr, SymbolTable, TensorType, Type, Value
from tfx_opt.numerics.arrays import Array, has_nan
from tfx_opt.numerics.constants import to_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.rewrite.greedy import apply_rules


class Lowering:
    """Lowers the functions of one module. With `in_place`, it adds no functions, but builds their ops at the calls."""

    def __init__(self, module: Operation, method: Method, op_set: OpSet, *, in_place: bool) -> None:
        self._table = SymbolTable(module)
        self._method = method
        self._op_set = op_set
        self._in_place = in_place
        self._numbers: Counter[str] = Counter()

    def lower(self, function: Func, layer_of: Callable[[Operation], Layer | None]) -> None:
        for cast in function.walk(QUANTIZE):
            self._lower_cast(cast)
        for call in reversed(list(function.walk(CALL))):  # TensorFlow numbers its functions from the last call.
            if any(map(uniform_type_of, call.operands)) and (layer := layer_of(call)):
                self._lower_call(call, layer)
        for cast in function.walk(DEQUANTIZE):
            self._lower_cast(cast)
        apply_rules(function, CANCELLING)

    def _lower_call(self, call: Operation, layer: Layer) -> None:
        call.remove_attr(TRAIT)
        record_quantized(call)
        build, output = Builder.before(call), uniform_type_of(call.result)
        types = [*map(uniform_type_of, call.operands), output]
        arguments = [self._read(build, operand) for operand in call.operands]
        if layer.kind is spots.DEPTHWISE and self._op_set != "UNIFORM_QUANTIZED":
            arguments[1] = with_shape(build, arguments[1], layer.weights_shape)
        arguments += [each for type in filter(None, types) for each in _parameters(build, type)]
        types = [type and _simplified(type) for type in types]
        number = self._numbers[layer.name]
        self._numbers[layer.name] += 1

        def emit(type: Type) -> Value:
            recipe = functions.layer_recipe(layer, self._method, self._op_set, types, gives_floats=type.element is F32)
            return self._emit(recipe._replace(name=f"{recipe.name}_{number}"), call, build, arguments, type)

        if output is None:
            call.replace_with(emit(call.result.type))
            return
        casts = [user for user in call.users if user.name == DEQUANTIZE and is_real(user.result)]
        if casts and self._op_set == "XLA" and not self._in_place:
            real = emit(with_element(call.result.type, F32))
            for cast in casts:
                cast.replace_with(cast_to(Builder.before(cast), real, cast.result.type))
        if call.is_used:
            call.result.replace_uses(self._written(build, emit(self._held(call.result.type)), call.result.type))
        call.erase()

    def _lower_cast(self, cast: Operation) -> None:
        value, build = cast.operands[0], Builder.before(cast)
        source, target = uniform_type_of(value), uniform_type_of(cast.result)
        if not (source or is_real(value)) or not (target or is_real(cast.result)) or not (source or target):
            return
        if not isinstance(value.type, TensorType) or not isinstance(cast.result.type, TensorType):
            return
        if source:
            value = self._convert(cast, self._read(build, value), source, with_element(cast.result.type, F32))
        if target and (numbers := real_constant(value)) is not None and _can_store(numbers, target):
            stored = _constant(build, quantize_array(numbers, target).astype(dtype_of(stored_element(target))))
            if self._in_place and target.storage.width <= 8:
                stored = build("tf.Identity", stored)  # Nothing folds it, so the weights stay as narrow as they are.
            value = self._written(build, stored, cast.result.type)
        elif target:
            stored = self._convert(cast, value, target, self._held(cast.result.type))
            value = self._written(build, stored, cast.result.type)
        cast.replace_with(value)

    def _convert(self, cast: Operation, value: Value, type: UniformType, result: Type) -> Value:
        build, quantizes = Builder.before(cast), is_real(value)
        recipe = functions.cast_recipe(self._op_set, _simplified(type), quantizes=quantizes)
        is_uniform = self._held(with_element(result, type)).element is not stored_element(type)
        arguments = [value, *_parameters(build, type, () if is_uniform else _axes_after(cast, type))]
        shared = next((each for each in (ANY_INT8, ANY_INT32) if each.limits == type.limits), None)
        if self._in_place or shared is None or type.axis is not None:
            return functions.build_in_place(recipe, cast, build, arguments, result)
        if self._table.get(recipe.name) is None:
            self._table.insert(functions.build_shared_cast(self._op_set, shared, self._table.op, quantizes=quantizes))
        return _call(build, recipe.name, arguments, result)

    def _emit(self, recipe: Recipe, root: Operation, build: Builder, arguments: Sequence[Value], type: Type) -> Value:
        if self._in_place:
            return functions.build_in_place(recipe, root, build, arguments, type)
        function = functions.build_function(recipe, root, [each.type for each in arguments], type)
        return _call(build, self._table.insert(function), arguments, type)

    def _held(self, type: Type) -> TensorType:
        assert isinstance(type.element, UniformType)
        return with_element(type, functions.element_in(self._op_set, type.element))

    def _read(self, build: Builder, value: Value) -> Value:
        """A quantized value as the library takes it. The casts cancel those of `_written`."""
        if (type := uniform_type_of(value)) is None:
            return value
        wanted, written = with_element(value.type, stored_element(type)), value.defined_by(REINTERPRET)
        is_at_hand = written is not None and written.operands[0].type is wanted
        stored = written.operands[0] if written and is_at_hand else build(REINTERPRET, value, type=wanted)
        return _bitcast(build, stored, self._held(value.type).element)

    def _written(self, build: Builder, held: Value, type: Type) -> Value:
        assert isinstance(type.element, UniformType)
        stored = _bitcast(build, held, stored_element(type.element))
        return build(REINTERPRET, cast_to(build, stored, with_element(type, stored.type.element)), type=type)


def with_shape(build: Builder, value: Value, shape: tuple[int, ...] | None) -> Value:
    """Between the two shapes of a depthwise filter."""
    if shape is None or value.type.shape in (None, shape) or min(shape, default=0) < 0:
        return value
    sizes = _constant(build, np.array(shape, np.int32))
    return build("tf.Reshape", value, sizes, type=TensorType(shape, value.type.element))


def _call(build: Builder, callee: str, arguments: Sequence[Value], result: Type) -> Value:
    type = FunctionType(tuple(each.type for each in arguments), (result,))
    return build_partitioned_call(build, SymbolRefAttr(callee), type, arguments, stateful=False)[0]


def _parameters(build: Builder, type: UniformType, ones: tuple[int, ...] = ()) -> list[Value]:
    shape = () if len(type.scales) == 1 else (-1, *ones)
    numbers = np.array(type.scales, np.float32), np.array(type.zero_points, np.int32)
    return [_constant(build, each.reshape(shape)) for each in numbers]


def _simplified(type: UniformType) -> UniformType:
    """One channel needs no axis."""
    axis = type.axis if len(type.scales) > 1 else None
    return UniformType(type.storage, type.expressed, type.scales, type.zero_points, axis, type.limits)


def _axes_after(cast: Operation, type: UniformType) -> tuple[int, ...]:
    """The sizes that make the scales broadcast along their axis."""
    if type.axis is None:
        return ()
    rank = cast.operands[0].type.rank or cast.result.type.rank
    if rank is None or rank <= type.axis:
        raise cast.error(f"has a scale for each index of axis {type.axis}, so it needs a tensor known to have that")
    return (1,) * (rank - 1 - type.axis)


def _can_store(numbers: Array, type: UniformType) -> bool:
    has_channels = type.axis is None or numbers.shape[type.axis : type.axis + 1] == (len(type.scales),)
    return has_channels and not has_nan(numbers)


def _constant(build: Builder, numbers: Array) -> Value:
    value = to_constant(numbers)
    return build("tf.Const", type=value.type, value=value)


def _bitcast(build: Builder, value: Value, element: Type) -> Value:
    return (
        value if value.type.element is element else build("tf.Bitcast", value, type=with_element(value.type, element))
    )
