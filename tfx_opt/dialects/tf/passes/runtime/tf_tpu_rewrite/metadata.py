"""What the TPU's compiler is told about a cluster."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.compile_metadata import METADATA_MESSAGE
from tfx_opt.dialects.tf.ops.data_types import DTYPES
from tfx_opt.dialects.tf.ops.sharding import to_message
from tfx_opt.dialects.tf.ops.tf_type import drop_ref_and_subtypes, is_resource
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.placement import Placement, required
from tfx_opt.ir import TRUE, ArrayAttr, IntegerAttr, IntegerType, Operation, StringAttr, Type

_OPTIONS = "tpu_compile_options_proto"
_TOO_NARROW = (IntegerType(2), IntegerType(2, "ui"))
"""A graph can hold these, but TensorFlow gives none to a TPU."""


def describe(call: Operation, function: Func, placement: Placement) -> protos.Proto:
    metadata = protos.new(
        METADATA_MESSAGE,
        num_replicas=placement.replicas,
        num_cores_per_replica=placement.cores,
        device_assignment=placement.xla_assignment(),
        compile_options=_options(call),
    )
    marker = required(call, "step_marker_location", StringAttr).value
    if marker and marker not in metadata.StepMarkerLocation.DESCRIPTOR.values_by_name:
        raise call.error(f"bad 'step_marker_location' attribute with value '{marker}'")
    metadata.step_marker_location = marker or "STEP_MARK_AT_ENTRY"
    metadata.use_spmd_for_xla_partitioning = bool(required(call, "use_spmd_for_xla_partitioning", IntegerAttr).value)
    bounded = set(call.get_ints("_dynamic_arg_index") or ())
    shardings = _shardings(call, "input_sharding_configuration", len(call.operands))
    for index, (type, attributes) in enumerate(zip(call.operand_types, function.argument_attrs())):
        metadata.args.add(
            dtype=_data_type(call, index, type),
            shape={"unknown_rank": type.shape is None, "dim": [{"size": size} for size in type.shape or ()]},
            kind="VARIABLE" if is_resource(type) else "PARAMETER",
            sharding=shardings[index],
            is_same_data_across_replicas=attributes.get("mhlo.is_same_data_across_replicas") is TRUE,
            is_bounded_dynamic_dim=[index in bounded],
        )
    for sharding in _shardings(call, "output_sharding_configuration", len(call.results)):
        metadata.retvals.add(sharding=sharding)
    return metadata


def _options(call: Operation) -> protos.Proto | None:
    options = call.get_attr(_OPTIONS, StringAttr)
    try:
        return protos.decode("tpu.TPUCompileOptions", options.data) if options else None
    except protos.ProtoError:
        raise call.error(f"bad '{_OPTIONS}' attribute, not a binary TPUCompileOptions") from None


def _data_type(call: Operation, index: int, type: Type) -> int:
    element = drop_ref_and_subtypes(type).element
    if element not in DTYPES or element in _TOO_NARROW:
        raise call.error(f"failed to determine operand type at index {index}: Converting {element} to DataType failed")
    return DTYPES[element]


def _shardings(call: Operation, name: str, count: int) -> list[protos.Proto]:
    elements = required(call, name, ArrayAttr).elements
    if len(elements) != count:
        raise call.error(f"bad '{name}' attribute, expected array attribute of size {count}, got size {len(elements)}")
    messages = []
    for index, element in enumerate(elements):
        bad = f"bad '{name}' attribute at index {index}"
        if not isinstance(element, StringAttr):
            raise call.error(f"{bad}, not a string")
        if (message := to_message(element)) is None:
            shown = element.value if element.value.isprintable() else str(element)
            raise call.error(f"{bad} with value '{shown}': failed to parse to xla::OpSharding")
        messages.append(message)
    return messages
