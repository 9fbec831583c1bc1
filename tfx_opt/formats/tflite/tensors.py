"""What a file says about a tensor as a type or as attributes, and back."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tfx_opt.dialects.quant.types import CalibratedType, UniformType
from tfx_opt.dialects.tf.ops.tf_type import RESOURCE, STRING, VARIANT, TFType, VariantType, drop_subtypes
from tfx_opt.dialects.tfl.ops.attributes import DimensionAttr, SparsityAttr
from tfx_opt.formats.tflite.decoding import BadFile
from tfx_opt.formats.tflite.schema import Table
from tfx_opt.ir import (
    DYNAMIC,
    Attribute,
    DenseElementsAttr,
    IntegerAttr,
    IntegerType,
    Operation,
    Shape,
    TensorType,
    Type,
)
from tfx_opt.ir.types import BF16, COMPLEX64, COMPLEX128, F16, F32, F64, I1, I8, I16, I32, I64, UI8, UI16, UI32, UI64

IS_VARIABLE = "tfl.is_variable"
STATS = "quantfork.stats"
I4 = IntegerType(4)

ELEMENTS: dict[str, Type] = {
    "FLOAT16": F16, "BFLOAT16": BF16, "FLOAT32": F32, "FLOAT64": F64, "COMPLEX64": COMPLEX64, "COMPLEX128": COMPLEX128,
    "BOOL": I1, "INT4": I4, "INT8": I8, "INT16": I16, "INT32": I32, "INT64": I64, "UINT8": UI8, "UINT16": UI16,
    "UINT32": UI32, "UINT64": UI64, "STRING": STRING, "RESOURCE": RESOURCE, "VARIANT": VARIANT,
}  # fmt: skip
_NAMES = {element: name for name, element in ELEMENTS.items()} | {TFType("quint8"): "UINT8"}
_LONGEST_DIMENSION = (1 << 31) - 1


class Unwritable(Exception):
    """Why an op cannot be written. It completes "'name' op ..."."""


def type_of(tensor: Table, is_constant: bool = False) -> TensorType:
    signature = () if is_constant else tensor.shape_signature
    if signature and len(signature) != len(tensor.shape):
        raise BadFile(f"its shape {list(tensor.shape)} and its shape_signature {list(signature)} differ in rank")
    shape = _shape(signature or tensor.shape, tensor.has_rank or is_constant)
    if is_constant and DYNAMIC in (shape or ()):
        raise BadFile(f"it is a constant, but its shape is {list(tensor.shape)}")
    element = ELEMENTS[tensor.type]
    if element is VARIANT:
        held = [TensorType(_shape(each.shape, each.has_rank), ELEMENTS[each.type]) for each in tensor.variant_tensors]
        element = VariantType(tuple(held))
    elif tensor.quantization and tensor.quantization.details:
        raise BadFile(f"it has {tensor.quantization.details.kind}, for which the quant dialect has no type")
    elif isinstance(element, IntegerType) and 1 < element.width <= 32 and scales_of(tensor):
        element = _uniform_type(element, tensor.quantization, shape)
    return TensorType(shape, element)


def _shape(sizes: Sequence[int], has_rank: bool) -> Shape | None:
    if min(sizes, default=0) < DYNAMIC:
        raise BadFile(f"its shape {list(sizes)} has a negative size")
    return tuple(sizes) if sizes or has_rank else None


def scales_of(tensor: Table) -> Sequence[float]:
    return tensor.quantization.scale if tensor.quantization else ()


def _uniform_type(storage: IntegerType, quantization: Table, shape: Shape | None) -> UniformType:
    scales, zero_points, axis = tuple(quantization.scale), tuple(quantization.zero_point) or (0,), None
    if len(scales) > 1:
        # Old converters gave a bias the axis of its weights.
        axis = 0 if shape is not None and len(shape) == 1 else quantization.quantized_dimension
        if shape is not None and not (0 <= axis < len(shape) and shape[axis] in (len(scales), DYNAMIC)):
            raise BadFile(f"it has {len(scales)} scales along axis {axis}, but its shape is {list(shape)}")
        zero_points *= len(scales) if len(zero_points) == 1 else 1
    try:
        return UniformType(storage, F32, scales, zero_points, axis)
    except ValueError as error:
        raise BadFile(f"its quantization is invalid: {error}") from None


def stored_type(type: TensorType) -> TensorType:
    """That of a constant's value: for a quantized one, integers with no sign."""
    element = type.element
    return type.with_element(IntegerType(element.storage.width)) if isinstance(element, UniformType) else type


def narrowed(type: TensorType, data: bytes) -> TensorType:
    """The type without the lowest value of its 8 bits, unless `data` has that."""
    element = type.element
    if not isinstance(element, UniformType) or element.storage.width != 8 or element.limits[0] % 256 in data:
        return type
    limits = (element.limits[0] + 1, element.limits[1])
    return type.with_element(
        UniformType(element.storage, F32, element.scales, element.zero_points, element.axis, limits)
    )


def _range_of(tensor: Table) -> tuple[Sequence[float], Sequence[float]] | None:
    """What calibration saw in a tensor of floats."""
    quantization = tensor.quantization
    if tensor.type != "FLOAT32" or not (quantization and quantization.min):
        return None
    if len(quantization.min) != len(quantization.max):
        raise BadFile(f"'{tensor.name}' has {len(quantization.min)} minimums, but {len(quantization.max)} maximums")
    return quantization.min, quantization.max


def statistics_of(tensor: Table) -> dict[str, Attribute]:
    """The attributes of a `quantfork.stats`, if the tensor needs one."""
    if (ranges := _range_of(tensor)) is None:
        return {}
    least, greatest = ranges
    whole = DenseElementsAttr.of(TensorType((2,), F32), [min(least), max(greatest)])
    if len(least) == 1:
        return {"layerStats": whole}
    pairs = DenseElementsAttr.of(TensorType((len(least), 2), F32), [end for pair in zip(*ranges) for end in pair])
    return {"layerStats": whole, "axisStats": pairs, "axis": IntegerAttr(tensor.quantization.quantized_dimension)}


def add_statistics(tensor: Table, op: Operation) -> None:
    given = op.attributes.get("axisStats") or op.attributes.get("layerStats")
    if not isinstance(given, DenseElementsAttr):
        raise Unwritable("has statistics that are elided or not dense")
    ends = [value.real for value in given.stored_values()] * (given.size if given.is_splat else 1)
    tensor.quantization.min, tensor.quantization.max = _singles(ends[::2]), _singles(ends[1::2])
    (tensor.quantization.quantized_dimension,) = _fitting([op.get_int("axis") or 0])


def intermediate_type(tensor: Table) -> TensorType:
    """It is no value, so its type holds its statistics."""
    type = type_of(tensor)
    if (ranges := _range_of(tensor)) and (least := min(ranges[0])) < (greatest := max(ranges[1])):
        return type.with_element(CalibratedType(F32, least, greatest))
    return type


def tensor_type_name(element: Type) -> str:
    if isinstance(element, UniformType | CalibratedType):
        element = element.storage if isinstance(element, UniformType) else element.expressed
    if (name := _NAMES.get(drop_subtypes(element))) is None:
        raise Unwritable(f"needs the type {element}, which TensorFlow Lite does not have")
    return name


def tensor_of(type: Type, name: str, buffer: int) -> Table:
    tensor = Table(
        "Tensor", **_shape_and_type(type), name=name, buffer=buffer, quantization=_quantization(type.element)
    )
    if DYNAMIC in tensor.shape:
        tensor.shape_signature, tensor.shape = tensor.shape, [abs(size) for size in tensor.shape]
    if isinstance(type.element, VariantType) and type.element.subtypes:
        tensor.variant_tensors = [Table("VariantSubType", **_shape_and_type(held)) for held in type.element.subtypes]
    return tensor


def _shape_and_type(type: Type) -> dict[str, object]:
    if not isinstance(type, TensorType) or max(type.shape or (0,)) > _LONGEST_DIMENSION:
        raise Unwritable(f"needs the type {type}, but TensorFlow Lite has only tensors with sizes of 32 bits")
    return {"shape": list(type.shape or ()), "type": tensor_type_name(type.element), "has_rank": type.shape is not None}


def _quantization(element: Type) -> Table:
    table = Table("QuantizationParameters")
    if isinstance(element, UniformType):
        table.scale, table.zero_point = _singles(element.scales), _fitting(element.zero_points, I64)
        (table.quantized_dimension,) = _fitting([element.axis or 0])
    elif isinstance(element, CalibratedType):
        table.min, table.max = _singles([element.minimum]), _singles([element.maximum])
    return table


def _singles(numbers: Sequence[float]) -> Sequence[float]:
    """`struct` refuses a finite number that 32 bits cannot hold."""
    greatest = F32.format.positive_range[1]
    return [math.copysign(math.inf, number) if abs(number) > greatest else number for number in numbers]


def _fitting(numbers: Sequence[int], type: IntegerType = I32) -> Sequence[int]:
    for number in (min(numbers, default=0), max(numbers, default=0)):
        if type.wrap(number) != number:
            raise Unwritable(f"needs the number {number} where a file has room for {type.width} bits")
    return numbers


def add_bias_scales(bias: Table, input: Table, weights: Table) -> None:
    """No `quant` type has 64 bits, so such a bias is plain integers in a module. Its scales follow from the others."""
    if bias.type == "INT64" and scales_of(input) and scales_of(weights):
        bias.quantization.scale = _singles([scales_of(input)[0] * scale for scale in scales_of(weights)])
        bias.quantization.zero_point = [0] * len(scales_of(weights))


def sparsity_from(sparsity: Table) -> SparsityAttr:
    if not sparsity.dim_metadata:
        raise BadFile("it is sparse, but has no dim_metadata")
    levels = [
        DimensionAttr(level.format, level.dense_size, _indices(level.array_segments), _indices(level.array_indices))
        for level in sparsity.dim_metadata
    ]
    return SparsityAttr(tuple(sparsity.traversal_order), tuple(sparsity.block_map), tuple(levels))


def _indices(vector: Table | None) -> tuple[int, ...]:
    return tuple(vector.values) if vector else ()


def sparsity_of(sparsity: SparsityAttr) -> Table:
    levels = []
    for level in sparsity.dim_metadata:
        _fitting([level.dense_size, *level.segments, *level.indices])
        levels.append(Table("DimensionMetadata", format=level.format, dense_size=level.dense_size))
        if level.format != "DENSE":
            levels[-1].array_segments, levels[-1].array_indices = _vector(level.segments), _vector(level.indices)
    orders = {"traversal_order": _fitting(sparsity.traversal_order), "block_map": _fitting(sparsity.block_map)}
    return Table("SparsityParameters", **orders, dim_metadata=levels)


def _vector(indices: Sequence[int]) -> Table:
    """Of the narrowest type that holds them."""
    for kind, bits in (("Uint8Vector", 8), ("Uint16Vector", 16)):
        if all(0 <= index < 1 << bits for index in indices):
            return Table(kind, values=indices)
    return Table("Int32Vector", values=indices)
