"""Small models to quantize, as MLIR text in the tf dialect."""

import numpy as np

WIDTH = 32
ROW = f"tensor<1x{WIDTH}xf32>"
MATRIX = f"tensor<{WIDTH}x{WIDTH}xf32>"


def matrix(seed):
    return np.random.default_rng(seed).normal(size=(WIDTH, WIDTH)).astype(np.float32) / WIDTH**0.5


def samples(count=16, seed=100):
    return np.random.default_rng(seed).normal(size=(count, 1, WIDTH)).astype(np.float32)


def constant(name, array):
    type = f"tensor<{''.join(f'{size}x' for size in array.shape)}f32>"
    data = array.astype(np.float32).tobytes().hex()
    return f'%{name} = "tf.Const"() {{value = dense<"0x{data}"> : {type}}} : () -> {type}\n'


def unary(name, op, operand):
    return f'%{name} = "tf.{op}"(%{operand}) : ({ROW}) -> {ROW} loc("net/{name}/{op}")\n'


def binary(name, op, left, right):
    return f'%{name} = "tf.{op}"(%{left}, %{right}) : ({ROW}, {ROW}) -> {ROW} loc("net/{name}/{op}")\n'


def dense(name, operand, weights):
    product = f'%{name} = "tf.MatMul"(%{operand}, %{name}_w) : ({ROW}, {MATRIX}) -> {ROW} loc("net/{name}/MatMul")\n'
    return constant(f"{name}_w", weights) + product


def signature(body, outputs=None, inputs=None, name="serving_default"):
    """`inputs` are types by key, and each is the value of that name. `outputs` are rows by key."""
    outputs, inputs = outputs or {"y": "y"}, inputs or {"x": ROW}
    arguments = ", ".join(f'%{key}: {type} {{tf_saved_model.index_path = ["{key}"]}}' for key, type in inputs.items())
    results = ", ".join(f'{ROW} {{tf_saved_model.index_path = ["{key}"]}}' for key in outputs)
    return f"""func.func @{name}({arguments}) -> ({results})
        attributes {{tf_saved_model.exported_names = ["{name}"]}} {{
        {body}
        return {", ".join(f"%{value}" for value in outputs.values())} : {", ".join([ROW] * len(outputs))}
    }}"""


def model(*functions):
    head = "module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {"
    return "\n".join([head, *functions, "}"]).encode()


def chain(weights):
    """Dense layers `d0`, `d1`, ..., with a leaky activation `a0`, `a1`, ... after each."""
    body, last = "", "x"
    for index, each in enumerate(weights):
        body += dense(f"d{index}", last, each) + unary(f"a{index}", "LeakyRelu", f"d{index}")
        last = f"a{index}"
    return model(signature(body, {"y": last}))


def chain_in_numpy(weights, x):
    for each in weights:
        x = x @ each
        x = np.where(x > 0, x, 0.2 * x)
    return x
