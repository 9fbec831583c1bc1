"""Writes a program as a SavedModel."""

from __future__ import annotations

from pathlib import Path

import tensorflow as tf
from lite_checks.judging import SIGNATURE
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

from program_checks.programs import Program


def save(program: Program, folder: Path, *, as_object: bool) -> None:
    """As TensorFlow 2 saves an object, or, which takes far less time, as TensorFlow 1 saves a session's graph."""
    root, variables = tf.Module(), program.new_variables()
    specs = [tf.TensorSpec(value.shape, value.dtype, value.name) for value in program.inputs]
    function = tf.function(program.function(variables), autograph=False).get_concrete_function(*specs)
    if as_object or variables:
        root.state = variables
        tf.saved_model.save(root, str(folder), function)
        return
    model = SavedModel(saved_model_schema_version=1)
    meta_graph = model.meta_graphs.add(graph_def=function.graph.as_graph_def())
    meta_graph.meta_info_def.tags.append("serve")
    signature, describe = meta_graph.signature_def[SIGNATURE], tf.compat.v1.saved_model.build_tensor_info
    with function.graph.as_default():
        for value, tensor in zip(program.inputs, function.inputs):
            signature.inputs[value.name].CopyFrom(describe(tensor))
        for name, tensor in zip(sorted(program.outputs), function.outputs):
            signature.outputs[name].CopyFrom(describe(tensor))
    folder.mkdir(parents=True)
    (folder / "saved_model.pb").write_bytes(model.SerializeToString())
