"""Seeded chains of tfl ops, made of what `tfl-optimize` looks for and of near misses.

`python tests/unit/random_lite_chains.py 3` prints one.
"""

import math
import random
import sys

import numpy as np

import tfx_opt
from tfx_opt.dialects.tfl.dialect import TFL
from tfx_opt.ir import F32, I1, UNIT, Builder, FunctionType, TensorType
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.types import NoneType
from tfx_opt.rewrite.attribute_values import as_declared

STEPS = []
ARITHMETIC = ["add", "sub", "mul", "div"]
RELUS = ["relu", "relu6", "relu_n1_to_1", "relu_0_to_1"]


def step(*ranks, weight=1):
    """Declare a link of the chain, which takes a value of one of these ranks, or of any."""
    return lambda function: STEPS.extend([(function, ranks)] * weight)


class Chain:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        shape = [self.pick(1, 2, 3, 4, 6) for _ in range(self.pick(1, 2, 2, 3, 3, 4, 4, 4))]
        if self.chance(0.25) and len(shape) > 1:
            shape[0] = -1
        self.module = tfx_opt.parse(f"func.func @main(%x: {TensorType(tuple(shape), F32)}) {{ return }}")
        (self.function,) = self.module.walk("func.func")
        (self.end,) = self.module.walk("func.return")
        self.build, self.also_returned = Builder.before(self.end), []

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def mostly(self, usual, *others):
        return self.pick(*others) if self.chance(0.12) else usual

    def ints(self, values):
        return tfx_opt.constant(self.build, np.array(values, np.int32), dialect="arith")

    def floats(self, values):
        return tfx_opt.constant(self.build, np.array(values, np.float32), dialect="arith")

    def weights(self, *shape):
        return self.floats(self.numbers.uniform(0.25, 1.5, shape) * self.numbers.choice([-1, 1], shape))

    def shape_beside(self, x):
        """One that broadcasts with `x`, and may make it larger."""
        shape = [max(size, 1) for size in x.type.shape]
        some = [self.pick(1, size) for size in shape]
        wider = [*shape[:-1], 3] if shape[-1] == 1 else [1, *shape[-3:]]
        return self.pick([], [1], shape[-1:], shape[-1:], [1] * (len(shape) - 1) + shape[-1:], shape[-2:], some, wider)

    def number(self, value, x):
        shape = self.shape_beside(x) if self.chance(0.25) else []
        return self.floats(np.full(shape, self.mostly(value, value + 1, value * 1.5, -value)))

    def bias(self, size):
        return self.weights(size) if self.chance(0.6) else self.build("tfl.no_value", type=NoneType(), value=UNIT)

    def __call__(self, name, *operands, type=None, **attributes):
        spec = spec_for(name if "." in name else f"tfl.{name}")
        if "fused_activation_function" in spec.attributes:
            attributes.setdefault("fused_activation_function", self.mostly("NONE", "RELU", "RELU6", "RELU_N1_TO_1"))
        if name in ("add", "mul", "maximum", "minimum") and self.chance(0.3):
            operands = operands[::-1]
        declared = {key: as_declared(value, spec.attributes[key]) for key, value in attributes.items()}
        op = self.build.op(spec.name, operands, [type or TensorType(None, F32)], declared)
        op.result.set_type(type or TFL.infer_types(op)[0])
        if self.chance(0.04):
            self.also_returned.append(op.result)
        return op.result

    def reshape(self, x, shape):
        shape = [-1 if size < 0 else size for size in shape]
        return self("reshape", x, self.ints(shape), type=x.type.with_shape(shape))

    def finish(self):
        x = argument = self.function.regions[0].entry.arguments[0]
        for _ in range(self.pick(2, 3, 4, 5)):
            x = self.pick(*[function for function, ranks in STEPS if not ranks or x.type.rank in ranks])(self, x)
        self.end.set_operands([x, *self.also_returned])
        self.function.set_attr("function_type", FunctionType((argument.type,), tuple(self.end.operand_types)))
        return self.module


@step(weight=7)
def with_constant(g, x):
    operands = [x, g.weights(*g.shape_beside(x))]
    name = g.pick(*ARITHMETIC)
    return g(name, *(operands[::-1] if name == "sub" and g.chance(0.3) else operands))


@step(weight=3)
def clamp(g, x):
    for _ in range(g.pick(1, 2)):
        name = g.pick(*RELUS, "maximum", "minimum")
        x = g(name, x) if name in RELUS else g(name, x, g.number(g.pick(-1, 0, 0, 1, 6), x))
    return x


@step()
def unary(g, x):
    return g(g.pick("neg", "tanh", "logistic"), x)


@step(weight=4)
def dense(g, x):
    *rows, depth = x.type.shape
    if depth < 0:
        return x
    units, keep = g.pick(1, 2, 4, 6), g.chance(0.5)
    if not keep and depth % 2 == 0 and g.chance(0.2):
        rows, depth = [*rows, 2], depth // 2
    shape = (*rows, units) if keep else (max(math.prod(rows), -1), units)
    operands = x, g.weights(units, depth), g.bias(units)
    return g("fully_connected", *operands, keep_num_dims=keep, weights_format="DEFAULT", type=x.type.with_shape(shape))


@step(4, weight=7)
def convolution(g, x):
    if min(x.type.shape[1:]) < 0:
        return x
    depth, window = x.type.shape[-1], [g.pick(1, 2, 3), g.pick(1, 2, 3)]
    options = {"stride_h": g.pick(1, 2), "stride_w": g.pick(1, 2), "padding": g.pick("SAME", "VALID")}
    options |= {"dilation_h_factor": g.mostly(1, 2), "dilation_w_factor": g.mostly(1, 2)}
    if g.chance(0.5):
        edges = [g.pick([(taps - 1) // 2, taps // 2], [(taps - 1) // 2, taps // 2], [0, 1], [1, 1]) for taps in window]
        x = g("pad", x, g.ints([[0, 0], *edges, [0, 0]]))
    if min(x.type.shape[1:3]) < 2 * max(window) - 1:
        window = [min(taps, (size + 1) // 2) for taps, size in zip(window, x.type.shape[1:])]
    if g.chance(0.5):
        units = g.pick(1, 2, 4)
        return g("conv_2d", x, g.weights(units, *window, depth), g.weights(units), **options)
    units = depth * g.pick(1, 2)
    filter = g.weights(1, *window, units)
    return g("depthwise_conv_2d", x, filter, g.weights(units), depth_multiplier=units // depth, **options)


@step(4)
def transposed_convolution(g, x):
    batch, height, width, depth = x.type.shape
    if min(x.type.shape) < 0:
        return x
    shape, options = (batch, 2 * height, 2 * width, 2), {"padding": "SAME", "stride_h": 2, "stride_w": 2}
    operands = g.ints(shape), g.weights(2, 2, 3, depth), x, g.bias(2)
    return g("transpose_conv", *operands, type=x.type.with_shape(shape), **options)


@step(weight=7)
def reshape(g, x):
    shape = list(x.type.shape)
    for _ in range(g.pick(1, 1, 2)):
        axis, change = g.random.randrange(len(shape)), g.pick("merge", "split", "expand")
        if change == "merge" and axis and len(shape) > 1:
            shape[axis - 1 : axis + 1] = [max(shape[axis - 1] * shape[axis], -1)]
        elif change == "split" and shape[axis] % 2 == 0 and len(shape) < 4:
            shape[axis : axis + 1] = [shape[axis] // 2, 2]
        elif len(shape) < 4:
            shape.insert(axis, 1)
    return g.reshape(x, shape)


@step(2, 3, 4, weight=5)
def transpose(g, x):
    axes = list(range(x.type.rank))
    cut = g.pick(*axes[1:])
    orders = [g.random.sample(axes, len(axes)), axes[cut:] + axes[:cut], [0, axes[-1], *axes[1:-1]]]
    order = g.pick(*orders, [*axes[:-2], axes[-1], axes[-2]])
    return x if x.type.shape[order[-1]] < 0 else g("transpose", x, g.ints(order))


@step(2, 3, 4)
def squeeze(g, x):
    axes = [axis for axis, size in enumerate(x.type.shape[:-1]) if size == 1]
    return g("squeeze", x, squeeze_dims=[g.pick(*axes)]) if axes else x


@step(2, 3, 4, weight=4)
def matmul(g, x):
    adjoint, other_adjoint, is_left = g.mostly(False, True), g.chance(0.3), g.chance(0.7)
    depth = x.type.shape[-1 if is_left != adjoint else -2]
    if depth < 0:
        return x
    shape = [depth, 3] if is_left != other_adjoint else [3, depth]
    other = g.weights(*g.mostly([], [1]), *shape)
    if g.chance(0.5):
        other = g("mul", other, g("tanh", g("sum", x, g.ints(range(x.type.rank)), keep_dims=False)))
    if is_left:
        return g("batch_matmul", x, other, adj_x=adjoint, adj_y=other_adjoint)
    return g("batch_matmul", other, x, adj_x=other_adjoint, adj_y=adjoint)


def _multiply(g, x, factors):
    g.random.shuffle(factors)
    while len(factors) > 1:
        at = g.random.randrange(len(factors) - 1)
        factors[at : at + 2] = [g("mul", *factors[at : at + 2])]
    return factors[0]


@step()
def hard_swish(g, x):
    return _multiply(g, x, [x, g("relu6", g("add", x, g.number(3, x))), g.number(1 / 6, x)])


@step()
def gelu(g, x):
    cubic = _multiply(g, x, [x, x, x, g.number(0.044715, x)])
    curve = g("tanh", g("mul", g("add", x, cubic), g.number(math.sqrt(2 / math.pi), x)))
    return _multiply(g, x, [x, g("add", curve, g.number(1, x)), g.number(0.5, x)])


@step()
def leaky_relu(g, x):
    leak = g("mul", x, g.number(g.pick(0.2, -0.5, 1.5), x))
    if g.chance(0.5):
        return g("maximum", x, leak)
    zero = g.floats(g.mostly(0, 1))
    return g("select_v2", g(g.pick("greater", "greater_equal"), x, zero, type=x.type.with_element(I1)), x, leak)


@step()
def prelu(g, x):
    slopes = g.weights(*g.mostly([g.pick(1, max(size, 1)) for size in x.type.shape[1:]], g.shape_beside(x)))
    return g("add", g("relu", x), g("mul", slopes, g("relu", g("neg", x))))


@step()
def sigmoid(g, x):
    denominator = g("add", g("exp", g("neg", g("tanh", x))), g.floats(g.mostly(1, 2)), fused_activation_function="NONE")
    return g("div", g.number(1, x), denominator)


def _reduce(g, name, x):
    axis = g.mostly(g.pick(-1, x.type.rank - 1), 0)
    if g.chance(0.6) or x.type.rank == 1:
        return g(name, x, g.ints([axis]), keep_dims=True)
    shape = list(x.type.shape)
    shape[g.mostly(axis, 0) if name == "mean" and x.type.shape[0] == x.type.shape[axis] else axis] = 1
    return g.reshape(g(name, x, g.ints([axis]), keep_dims=False), shape)


@step()
def mean(g, x):
    return _reduce(g, "mean", x)


@step()
def softmax(g, x):
    x = g("tanh", x)
    shifted = g("sub", x, _reduce(g, "reduce_max", x)) if g.chance(0.7) else x
    powers = g("exp", shifted)
    total = _reduce(g, "sum", powers)
    return g("div", powers, total) if g.chance(0.5) else g("sub", shifted, g("log", total))


@step()
def l2_normalize(g, x):
    x = g("logistic", g("tanh", x))
    total = g("maximum", _reduce(g, "sum", g("square", x)), g.floats(g.mostly(1e-12, 0.5)))
    return g("mul", x, g("rsqrt", total)) if g.chance(0.5) else g("div", x, g("sqrt", total))


@step(2, 3)
def tile(g, x):
    tiled = g("tile", x, g.ints([1] * (x.type.rank - 1) + [2]))
    return g(g.pick("add", "mul"), tiled, g.weights(*g.shape_beside(tiled)))


@step()
def branch(g, x):
    return g(g.pick("add", "sub", "mul"), x, g("tanh", x))


def random_chain(seed):
    return Chain(seed).finish()


def random_input(module, seed):
    """It has no NaN, since what TFLite's `maximum` makes of one depends on the order of its operands."""
    (function,) = module.walk("func.func")
    shape = [3 if size < 0 else size for size in function.regions[0].entry.arguments[0].type.shape]
    return np.random.default_rng(seed).normal(0, 3, shape).astype(np.float32)


if __name__ == "__main__":
    print(tfx_opt.to_text(random_chain(int(sys.argv[1]))))
