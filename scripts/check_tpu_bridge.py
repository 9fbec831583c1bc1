"""Take replicated graphs through the whole TPU bridge, and check the GraphDefs with TensorFlow.

    TF_VENV/bin/python scripts/check_tpu_bridge.py [GRAPH.mlir ...]

Run it with a Python that has tensorflow-cpu==2.21.0, and with tfx-opt on PATH. It needs no TPU. TensorFlow must
import each graph, verify the module that each compile op carries, and read its metadata. With no file, the script
takes some graphs of `make_tpu_graphs.py`.
"""

from __future__ import annotations

import argparse
import mmap
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import tensorflow as tf
from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory
from make_tpu_graphs import GRAPHS

SAMPLES = ["adam", "training_loop", "loop_around_host_op", "head_and_tail_on_one_core", "two_computations", "sharded"]
METADATA_FILE = "tensorflow/core/protobuf/tpu/compile_metadata.proto"
LAST_FIELD = b"b\x06proto3"


def load_descriptor(name: str, libraries: list[mmap.mmap]) -> None:
    """The wheel has no Python module for some messages, but its C++ libraries hold their descriptors."""
    pool = descriptor_pool.Default()
    try:
        pool.FindFileByName(name)
    except KeyError:
        first_fields = descriptor_pb2.FileDescriptorProto(name=name).SerializeToString() + b"\x12"
        library, start = next((each, start) for each in libraries if (start := each.find(first_fields)) >= 0)
        data = library[start : library.find(LAST_FIELD, start) + len(LAST_FIELD)]
        for needed in descriptor_pb2.FileDescriptorProto.FromString(data).dependency:
            load_descriptor(needed, libraries)
        pool.AddSerializedFile(data)


@cache
def metadata_class() -> type[message.Message]:
    libraries = []
    for path in sorted(Path(tf.__file__).parent.glob("libtensorflow_*.so.2"), reverse=True):
        with path.open("rb") as file:
            libraries.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    load_descriptor(METADATA_FILE, libraries)
    descriptor = descriptor_pool.Default().FindMessageTypeByName("tensorflow.tpu.TPUCompileMetadataProto")
    return message_factory.GetMessageClass(descriptor)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def check_compilation(node: tf.compat.v1.NodeDef, executes: Counter[str]) -> None:
    text, data = node.attr["mlir_module"].s, node.attr["metadata"].s
    printed = tf.mlir.experimental.run_pass_pipeline(text.decode(), "")
    metadata = metadata_class().FromString(data)
    metadata.DiscardUnknownFields()
    require(metadata.SerializeToString() == data, "the metadata has fields that TensorFlow does not know")
    (signature,) = [line for line in printed.splitlines() if "func.func @main(" in line]
    require(signature.count("%arg") == len(metadata.args), "the metadata does not list the arguments of @main")
    fingerprint = int.from_bytes(tf.fingerprint([text]).numpy().tobytes(), "little")
    require(metadata.mlir_fingerprint == fingerprint, "the fingerprint is not the module's")
    require(node.attr["num_computations"].i == metadata.num_cores_per_replica, "a core has no program")
    for core in range(metadata.num_cores_per_replica):
        # A function's nodes name their inputs by port, and a graph's by number.
        runs = executes[f"{node.name}:{core + 1}"] + executes[f"{node.name}:program:{core}"]
        require(runs == metadata.num_replicas, f"core {core} is executed by {runs} of {metadata.num_replicas} replicas")


def check(source: Path, output: Path) -> None:
    command = ["tfx-opt", source, "-tf-tpu-bridge", "-o", output]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    require(not done.returncode, done.stderr)
    graph_def = tf.compat.v1.GraphDef.FromString(output.read_bytes())
    with tf.Graph().as_default():
        tf.import_graph_def(graph_def, name="")
    compilations = 0
    for nodes in [graph_def.node, *[function.node_def for function in graph_def.library.function]]:
        executes = Counter[str]()
        for node in nodes:
            require(not node.op.startswith("TPUReplicate"), f"a {node.op} is left")
            if node.op.startswith("TPUExecute"):
                require(":TPU:" in node.device, f"{node.name} is not on a TPU")
                executes[node.input[len(node.attr["Targs"].list.type)]] += 1
        for node in nodes:
            if node.op == "_TPUCompileMlir":
                check_compilation(node, executes)
                compilations += 1
    require(compilations, "nothing is compiled")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("graphs", nargs="*", type=Path)
    graphs, failures = parser.parse_args().graphs, 0
    with tempfile.TemporaryDirectory() as scratch:
        if not graphs:
            graphs = [Path(scratch, f"{name}.mlir") for name in SAMPLES]
            for graph in graphs:
                graph.write_text(GRAPHS[graph.stem]())
        for graph in graphs:
            try:
                check(graph, Path(scratch, "exported.pb"))
                print(f"{graph.stem}: ok", flush=True)
            except (ValueError, message.DecodeError, tf.errors.OpError) as error:
                print(f"{graph.stem}: FAILED: {str(error)[:1500]}", flush=True)
                failures += 1
    print(f"{len(graphs)} graphs, {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
