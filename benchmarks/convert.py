"""Freeze a SavedModel with tfx-convert, and with TensorFlow and Grappler. Compare the processes and their results.

    python benchmarks/convert.py --tensorflow-python TF_VENV/bin/python [SAVED_MODEL]

With no model, it is Keras's ResNet-50, with random weights, for one image of 224 by 224.
"""

from __future__ import annotations

import subprocess
from pathlib import Path

from compare import compare
from workbench import workbench

FREEZE = """
import sys, tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2
from tensorflow.python.grappler import tf_optimizer
model = tf.saved_model.load(sys.argv[1])
frozen = convert_variables_to_constants_v2(model.signatures["serving_default"])
meta = tf.compat.v1.train.export_meta_graph(graph_def=frozen.graph.as_graph_def(), graph=frozen.graph)
for tensor in (*frozen.inputs, *frozen.outputs):
    meta.collection_def["train_op"].node_list.value.append(tensor.op.name)
config = tf.compat.v1.ConfigProto()
rewrites = config.graph_options.rewrite_options
rewrites.optimizers.extend(2 * ["constfold", "function", "arithmetic", "dependency", "pruning", "loop"])
rewrites.min_graph_nodes = -1
with open(sys.argv[2], "wb") as file:
    file.write(tf_optimizer.OptimizeGraph(config, meta).SerializeToString())
"""

LATENCY = """
import pathlib, statistics, sys, time, numpy as np, tensorflow as tf
calls, sizes = {}, {}
for path in map(pathlib.Path, sys.argv[1:]):
    graph = tf.compat.v1.GraphDef.FromString(path.read_bytes())
    with tf.Graph().as_default() as imported:
        tf.import_graph_def(graph, name="")
    ops = imported.get_operations()
    feeds = [op.outputs[0] for op in ops if op.type == "Placeholder"]
    fetches = [op.outputs[0] for op in ops if op.outputs and not any(y.consumers() for y in op.outputs)]
    inputs = [np.ones([size or 1 for size in x.shape], x.dtype.as_numpy_dtype) for x in feeds]
    calls[path.stem] = tf.compat.v1.Session(graph=imported).make_callable(fetches, feeds), inputs
    sizes[path.stem] = len(graph.node) + sum(len(function.node_def) for function in graph.library.function)
times = {name: [] for name in calls}
for _ in range(105):
    for name, (call, inputs) in calls.items():
        started = time.perf_counter()
        call(*inputs)
        times[name].append(1000 * (time.perf_counter() - started))
for name, all_ms in times.items():
    ms = all_ms[5:]
    print(f"{name}: {sizes[name]} nodes; a call takes {statistics.median(ms):.2f} ms, at best {min(ms):.2f} ms")
"""


def main() -> None:
    with workbench(__doc__, "ResNet50") as (model, scratch, tensorflow, runs):
        megabytes = sum(file.stat().st_size for file in Path(model, "variables").iterdir()) / 1e6
        print(f"weights: {megabytes:.0f} MB, so the limit on memory is {2 * megabytes + 100:.0f} MB", flush=True)
        ours, theirs = f"{scratch}/tfx-convert.pb", f"{scratch}/Grappler.pb"
        commands = {"tfx-opt": ["tfx-convert", model, "-o", ours], "TensorFlow": [*tensorflow, FREEZE, model, theirs]}
        compare("freeze and optimise", commands, runs)
        subprocess.run([*tensorflow, LATENCY, ours, theirs], check=True)


if __name__ == "__main__":
    main()
