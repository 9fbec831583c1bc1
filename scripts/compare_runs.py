"""Compare `tfx-run` with TensorFlow on whole programs: networks, training steps, v1 control flow, random graphs.

    python scripts/compare_runs.py [NAME_REGEX] [--models FOLDER] [--random N] [--keep FOLDER]

Needs tensorflow-cpu==2.21.0, and `tfx-run` and `tfx-opt` on PATH. `--models` adds each NAME.mlir that has a NAME.npz
of inputs and results beside it. Exits with 1 if any tensor is off by more than 1e-4 of its largest value.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "tests/unit")]

import keras  # noqa: E402
import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402
from random_graphs_forms import FORMS  # noqa: E402
from random_graphs_program import Generator  # noqa: E402
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2  # noqa: E402
from tensorflow.python.pywrap_mlir import import_graphdef  # noqa: E402

TOLERANCE = 1e-4
FUNCTIONALIZE = "-tf-functionalize-control-flow"
layers, v1 = keras.layers, tf.compat.v1


class Case(NamedTuple):
    text: str
    inputs: dict
    expected: dict


def numbered(stem, arrays):
    return {f"{stem}{index}": np.asarray(array) for index, array in enumerate(arrays)}


def floats(*shape):
    return np.random.default_rng(len(shape)).standard_normal(shape, np.float32)


def run_session(graph_def, feeds, fetches):
    config = v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True  # Grappler breaks some of the random graphs.
    with v1.Session(graph=tf.Graph(), config=config) as session:
        tf.import_graph_def(graph_def, name="")
        return session.run([f"{name}:0" for name in fetches], {f"{name}:0": x for name, x in feeds.items()})


def graph_case(graph_def, feeds, fetches):
    text = import_graphdef(
        graph_def,
        "",
        False,
        input_names=list(feeds),
        output_names=fetches,
        input_data_types=[{"f": "DT_FLOAT", "i": "DT_INT32", "b": "DT_BOOL"}[x.dtype.kind] for x in feeds.values()],
        input_data_shapes=[",".join(map(str, x.shape)) for x in feeds.values()],
    )
    return Case(text, feeds, numbered("out", run_session(graph_def, feeds, fetches)))


# Keras networks


def convolutional():
    image = keras.Input([12, 12, 3])
    x = layers.BatchNormalization()(layers.Conv2D(8, 3, padding="same", activation="relu")(image))
    x = layers.MaxPooling2D()(layers.DepthwiseConv2D(3, dilation_rate=2)(layers.ZeroPadding2D(2)(x)))
    x = layers.concatenate([layers.Conv2DTranspose(4, 3, 2, "same")(x), layers.UpSampling2D(2, None, "bilinear")(x)])
    x = layers.AveragePooling2D(3)(layers.SeparableConv2D(4, 3, activation="silu")(layers.Cropping2D(1)(x)))
    return keras.Model(image, layers.Dense(5, "softmax")(layers.Flatten()(x))), floats(4, 12, 12, 3)


def recurrent():
    tokens = keras.Input([7], dtype="int32")
    x = layers.Bidirectional(layers.LSTM(6, return_sequences=True))(layers.Embedding(20, 5, mask_zero=True)(tokens))
    return keras.Model(tokens, layers.Dense(5, "softmax")(layers.GRU(6)(x))), np.arange(28, dtype="i4").reshape(
        4, 7
    ) % 9


def attention():
    series = keras.Input([6, 8])
    x = layers.Conv1D(8, 3, padding="causal")(series)
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 4, use_bias=False)(x, x, use_causal_mask=True))
    x = layers.GlobalAveragePooling1D()(layers.Dense(8, "gelu")(x))
    return keras.Model(series, layers.Dense(5, "softmax")(x)), floats(4, 6, 8)


def frozen(network, lower_control_flow=False):
    model, example = network()
    concrete = tf.function(lambda x: model(x)).get_concrete_function(tf.TensorSpec(example.shape, example.dtype))
    function = convert_variables_to_constants_v2(concrete, lower_control_flow=lower_control_flow)
    feeds = {function.inputs[0].op.name: example}
    return graph_case(function.graph.as_graph_def(), feeds, [function.outputs[0].op.name])


def training_step(network, make_optimizer):
    """The second step, so that the optimizer's own variables matter."""
    (model, example), optimizer = network(), make_optimizer()
    optimizer.build(model.trainable_variables)

    @tf.function
    def step(x, y):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(keras.losses.sparse_categorical_crossentropy(y, model(x, training=True)))
        optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
        return loss

    arguments = [tf.constant(example), tf.range(4)]
    concrete = step.get_concrete_function(*arguments)
    concrete(*arguments)
    return function_case(concrete, arguments)


def resnet50():
    model, image = (
        keras.applications.ResNet50(weights=None, classifier_activation=None),
        tf.constant(floats(1, 224, 224, 3)),
    )
    return function_case(tf.function(lambda x: model(x)).get_concrete_function(image), [image])


def function_case(concrete, arguments):
    """The function's variables are given as they are now, and compared with what TensorFlow leaves in them."""
    variables = {id(variable.handle): variable for variable in concrete.variables}

    def state():
        return numbered("in", [*arguments, *[variables.get(id(each), each) for each in concrete.captured_inputs]])

    before, result = state(), concrete(*arguments)
    names = [f"in{index}" for index, each in enumerate(concrete.inputs) if each.dtype == tf.resource]
    expected = {"out0": result.numpy()} | {name: value for name, value in state().items() if name in names}
    return Case(tf.mlir.experimental.convert_function(concrete, ""), before, expected)


# TensorFlow 1 control flow


def branches(x):
    total = tf.reduce_sum(x)
    inner = lambda: v1.cond(total > 1, lambda: tf.tanh(x @ x), lambda: tf.exp(x) * x)  # noqa: E731
    y = v1.cond(total < 9, inner, lambda: -x)
    y = v1.case([(total > 50, lambda: y + 1), (total > -50, lambda: tf.sin(y) * y)], lambda: y, exclusive=False)
    return [y, *tf.gradients(y, x)]


def loops(x):
    def body(i, h):
        _, power = v1.while_loop(lambda j, _: j < i, lambda j, p: (j + 1, tf.tanh(p @ x)), [0, h])
        return i + 1, v1.cond(tf.equal(i % 2, 0), lambda: power * power, lambda: power + x)

    y = v1.while_loop(lambda i, _: i < 4, body, [0, x])[1]
    return [y, *tf.gradients(y, x)]


def tensor_arrays(x):
    y = tf.scan(lambda state, row: tf.tanh(state + row), tf.map_fn(tf.sin, x))
    grow = lambda rows: [tf.concat([rows, rows * 2], 0)]  # noqa: E731
    grown = v1.while_loop(lambda rows: tf.shape(rows)[0] < 20, grow, [x], [tf.TensorShape([None, 3])])
    return [y, *tf.gradients(y, x), tf.nest.flatten(grown)[0]]


def counters(x):
    variable = v1.get_variable("total", initializer=tf.zeros([3, 3]), use_resource=True)

    def body(i):
        update = v1.cond(i > 0, lambda: variable.assign_add(x), lambda: variable.assign(variable * 2))
        with tf.control_dependencies([update]):
            return i + 1

    with tf.control_dependencies([variable.assign(x)]):
        end = v1.while_loop(lambda i: i < 3, body, [tf.constant(0)])
    with tf.control_dependencies(tf.nest.flatten(end)):
        return [variable.read_value()]


def version_1(build):
    v1.disable_control_flow_v2()
    with tf.Graph().as_default() as graph:
        results = build(v1.placeholder(tf.float32, [3, 3], name="x"))
        fetches = [tf.identity(result, name=f"y{index}").op.name for index, result in enumerate(results)]
    v1.enable_control_flow_v2()
    return graph_case(graph.as_graph_def(), {"x": floats(3, 3)}, fetches)


def functionalized(make_case):
    case = make_case()
    return case._replace(text=tool("tfx-opt", FUNCTIONALIZE, input=case.text.encode()).decode())


def random_graph(seed, flavour, folder):
    text = Generator(seed, FORMS[flavour], variables=False, unranked=False).module(size=12)
    text = text.replace('"func.call"', '"tf.LegacyCall"').replace("callee =", "f =")
    matrices = np.random.default_rng(seed).standard_normal([2, 2, 2], np.float32)
    feeds = {"x": matrices[0], "y": matrices[1], "flag": np.array(seed % 2 == 0), "index": np.int32(seed % 4)}
    return exported(Case(text, feeds, {}), folder)


def exported(case, folder, *passes):
    """The same program, held to what TensorFlow computes for it as `tfx-opt` exports it."""
    tool("tfx-opt", *passes, "-o", folder / "graph.pb", input=case.text.encode())
    graph_def = v1.GraphDef.FromString((folder / "graph.pb").read_bytes())
    fetches = [name.removesuffix(":0") for name in re.search(r'\boutputs = "(.*?)"', case.text)[1].split(",")]
    return case._replace(expected=numbered("out", run_session(graph_def, case.inputs, fetches)))


def saved(path):
    arrays = dict(np.load(path))
    expected = {name: array for name, array in arrays.items() if name.startswith("out")}
    return Case(path.with_suffix(".mlir").read_text(), arrays, expected)


# Comparing


def tool(*command, input=None):
    return subprocess.run(command, input=input, capture_output=True, check=True).stdout


def child_seconds():
    """Processor time, which a busy machine affects less than the clock."""
    return os.times().children_user + os.times().children_system


def relative_error(expected, actual):
    if (expected.shape, expected.dtype) != (actual.shape, actual.dtype):
        return np.inf
    error = np.abs(expected.astype(float) - actual).max(initial=0) / (np.abs(expected).max(initial=0) or 1)
    return np.inf if np.isnan(error) else error


def compare(name, case, folder):
    model, inputs, outputs = (folder / f"{name}{suffix}" for suffix in (".mlir", ".npz", ".out.npz"))
    model.write_text(case.text)
    np.savez(inputs, **case.inputs)
    started = child_seconds()
    tool("tfx-run", model, "--inputs", inputs, "-o", outputs)
    seconds, actual = child_seconds() - started, np.load(outputs)
    error = max(relative_error(expected, actual[key]) for key, expected in case.expected.items())
    print(f"{name:36} {len(case.expected):3} tensors  error {error:.1e}  {seconds:.2f} s", flush=True)
    return error <= TOLERANCE


def all_cases(options, folder):
    optimizers = [keras.optimizers.Adam, keras.optimizers.RMSprop, partial(keras.optimizers.SGD, 0.1, 0.9)]
    cases = {path.stem: partial(saved, path) for path in sorted(options.models.glob("*.npz") if options.models else [])}
    for network, optimizer in zip((convolutional, recurrent, attention), optimizers):
        cases[f"{network.__name__}_frozen"] = partial(frozen, network)
        cases[f"{network.__name__}_training"] = partial(training_step, network, optimizer)
    cases["resnet50"] = resnet50
    old = {f"v1_{build.__name__}": partial(version_1, build) for build in (branches, loops, tensor_arrays, counters)}
    old["v1_recurrent"] = partial(frozen, recurrent, lower_control_flow=True)
    cases |= old | {f"{name}_functionalized": partial(functionalized, make) for name, make in old.items()}
    cases |= {
        f"{name}_exported": lambda make=make: exported(make(), folder, FUNCTIONALIZE) for name, make in old.items()
    }
    for flavour in ("executor", "v1"):
        cases |= {f"random_{flavour}_{n}": partial(random_graph, n, flavour, folder) for n in range(options.random)}
    return {name: make for name, make in cases.items() if re.search(options.pattern, name)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--models", type=Path)
    parser.add_argument("--random", type=int, default=5, help="the number of random graphs of each flavour")
    parser.add_argument("--keep", type=Path, help="leave the programs and their inputs in this folder")
    options, passed = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for name, make in all_cases(options, folder).items():
            keras.utils.set_random_seed(0)
            try:
                passed.append(compare(name, make(), folder))
            except subprocess.CalledProcessError as error:
                print(f"{name:36} failed: {error.stderr.decode()[:600]}", flush=True)
                passed.append(False)
    started = child_seconds()
    tool(sys.executable, "-c", "import tensorflow")
    print(f"{sum(passed)} of {len(passed)} agree. `import tensorflow` takes {child_seconds() - started:.2f} s.")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
