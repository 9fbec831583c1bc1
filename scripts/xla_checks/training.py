"""Training steps, each saved with four calls that TensorFlow made of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from lite_checks.judging import Tensors, record_calls
from tensorflow.python.framework import op_def_registry

WORDS, WIDTH, BATCH, LENGTH = 200, 64, 4, 16


def _save_and_record(
    step: Callable[..., dict[str, tf.Tensor]], inputs: Tensors, folder: Path, kept: Sequence[tf.Variable] = ()
) -> None:
    """`kept` are the variables that `step` uses only by their handles."""
    specs = {key: tf.TensorSpec(array.shape, array.dtype, key) for key, array in inputs.items()}
    root, function = tf.Module(), tf.function(step, autograph=False).get_concrete_function(**specs)
    root.kept = [*function.variables, *kept]
    tf.saved_model.save(root, str(folder / "saved_model"), function)
    tensors = {key: tf.constant(array) for key, array in inputs.items()}
    record_calls(folder, [(inputs, {key: y.numpy() for key, y in function(**tensors).items()}) for _ in range(4)])


def transformer() -> keras.Model:
    tokens = keras.Input([LENGTH], dtype="int32")
    hidden = layers.Embedding(WORDS, WIDTH)(tokens)
    for _ in range(2):
        attended = layers.MultiHeadAttention(4, WIDTH // 4)(hidden, hidden, use_causal_mask=True)
        hidden = layers.LayerNormalization()(hidden + layers.Dropout(0.1)(attended))
        hidden = layers.LayerNormalization()(hidden + layers.Dense(WIDTH)(layers.Dense(4 * WIDTH, "gelu")(hidden)))
    return keras.Model(tokens, layers.Dense(WORDS)(hidden))


def build_training_step(folder: Path) -> None:
    """Each call draws a dropout mask and updates the weights and Adam's moments, so each loss depends on the last."""
    keras.utils.set_random_seed(0)
    model, optimizer = transformer(), keras.optimizers.Adam(0.01, global_clipnorm=1.0)
    optimizer.build(model.trainable_variables)

    def step(tokens: tf.Tensor, labels: tf.Tensor) -> dict[str, tf.Tensor]:
        with tf.GradientTape() as tape:
            logits = model(tokens, training=True)
            loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)(labels, logits)
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
        return {"loss": loss, "logits": logits}

    text = np.random.default_rng(0).integers(0, WORDS, (BATCH, LENGTH + 1), np.int32)
    _save_and_record(step, {"tokens": text[:, :-1], "labels": text[:, 1:]}, folder)


def _classes(module: object, base: type, *left_out: str) -> dict[str, type]:
    found = {name: each for name, each in vars(module).items() if isinstance(each, type) and issubclass(each, base)}
    return {name: each for name, each in found.items() if each is not base and name not in left_out}


def build_losses(folder: Path) -> None:
    """Each of Keras's losses, with its gradient. CTC, which takes sequences, is left out."""
    numbers = np.random.default_rng(0)

    def step(scores: tf.Tensor, labels: tf.Tensor) -> dict[str, tf.Tensor]:
        results = {}
        for name, loss in _classes(keras.losses, keras.losses.Loss, "CTC").items():
            wants_classes = name.startswith(("Sparse", "Circle", "CategoricalGeneralized"))
            with tf.GradientTape() as tape:
                tape.watch(scores)
                results[name] = loss()(labels if wants_classes else tf.one_hot(labels, 4), tf.nn.softmax(scores))
            results[f"{name}_gradient"] = tape.gradient(results[name], scores)
        return results

    inputs = {"scores": numbers.standard_normal((6, 4), np.float32), "labels": numbers.integers(0, 4, 6, np.int32)}
    _save_and_record(step, inputs, folder)


def build_optimizers(folder: Path) -> None:
    """Each of Keras's optimizers, on a matrix and on a table whose gradient is sparse."""
    numbers, trained = np.random.default_rng(0), {}
    for name, kind in _classes(keras.optimizers, keras.optimizers.Optimizer, "MultiOptimizer").items():
        weights = [keras.Variable(numbers.standard_normal(shape, np.float32)) for shape in ((5, 3), (3, 4))]
        optimizer = kind(keras.optimizers.SGD(0.1, 0.9)) if name == "LossScaleOptimizer" else kind(learning_rate=0.1)
        optimizer.build(weights)
        trained[name] = optimizer, weights

    def step(rows: tf.Tensor) -> dict[str, tf.Tensor]:
        results = {}
        for name, (optimizer, (table, matrix)) in trained.items():
            with tf.GradientTape() as tape:
                results[name] = tf.gather(table.value, rows) @ matrix.value
                loss = optimizer.scale_loss(tf.reduce_sum(tf.sin(results[name])))
            slopes = tape.gradient(loss, [table.value, matrix.value])
            optimizer.apply(slopes, [table, matrix])
        return results

    _save_and_record(step, {"rows": np.int32([0, 3, 1, 3])}, folder)


def build_sparse_division(folder: Path) -> None:
    """Where a divisor is zero, Keras adds rows to a sparse gradient. Each call has more zeros than the last."""
    limit = tf.Variable(0.0)

    def step(rows: tf.Tensor, slopes: tf.Tensor, divisors: tf.Tensor) -> dict[str, tf.Tensor]:
        sparse = tf.IndexedSlices(slopes, rows, tf.shape(divisors))
        quotient = tf.convert_to_tensor(keras.ops.divide(sparse, tf.where(divisors < limit, 0.0, divisors)))
        limit.assign_add(5.0)
        return {"quotient": tf.where(tf.math.is_finite(quotient), quotient, -7.0)}

    divisors = np.arange(1, 19, dtype=np.float32).reshape(6, 3)
    _save_and_record(step, {"rows": np.int32([4, 0, 1]), "slopes": divisors[:3] + 1, "divisors": divisors}, folder)


def build_variable_ops(folder: Path) -> None:
    """The `ResourceApply*` ops of older optimizers, and the ops that write a part of a variable."""
    numbers = np.random.default_rng(0)
    rates = {"lr": 0.1, "alpha": 0.1, "epsilon": 1e-3, "l1": 0.01, "l2": 0.02, "l2_shrinkage": 0.03, "lr_power": -0.5}
    names = [name for name in dir(tf.raw_ops) if name.startswith("ResourceApply") and not name.endswith("DA")]
    updates: dict[str, Callable[[tf.Variable, tf.Tensor], object]] = {}
    made: list[tf.Variable] = []

    def variable() -> tf.Variable:
        made.append(tf.Variable(numbers.uniform(0.5, 1, (4, 3)).astype(np.float32)))
        return made[-1]

    for name in names:
        ports = op_def_registry.get(name).input_arg[1:]
        slots = {port.name: variable() for port in ports if port.type == tf.resource.as_datatype_enum}
        if "mg" in slots:
            slots["mg"].assign(slots["mg"] / 4)  # The variance must be positive.

        def apply(var: tf.Variable, x: tf.Tensor, name=name, ports=ports, slots=slots) -> None:
            given = {port.name: x if port.name in ("grad", "delta") else rates.get(port.name, 0.8) for port in ports}
            getattr(tf.raw_ops, name)(var=var.handle, **given | {key: slot.handle for key, slot in slots.items()})

        updates[name] = apply
    for kind in ("add", "sub", "mul", "div", "min", "max", "update"):
        rows = [0, 2, 1 if kind == "update" else 0, 3]
        updates[kind] = lambda var, x, kind=kind, rows=rows: getattr(var, f"scatter_{kind}")(tf.IndexedSlices(x, rows))
    for kind in ("add", "sub", "min", "max", "update"):
        updates[f"nd_{kind}"] = lambda var, x, kind=kind: getattr(var, f"scatter_nd_{kind}")([[0, 1], [3, 2]], x[:2, 0])
    updates["slice"] = lambda var, x: var[::-2, 1:].assign(x[:2, :2] + var.gather_nd([[1, 1]]))
    variables = {name: variable() for name in updates}

    def step(x: tf.Tensor) -> dict[str, tf.Tensor]:
        for name, update in updates.items():
            update(variables[name], x)
        return {name: var.read_value() for name, var in variables.items()}

    _save_and_record(step, {"x": numbers.standard_normal((4, 3), np.float32)}, folder, made)
