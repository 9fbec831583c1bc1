"""Build replicated TPU graphs, and record what TensorFlow's clustering bridge makes of them.

    python scripts/make_tpu_graphs.py OUT_DIR [NAME ...]

Needs tensorflow-cpu==2.21.0, and no TPU. Each graph gives NAME.mlir and NAME.expected.mlir, which is
what `tfx-opt NAME.mlir -tf-replicated-clustering-bridge-v2` should print.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tensorflow as tf
from tensorflow.python.compiler.xla.experimental import xla_sharding
from tensorflow.python.pywrap_mlir import experimental_run_pass_pipeline, import_graphdef
from tensorflow.python.tpu import device_assignment, topology

v1 = tf.compat.v1
outside = v1.tpu.outside_compilation
Step = Callable[[tf.Tensor], object]

OPTIMIZERS = {
    "sgd": lambda: v1.train.GradientDescentOptimizer(0.1),
    "nesterov": lambda: v1.train.MomentumOptimizer(0.1, 0.9, use_nesterov=True),
    "adam": v1.train.AdamOptimizer,
    "adagrad": lambda: v1.train.AdagradOptimizer(0.1),
    "rmsprop": lambda: v1.train.RMSPropOptimizer(0.1),
    "centered_rmsprop": lambda: v1.train.RMSPropOptimizer(0.1, centered=True),
    "ftrl": lambda: v1.train.FtrlOptimizer(0.1),
    "proximal_adagrad": lambda: v1.train.ProximalAdagradOptimizer(0.1),
}


def variable(name: str, shape: tuple[int, ...] = (4, 4)) -> tf.Variable:
    return v1.get_variable(name, shape, use_resource=True)


def training(optimizer: str) -> Step:
    weights = [variable("w0"), variable("w1")]
    method = OPTIMIZERS[optimizer]()

    def step(x: tf.Tensor) -> tf.Tensor:
        loss = tf.reduce_mean(tf.square(tf.tanh(x @ weights[0]) @ weights[1]))
        gradients = map(v1.tpu.cross_replica_sum, tf.gradients(loss, weights))
        with tf.control_dependencies([method.apply_gradients(zip(gradients, weights))]):
            return tf.identity(loss)

    return step


def training_loop() -> Step:
    step = training("sgd")
    return lambda x: tf.while_loop(lambda i, _: i < 10, lambda i, total: (i + 1, total + step(x)), [0, 0.0])[1]


def branch_around_host_op() -> Step:
    return lambda x: tf.cond(tf.reduce_sum(x) > 0, lambda: outside(tf.sin, x * 2) + 1, lambda: -x)


def two_branches() -> Step:
    def step(x: tf.Tensor) -> tf.Tensor:
        positive = tf.reduce_sum(x) > 0
        y = tf.cond(positive, lambda: outside(tf.sin, x * 2), lambda: -x)
        return y * tf.cond(positive, lambda: outside(tf.cos, x * 3), lambda: x + 1)

    return step


def loop_around_host_op() -> Step:
    return lambda x: tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, outside(tf.cos, y * y) + x), [0, x])[1]


def head_and_tail() -> Step:
    return lambda x: outside(tf.exp, tf.tanh(outside(tf.abs, x)) * 3)


def host_ops_in_a_row() -> Step:
    return lambda x: outside(lambda a: tf.cos(a) + a, outside(tf.sin, x @ x) @ x) * x


def soft_placement() -> Step:
    return lambda x: tf.strings.to_number(tf.strings.as_string(x * 2)) + x


def printing() -> Step:
    def step(x: tf.Tensor) -> tf.Tensor:
        with tf.control_dependencies([outside(lambda y: tf.print("sum", y), tf.reduce_sum(x))]):
            return x + 1

    return step


def conditional_update() -> Step:
    total = variable("total")
    return lambda x: tf.cond(tf.reduce_max(x) > 1, lambda: total.assign_add(x) * 1, lambda: total * x)


def switch_case() -> Step:
    state = variable("state")
    branches = lambda x: [lambda: x + state, lambda: state.assign(x) * 2, lambda: -x]  # noqa: E731
    return lambda x: tf.switch_case(tf.cast(x[0, 0], tf.int32), branches(x))


def nested_functions() -> Step:
    weight, count = variable("w"), variable("count", ())

    @tf.function
    def layer(x: tf.Tensor) -> tf.Tensor:
        count.assign_add(1.0)
        return tf.nn.relu(x @ weight)

    return tf.function(lambda x: layer(layer(x)))


def write_only() -> Step:
    last = variable("last")
    return lambda x: (x * 2, last.assign(x, read_value=False))


def gather_and_scatter() -> Step:
    table = variable("table", (10, 4))

    def step(x: tf.Tensor) -> tuple[tf.Tensor, tf.Operation]:
        rows = tf.argmax(x, 1, tf.int32)
        return tf.gather(table, rows), table.scatter_update(tf.IndexedSlices(x, rows)).op

    return step


def convolution() -> Step:
    kernel, scale = variable("kernel", (2, 2, 1, 3)), variable("scale", (3,))

    def step(x: tf.Tensor) -> tuple[tf.Tensor, tf.Operation]:
        image = tf.nn.conv2d(tf.reshape(x, [1, 4, 4, 1]), kernel, 1, "SAME")
        image = v1.nn.fused_batch_norm(image, scale, tf.zeros([3]))[0]
        loss = tf.reduce_sum(tf.nn.softmax(tf.nn.dropout(tf.nn.max_pool2d(image, 2, 2, "VALID"), 0.5, seed=1)))
        return loss, OPTIMIZERS["sgd"]().minimize(loss)

    return step


def tensor_array() -> Step:
    return lambda x: tf.scan(lambda total, row: total + tf.tanh(row), x)


def sharded() -> Step:
    weight = variable("w")
    return lambda x: xla_sharding.split(xla_sharding.split(x, 0, 2, use_sharding_op=True) @ weight, 1, 2)


def build(make_step: Callable[[], Step], replicas: int = 2, cores: int = 1, computations: int = 1) -> str:
    """The graph that runs a step on each replica's own input, as text."""
    chips = replicas * cores
    layout = topology.Topology(mesh_shape=[chips, 1, 1, 1], device_coordinates=[[[i, 0, 0, 0] for i in range(chips)]])
    assignment = device_assignment.device_assignment(layout, [cores, 1, 1, 1], num_replicas=replicas)
    names = [f"x{i}" for i in range(replicas)]
    with tf.Graph().as_default() as graph:
        v1.set_random_seed(0)
        step = make_step()
        values = [[v1.placeholder(tf.float32, [4, 4], name=name)] for name in names]
        for _ in range(computations):
            values = v1.tpu.replicate(step, values, device_assignment=assignment if cores > 1 else None)
        tf.add_n([outputs[0] for outputs in values], name="y")
    text = import_graphdef(
        graph.as_graph_def(), "", False, input_names=names, output_names=["y"],
        input_data_types=["DT_FLOAT"] * replicas, input_data_shapes=["4,4"] * replicas,
    )  # fmt: skip
    devices = ["CPU:0", *[f"TPU:{i}" for i in range(chips)], "TPU_SYSTEM:0"]
    listed = ", ".join(f'"/job:localhost/replica:0/task:0/device:{device}"' for device in devices)
    return text.replace("attributes {", f"attributes {{tf.devices = [{listed}], ", 1)


def with_soft_placement() -> str:
    return build(soft_placement).replace("allow_soft_placement = false", "allow_soft_placement = true")


STEPS = [
    training_loop, branch_around_host_op, two_branches, loop_around_host_op, head_and_tail, host_ops_in_a_row,
    printing, conditional_update, switch_case, nested_functions, write_only, gather_and_scatter, convolution,
    tensor_array,
]  # fmt: skip
GRAPHS: dict[str, Callable[[], str]] = {
    **{name: partial(build, partial(training, name)) for name in OPTIMIZERS},
    **{step.__name__: partial(build, step) for step in STEPS},
    **{f"{step.__name__}_on_one_core": partial(build, step, replicas=1) for step in STEPS[:5]},
    "four_replicas": partial(build, partial(training, "sgd"), replicas=4),
    "two_computations": partial(build, conditional_update, computations=2),
    "sharded": partial(build, sharded, cores=2),
    "soft_placement": with_soft_placement,
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or GRAPHS:
        text = GRAPHS[name]()
        (folder / f"{name}.mlir").write_text(text)
        expected = experimental_run_pass_pipeline(text, "tf-replicated-clustering-bridge-v2", False)
        (folder / f"{name}.expected.mlir").write_text(expected)
