"""Seeded networks of layers with weights, between scales, shifts and changes of layout that may or may not fold."""

import math
import random

import numpy as np

from tfx_opt import Builder, Func, constant, parse, tensor_type
from tfx_opt.dialects.tf.shapes import refine_results


def random_network(seed, steps=9):
    """A module whose `@main` takes images. It returns its last value, and now and then an earlier one too."""
    network = Network(seed)
    for _ in range(steps):
        network.step()
    return network.finish()


class Network:
    def __init__(self, seed=0, type=None):
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        sizes = "x".join(str(self.random.choice([1, 2, 4, 4, 6])) for _ in range(3))
        type = type or f"{self.random.choice('12?')}x{sizes}xf32"
        self.module = parse(f"func.func @main(%x: tensor<{type}>) {{ return }}")
        (self.function,) = self.module.walk(Func)
        self.build = Builder.before(self.function.body.terminator)
        self.x = self.function.arguments[0]
        self.history, self.outputs, self.weights = [self.x], [], {}

    @property
    def shape(self):
        return self.x.type.shape

    def step(self):
        layers = [self.convolve, self.convolve, self.multiply, self.einsum, self.arithmetic, self.arithmetic]
        layers += [self.arithmetic, self.normalize, self.reshape, self.transpose, self.pad, self.pool, self.activate]
        while (y := self.random.choice(layers)()) is None:
            pass
        self.x = y
        self.history.append(y)
        if self.random.random() < 0.06:
            self.outputs.append(y)

    def finish(self, *results):
        self.function.body.terminator.set_operands(results or [*self.outputs, self.x])
        self.function.update_type()
        return self.module

    def op(self, name, *operands, results=1, **attributes):
        values = [constant(self.build, x) if isinstance(x, np.ndarray) else x for x in operands]
        unranked = tensor_type(None, self.x.type.element)
        op = self.build.op(f"tf.{name}", values, [unranked] * results, attributes)
        refine_results(op)
        return op.results[0]

    def floats(self, *shape):
        return np.asarray(self.numbers.uniform(-1, 1, shape), np.float32)

    def kernel(self, *shape):
        """Layers of one shape share their weights."""
        return self.weights.setdefault(shape, self.floats(*shape))

    def flip(self):
        return self.random.random() < 0.5

    def layout(self):
        """A data format, the axis of its channels, and how it spells a number for each spatial axis."""
        if self.random.random() < 0.7:
            return "NHWC", 3, lambda size: [1, size, size, 1]
        return "NCHW", 1, lambda size: [1, 1, size, size]

    def is_image(self):
        return len(self.shape) == 4 and min(self.shape[1:]) > 0

    def convolve(self):
        if not self.is_image():
            return None
        format, axis, spatial = self.layout()
        channels, padding = self.shape[axis], self.random.choice(["SAME", "VALID"])
        taps = min(self.random.choice([1, 2, 3]), *[size for at, size in enumerate(self.shape) if at not in (0, axis)])
        stride, groups = self.random.choice([1, 1, 2]), self.random.choice([1, 2]) if channels % 2 == 0 else 1
        geometry = {"padding": padding, "strides": spatial(stride), "data_format": format}
        kind = self.random.choice(["plain", "plain", "depthwise", "transposed"])
        if kind == "depthwise" and channels < 20:
            return self.op("DepthwiseConv2dNative", self.x, self.kernel(taps, taps, channels, groups), **geometry)
        if kind == "transposed" and self.shape[0] > 0 and math.prod(self.shape) < 500:
            grown = [size * stride + (0 if padding == "SAME" else taps - stride) for size in self.shape]
            grown[0], grown[axis] = self.shape[0], 2 * groups
            kernel = self.kernel(taps, taps, 2, channels)
            return self.op("Conv2DBackpropInput", ints(grown), kernel, self.x, **geometry)
        return self.op("Conv2D", self.x, self.kernel(taps, taps, channels // groups, 4), **geometry)

    def multiply(self):
        name, flags = (
            ("MatMul", "transpose_a transpose_b") if len(self.shape) == 2 else ("BatchMatMulV2", "adj_x adj_y")
        )
        left, right, weights_first = self.flip(), self.flip(), self.flip()
        depth = self.shape[(-1 if right else -2) if weights_first else (-2 if left else -1)]
        if depth < 0:
            return None
        kernel = self.kernel(depth, 4) if (left if weights_first else not right) else self.kernel(4, depth)
        operands = (kernel, self.x) if weights_first else (self.x, kernel)
        return self.op(name, *operands, **dict(zip(flags.split(), (left, right))))

    def einsum(self):
        if len(self.shape) != 3 or min(self.shape[1:]) < 0:
            return None
        sizes = dict(zip("abcde", (*self.shape, 2, 4)))
        equation = self.random.choice(["abc,cde->abde", "abc,dbc->ad", "abc,bcd->adb", "...c,dc->...d", "abc,cd->ad"])
        kernel = self.kernel(*[sizes[label] for label in equation.split(",")[1].split("-")[0]])
        return self.op("Einsum", self.x, kernel, equation=equation)

    def operand(self):
        """A constant for no axis, the last, another or several. It may widen an axis of size 1."""
        rank = len(self.shape)
        axes = self.random.choice([[], [rank - 1], [rank - 1], [1], self.random.sample(range(rank), 2)])
        widened = self.random.choice([1] * 9 + [2])
        shape = [max(size, 1) if size != 1 else widened for size in self.shape]
        array = self.floats(*[shape[axis] if axis in axes else 1 for axis in range(min(axes, default=rank), rank)])
        array += np.sign(array) / 2
        return array

    def arithmetic(self):
        name, other = self.random.choice(["Mul", "Mul", "AddV2", "Sub", "RealDiv", "Neg", "BiasAdd"]), self.operand()
        if name == "Neg":
            return self.op(name, self.x)
        if name == "BiasAdd":
            format, axis = ("NHWC", -1) if len(self.shape) < 3 or self.flip() else ("NCHW", 1)
            size = self.shape[axis]
            return self.op(name, self.x, self.floats(size), data_format=format) if size > 0 else None
        if name == "Mul" and self.random.random() < 0.2:
            other.flat[0] = 0
        return self.op(name, other, self.x) if name != "RealDiv" and self.flip() else self.op(name, self.x, other)

    def normalize(self):
        if not self.is_image():
            return None
        format, axis, _ = self.layout()
        scale, offset, mean, spread = [self.floats(self.shape[axis]) for _ in range(4)]
        attributes = {"is_training": False, "data_format": format}
        return self.op("FusedBatchNormV3", self.x, scale, offset, mean, spread + 1.5, results=6, **attributes)

    def reshape(self):
        shape, axis = list(self.shape), self.random.randrange(1, len(self.shape))
        if shape[axis] == 1 and len(shape) > 2:
            return self.op("Squeeze", self.x, squeeze_dims=[axis])
        if len(shape) < 4 and self.flip():
            return self.op("ExpandDims", self.x, ints(axis))
        if len(shape) < 4 and shape[axis] % 2 == 0:
            shape[axis : axis + 1] = [2, shape[axis] // 2]
        elif len(shape) > 2:
            shape[axis - 1 : axis + 1] = [max(shape[axis - 1] * shape[axis], -1)]
        return self.op("Reshape", self.x, ints(shape)) if shape.count(-1) < 2 and min(shape[1:]) > 0 else None

    def transpose(self):
        order = self.random.sample(range(1, len(self.shape)), len(self.shape) - 1)
        return self.op("Transpose", self.x, ints([0, *order]))

    def pad(self):
        amounts = self.random.choice([[0, 1], [1, 1], [1, 0]])
        axes = self.random.choice([(1, 2), (1, 2), (2, 3), (len(self.shape) - 1,)])
        paddings = ints([amounts if axis in axes else [0, 0] for axis in range(len(self.shape))])
        if self.flip():
            return self.op("MirrorPad", self.x, paddings, mode="SYMMETRIC")
        return self.op("Pad", self.x, paddings)

    def pool(self):
        if not self.is_image():
            return None
        format, _, spatial = self.layout()
        name = self.random.choice(["AvgPool", "MaxPool"])
        return self.op(name, self.x, ksize=spatial(2), strides=spatial(1), padding="SAME", data_format=format)

    def activate(self):
        alike = [value for value in self.history[:-1] if value.type is self.x.type]
        if alike and self.flip():
            return self.op(self.random.choice(["AddV2", "Mul"]), self.x, self.random.choice(alike))
        return self.op(self.random.choice(["Relu", "Tanh", "Identity"]), self.x)


def ints(values):
    return np.array(values, np.int32)
