"""Time the import of a 100 MB frozen graph as a whole process, beside TensorFlow's importer.

python benchmarks/graph_import.py [--tensorflow-python TF_VENV/bin/python]
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import tempfile
from pathlib import Path

from compare import compare

from tfx_opt.dialects.tf import protos

MEGABYTES = 100
LAYER_COUNTS = (1, 100, 5000)
# The public convert_graph_def goes through text. This is the same importer without that cost in Python.
TENSORFLOW = """
import sys
from tensorflow.python.pywrap_mlir import ImportGraphDef
with open(sys.argv[1], "rb") as file:
    text = ImportGraphDef(file.read(), b"", False, b"x", b"DT_FLOAT", sys.argv[2].encode(), b"y")
sys.stdout.write(text)
"""


def width_of(layers: int) -> int:
    return int((MEGABYTES * 1e6 / 4 / layers) ** 0.5)


def write_dense_layers(path: Path, layers: int) -> None:
    graph, width = protos.new("GraphDef", versions={"producer": 2474}), width_of(layers)

    def add(name: str, op: str, *inputs: str) -> protos.Proto:
        node = graph.node.add(name=name, op=op, input=inputs)
        node.attr["T" if inputs else "dtype"].type = "DT_FLOAT"
        return node

    last = add("x", "Placeholder").name
    for layer in range(layers):
        tensor = add(f"w{layer}", "Const").attr["value"].tensor
        tensor.dtype, tensor.tensor_content = "DT_FLOAT", os.urandom(4 * width * width)
        tensor.tensor_shape.dim.add(size=width), tensor.tensor_shape.dim.add(size=width)
        last = add(f"relu{layer}", "Relu", add(f"product{layer}", "MatMul", last, f"w{layer}").name).name
    add("y", "Identity", last)
    path.write_bytes(protos.encode(graph))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tensorflow-python")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for layers in LAYER_COUNTS:
            path, shape = Path(folder, "frozen.pb"), f"1,{width_of(layers)}"
            # In a process of its own, because a child's peak memory starts from its parent's.
            writer = multiprocessing.Process(target=write_dense_layers, args=(path, layers))
            writer.start()
            writer.join()
            flags = ["-tf-input-arrays=x", f"-tf-input-shapes={shape}", "-tf-output-arrays=y"]
            commands = {"tfx-opt": ["tfx-translate", "-graphdef-to-mlir", str(path), *flags]}
            if arguments.tensorflow_python:
                commands["TensorFlow"] = [arguments.tensorflow_python, "-c", TENSORFLOW, str(path), shape]
            compare(f"{path.stat().st_size / 1e6:.0f} MB in {3 * layers + 2} nodes", commands, arguments.runs)


if __name__ == "__main__":
    main()
