"""Write the data files of tfx_opt/dialects/tf/protos/ from TensorFlow's wheel.

    PYTHONPATH=. python scripts/generate_protos.py

Run it with a Python that has tensorflow-cpu==2.21.0. `messages.binpb` is a FileDescriptorSet with
the messages named below and those they contain, and `hlo_messages.binpb` is another for HLO.
`op_defs.binpb` maps op names to serialized OpDefs.
"""

from __future__ import annotations

import importlib
import re
from collections.abc import Iterable
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, text_format
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FileDescriptor

from tfx_opt.dialects.tf import protos

ROOTS = {
    "tensorflow.core.framework.graph_pb2": ["GraphDef"],
    "tensorflow.core.framework.graph_debug_info_pb2": ["GraphDebugInfo"],
    "tensorflow.core.framework.op_def_pb2": ["OpList"],
    "tensorflow.core.framework.variable_pb2": ["VariableDef"],
    "tensorflow.core.protobuf.saved_model_pb2": ["SavedModel"],
    "tensorflow.core.protobuf.tensor_bundle_pb2": ["BundleHeaderProto", "BundleEntryProto"],
    "tensorflow.core.protobuf.trackable_object_graph_pb2": ["TrackableObjectGraph"],
    "tensorflow.core.protobuf.tpu.topology_pb2": ["TopologyProto"],
    "tensorflow.core.protobuf.tpu.tpu_embedding_configuration_pb2": ["TPUEmbeddingConfiguration"],
    "tensorflow.core.util.quantization.uniform_quant_ops_attr_pb2": ["UniformQuantizedConvolutionDimensionNumbersAttr"],
    "tensorflow.compiler.xla.xla_data_pb2": ["OpSharding", "DeviceAssignmentProto"],
}
HLO_ROOTS = {"tensorflow.compiler.xla.service.hlo_pb2": ["HloModuleProto"]}

# Our own container: reading it splits the table without decoding any OpDef.
OP_TABLE_FILE = """
name: "tfx/op_table.proto" package: "tfx" syntax: "proto3"
message_type {
  name: "OpTable"
  field { name: "ops" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".tfx.OpTable.OpsEntry" }
  nested_type {
    name: "OpsEntry" options { map_entry: true }
    field { name: "key" number: 1 label: LABEL_OPTIONAL type: TYPE_STRING }
    field { name: "value" number: 2 label: LABEL_OPTIONAL type: TYPE_BYTES }
  }
}
"""

# The wheel has no Python module for this message. These are the fields that we use; others survive as unknown ones.
COMPILE_METADATA_FILE = """
name: "tfx/compile_metadata.proto" package: "tensorflow.tpu" syntax: "proto3"
dependency: ["tensorflow/core/framework/tensor_shape.proto", "tensorflow/core/framework/types.proto"]
dependency: "xla/xla_data.proto"
message_type {
  name: "TPUCompileOptions"
  field { name: "matrix_unit_operand_precision" number: 1 type_name: "Precision" }
  enum_type {
    name: "Precision"
    value: [{ name: "DEFAULT" number: 0 }, { name: "BFLOAT16" number: 1 }, { name: "FLOAT32" number: 2 }]
    value: { name: "TENSOR_FLOAT32" number: 3 }
  }
}
message_type {
  name: "TPUCompileMetadataProto"
  field { name: "args" number: 1 label: LABEL_REPEATED type_name: "Arg" }
  field { name: "retvals" number: 2 label: LABEL_REPEATED type_name: "Retval" }
  field { name: "num_replicas" number: 3 type: TYPE_INT32 }
  field { name: "num_cores_per_replica" number: 4 type: TYPE_INT32 }
  field { name: "device_assignment" number: 8 type_name: ".xla.DeviceAssignmentProto" }
  field { name: "step_marker_location" number: 12 type_name: "StepMarkerLocation" }
  field { name: "use_spmd_for_xla_partitioning" number: 15 type: TYPE_BOOL }
  field { name: "mlir_fingerprint" number: 17 type: TYPE_UINT64 }
  field { name: "compile_options" number: 21 type_name: "TPUCompileOptions" }
  enum_type {
    name: "StepMarkerLocation"
    value: [{ name: "STEP_MARK_AT_ENTRY" number: 0 }, { name: "STEP_MARK_AT_TOP_LEVEL_WHILE_LOOP" number: 1 }]
    value: [{ name: "STEP_MARK_NONE" number: 2 }, { name: "STEP_MARK_AT_SECOND_LEVEL_WHILE_LOOP" number: 3 }]
  }
  nested_type { name: "Retval" field { name: "sharding" number: 1 type_name: ".xla.OpSharding" } }
  nested_type {
    name: "Arg"
    field { name: "dtype" number: 1 type_name: ".tensorflow.DataType" }
    field { name: "shape" number: 2 type_name: ".tensorflow.TensorShapeProto" }
    field { name: "kind" number: 3 type_name: "Kind" }
    field { name: "sharding" number: 4 type_name: ".xla.OpSharding" }
    field { name: "is_same_data_across_replicas" number: 5 type: TYPE_BOOL }
    field { name: "enable_xla_sharding" number: 6 type_name: "EnableXlaSharding" }
    field { name: "retval_index_for_sharding" number: 8 type: TYPE_INT32 }
    field { name: "unrestricted_layout" number: 9 type: TYPE_BOOL }
    field { name: "is_bounded_dynamic_dim" number: 12 label: LABEL_REPEATED type: TYPE_BOOL }
    enum_type {
      name: "Kind"
      value: [{ name: "INVALID" number: 0 }, { name: "PARAMETER" number: 1 }, { name: "VARIABLE" number: 2 }]
      value: { name: "GUARANTEED_CONSTANT" number: 3 }
    }
    enum_type {
      name: "EnableXlaSharding"
      value: [{ name: "DISALLOWED" number: 0 }, { name: "TENTATIVE" number: 1 }, { name: "ALLOWED" number: 2 }]
    }
  }
}
"""


def outermost(item: Descriptor | EnumDescriptor) -> Descriptor | EnumDescriptor:
    return outermost(item.containing_type) if item.containing_type else item


def contained_types(message: Descriptor) -> Iterable[Descriptor | EnumDescriptor]:
    for field in message.fields:
        if item := field.message_type or field.enum_type:
            yield outermost(item)
    for nested in message.nested_types:
        yield from contained_types(nested)


def needed_types(roots: dict[str, list[str]]) -> dict[str, Descriptor | EnumDescriptor]:
    pending = [getattr(importlib.import_module(path), name).DESCRIPTOR for path in roots for name in roots[path]]
    found = {}
    while pending:
        item = pending.pop()
        if item.full_name not in found:
            found[item.full_name] = item
            pending += contained_types(item) if isinstance(item, Descriptor) else []
    return found


def descriptor_set(roots: dict[str, list[str]], *own_files: str) -> descriptor_pb2.FileDescriptorSet:
    """The files that define the needed types, cut down to those types, each after the files it imports."""
    needed = needed_types(roots)
    files = {item.file.name: item.file for item in needed.values()}
    result, done = descriptor_pb2.FileDescriptorSet(), set()

    def add(file: FileDescriptor) -> None:
        if file.name in done:
            return
        done.add(file.name)
        messages = [item for item in file.message_types_by_name.values() if item.full_name in needed]
        imports = sorted({item.file.name for message in messages for item in contained_types(message)} - {file.name})
        for name in imports:
            add(files[name])
        whole = descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb)
        result.file.add(
            name=whole.name,
            package=whole.package,
            syntax=whole.syntax or None,
            edition=whole.edition or None,
            dependency=imports,
            message_type=[item for item in whole.message_type if f"{file.package}.{item.name}" in needed],
            enum_type=[item for item in whole.enum_type if f"{file.package}.{item.name}" in needed],
        )

    for name in sorted(files):
        add(files[name])
    for text in own_files:
        text_format.Parse(text, result.file.add())
    return result


def op_table() -> bytes:
    """Every registered op but the wheel's own test ops, without its documentation."""
    from tensorflow.python.client import pywrap_tf_session as session
    from tensorflow.python.framework import test_ops

    test_names = set(re.findall(r'tf_export\("raw_ops\.(\w+)"\)', Path(test_ops.__file__).read_text()))
    table = protos.new("tfx.OpTable")
    for op in protos.decode("OpList", session.TF_GetBuffer(session.TF_GetAllOpList())).op:
        op.summary = ""
        for part in [op, *op.input_arg, *op.output_arg, *op.attr]:
            part.description = ""
        if op.name not in test_names:
            table.ops[op.name] = op.SerializeToString(deterministic=True)
    print(f"{len(table.ops)} ops")
    return table.SerializeToString(deterministic=True)


def write_messages(path: Path, files: descriptor_pb2.FileDescriptorSet) -> None:
    pool = descriptor_pool.DescriptorPool()
    for file in files.file:
        pool.Add(file)  # Fails if the cut removed something that is needed.
    path.write_bytes(files.SerializeToString(deterministic=True))
    print(f"{sum(len(file.message_type) for file in files.file)} messages in {len(files.file)} files")


def main() -> None:
    folder = Path(protos.__file__).parent
    write_messages(folder / protos.MESSAGES, descriptor_set(ROOTS, OP_TABLE_FILE, COMPILE_METADATA_FILE))
    write_messages(folder / protos.HLO_MESSAGES, descriptor_set(HLO_ROOTS))
    (folder / "op_defs.binpb").write_bytes(op_table())


if __name__ == "__main__":
    main()
