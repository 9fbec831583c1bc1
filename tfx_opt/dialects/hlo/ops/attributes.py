"""The attributes of the three dialects.

Each class here is StableHLO's, unless only `mhlo` or `chlo` has it. Its twins in the other dialects have the same
fields; `in_dialect` turns one into another, and kernels are given StableHLO's. An enum reaches them as its word.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from tfx_opt.dialects.hlo.dialect import CHLO, MHLO, TWINS
from tfx_opt.dialects.hlo.ops import notation
from tfx_opt.ir import DYNAMIC, Attribute, Type
from tfx_opt.ir.dialect import STRUCTURED, Dialect
from tfx_opt.ir.spelling import Speller
from tfx_opt.ir.structured import Ints, Layout

Described = TypeVar("Described", bound=type)

_ALL = (*TWINS, CHLO)
CLASSES: dict[str, dict[str, Any]] = {}
"""By an attribute's name without its dialect, such as "dot": its class in each dialect that has it."""


class _Declared(Attribute):
    """Tells type checkers what `Dialect.attribute` makes of a class: an attribute that takes its fields."""

    if TYPE_CHECKING:
        layout: Layout

        def __init__(self, *fields: Any, **named: Any) -> None: ...


def _attribute(name: str, dialects: tuple[Dialect, ...] = TWINS, **options: Any) -> Callable[[Described], Described]:
    def declare(described: Any) -> Any:
        is_enum = list(described.__annotations__) == ["value"]
        described.for_kernels = (lambda self: self.value) if is_enum else (lambda self: in_dialect(self, "stablehlo"))
        CLASSES[name] = {dialect.name: dialect.attribute(name, **options)(described) for dialect in dialects}
        return CLASSES[name][dialects[0].name]

    return declare


def _enum(name: str, dialects: tuple[Dialect, ...] = TWINS) -> Callable[[Described], Described]:
    return _attribute(name, dialects, positional="value", brackets=False)


def in_dialect(attribute: Attribute, dialect: str) -> Attribute:
    """The attribute's twin in a dialect, or the attribute itself if it has none there."""
    layout: Layout | None = getattr(attribute, "layout", None)
    twins = CLASSES.get(layout.name.partition(".")[2], {}) if layout else {}
    if layout is None or dialect not in twins or layout.made is twins[dialect] or layout.made not in twins.values():
        return attribute
    fields = [getattr(attribute, name) for name in layout.fields]
    twin: Attribute = twins[dialect](*[in_dialect(x, dialect) if isinstance(x, Attribute) else x for x in fields])
    return twin


# Enums


@_enum("comparison_direction", _ALL)
class ComparisonDirection(_Declared):
    value: Literal["EQ", "NE", "GE", "GT", "LE", "LT"]


@_enum("comparison_type", _ALL)
class ComparisonType(_Declared):
    value: Literal["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"]


@_enum("precision", _ALL)
class Precision(_Declared):
    value: Literal["DEFAULT", "HIGH", "HIGHEST"]


@_enum("fft_type")
class FftType(_Declared):
    value: Literal["FFT", "IFFT", "RFFT", "IRFFT"]


@_enum("rng_algorithm")
class RngAlgorithm(_Declared):
    value: Literal["DEFAULT", "THREE_FRY", "PHILOX"]

    def spell(self, show: Speller) -> str:
        return notation.spell_rng_kind(self.layout.name, self.value)


@_enum("rng_distribution")
class RngDistribution(_Declared):
    value: Literal["UNIFORM", "NORMAL"]

    def spell(self, show: Speller) -> str:
        return notation.spell_rng_kind(self.layout.name, self.value)


@_enum("transpose")
class Transpose(_Declared):
    value: Literal["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"]


@_attribute("result_accuracy_mode", positional="value")
class ResultAccuracyMode(_Declared):
    value: Literal["DEFAULT", "HIGHEST", "TOLERANCE"]


@_enum("custom_call_schedule", (MHLO,))
class CustomCallSchedule(_Declared):
    value: Literal["NONE", "LATEST", "EARLIEST"]


@_enum("kind", (MHLO,))
class DomainKind(_Declared):
    value: Literal["sharding"]


@_enum("fusion_kind", (MHLO,))
class FusionKind(_Declared):
    value: Literal["kLoop", "kInput", "kOutput", "kCustom"]


# Dimension numbers


@_attribute("dot")
class DotDimensions(_Declared):
    lhs_batching_dimensions: Ints = ()
    rhs_batching_dimensions: Ints = ()
    lhs_contracting_dimensions: Ints = ()
    rhs_contracting_dimensions: Ints = ()


@_attribute("conv")
class ConvDimensions(_Declared):
    input_batch_dimension: int = 0
    input_feature_dimension: int = 0
    input_spatial_dimensions: Ints = ()
    kernel_input_feature_dimension: int = 0
    kernel_output_feature_dimension: int = 0
    kernel_spatial_dimensions: Ints = ()
    output_batch_dimension: int = 0
    output_feature_dimension: int = 0
    output_spatial_dimensions: Ints = ()

    @property
    def layouts(self) -> tuple[Ints, Ints, Ints]:
        """For the input, the kernel and the output: the two dimensions that have letters, then the spatial ones."""
        return (
            (self.input_batch_dimension, self.input_feature_dimension, *self.input_spatial_dimensions),
            (
                self.kernel_input_feature_dimension,
                self.kernel_output_feature_dimension,
                *self.kernel_spatial_dimensions,
            ),
            (self.output_batch_dimension, self.output_feature_dimension, *self.output_spatial_dimensions),
        )

    @staticmethod
    def as_fields(text: str) -> str:
        return notation.convolution_fields(text)

    def spell(self, show: Speller) -> str:
        body = notation.spell_convolution(self.layouts) or f"raw {self.layout.spell_fields(self, show)}"
        return f"{self.layout.name}<{body}>"


@_attribute("gather")
class GatherDimensions(_Declared):
    offset_dims: Ints = ()
    collapsed_slice_dims: Ints = ()
    operand_batching_dims: Ints = ()
    start_indices_batching_dims: Ints = ()
    start_index_map: Ints = ()
    index_vector_dim: int = 0


@_attribute("scatter")
class ScatterDimensions(_Declared):
    update_window_dims: Ints = ()
    inserted_window_dims: Ints = ()
    input_batching_dims: Ints = ()
    scatter_indices_batching_dims: Ints = ()
    scatter_dims_to_operand_dims: Ints = ()
    index_vector_dim: int = 0


@CHLO.attribute("ragged_dot")
class RaggedDotDimensions(_Declared):
    lhs_batching_dimensions: Ints = ()
    rhs_batching_dimensions: Ints = ()
    lhs_contracting_dimensions: Ints = ()
    rhs_contracting_dimensions: Ints = ()
    lhs_ragged_dimensions: Ints = ()
    rhs_group_dimensions: Ints = ()


@MHLO.attribute("ragged_dot")
class MhloRaggedDotDimensions(_Declared):
    dot_dimension_numbers: Attribute
    lhs_ragged_dimensions: Ints = ()
    rhs_group_dimensions: Ints = ()


# The rest


@_attribute("channel_handle")
class ChannelHandle(_Declared):
    """`type` is 1 between devices, 2 from a device to the host, and 3 from the host to a device."""

    handle: int
    type: int


@_attribute("dot_algorithm")
class DotAlgorithm(_Declared):
    lhs_precision_type: Type
    rhs_precision_type: Type
    accumulation_type: Type
    lhs_component_count: int
    rhs_component_count: int
    num_primitive_operations: int
    allow_imprecise_accumulation: bool

    def verify(self) -> None:
        if min(self.lhs_component_count, self.rhs_component_count, self.num_primitive_operations) < 1:
            raise ValueError("its counts must be positive")


@_attribute("output_operand_alias")
class OutputOperandAlias(_Declared):
    output_tuple_indices: Ints
    operand_index: int
    operand_tuple_indices: Ints


@_attribute("result_accuracy")
class ResultAccuracy(_Declared):
    atol: float = 0.0
    rtol: float = 0.0
    ulps: int = 0
    mode: Attribute

    def verify(self) -> None:
        if not isinstance(mode := in_dialect(self.mode, "stablehlo"), ResultAccuracyMode):
            raise ValueError(f"'{self.mode}' is no result_accuracy_mode")
        if min(self.atol, self.rtol, self.ulps) < 0:
            raise ValueError("a tolerance cannot be negative")
        if mode.value != "TOLERANCE" and (self.atol or self.rtol or self.ulps):
            raise ValueError(f"the mode {mode.value} takes no tolerance")


@_attribute("type_extensions")
class Bounds(_Declared):
    """The encoding of a tensor type: the greatest size of each dimension, or `DYNAMIC`."""

    bounds: Ints

    def verify(self) -> None:
        if min(self.bounds, default=0) < DYNAMIC:
            raise ValueError("a bound cannot be negative")

    @staticmethod
    def as_fields(text: str) -> str:
        return (text if "=" in text else f"bounds = [{text}]").replace("?", str(DYNAMIC))

    def spell(self, show: Speller) -> str:
        sizes = ", ".join(["?" if bound == DYNAMIC else str(bound) for bound in self.bounds])
        return f"#stablehlo.bounds<{sizes}>" if type(self) is Bounds else f"{self.layout.name}<bounds = [{sizes}]>"


STRUCTURED.put("#stablehlo.bounds", Bounds.layout)
