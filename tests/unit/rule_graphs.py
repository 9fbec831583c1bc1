"""Seeded functions that are dense in what the folds and canonical forms look for, and in their near misses."""

import math
import random
from typing import NamedTuple

import numpy as np

SHAPES = [(), (), (1,), (3,), (2, 1), (1, 3), (2, 3), (2, 3), (3, 3), (1, 2, 3)]
BINARY = ["Add", "AddV2", "Sub", "Mul", "Maximum", "Minimum"]
FLOAT_BINARY = ["Div", "RealDiv", "DivNoNan", "MulNoNan"]
UNARY = ["Neg", "Neg", "Abs", "Square", "Relu", "Sign", "ZerosLike", "Identity"]


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    element: str
    type: str


def spell(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


class RuleGraph:
    """With `vague`, that share of types leaves sizes or the rank open. `arguments` has the true shapes."""

    def __init__(self, seed, name="main", vague=0.0):
        self.random = random.Random(seed)
        self.vague, self.lines, self.count = vague, [], 0
        self.element = self.random.choice(["f32", "f32", "i32"])
        self.arguments = [self.fresh(self.random.choice(SHAPES), self.element) for _ in range(4)]
        self.pool = list(self.arguments)
        for _ in range(self.random.randint(3, 9)):
            self.pool.append(self.step())
        results = [self.pool[-1], *self.random.sample(self.pool[4:], 2)]
        types = ", ".join(value.type for value in results)
        signature = ", ".join(f"{value.name}: {value.type}" for value in self.arguments)
        body = "\n".join([*self.lines, f"return {', '.join(value.name for value in results)} : {types}"])
        self.text = f"func.func @{name}({signature}) -> ({types}) {{\n{body}\n}}\n"

    def inputs(self):
        dtype = np.float32 if self.element == "f32" else np.int32
        draw = np.random.default_rng(self.count)
        return [np.asarray(draw.choice([-7, -2, -1, 1, 3, 8], value.shape), dtype) for value in self.arguments]

    def fresh(self, shape, element, exact=False):
        self.count += 1
        type = spell(shape, element)
        if not exact and self.random.random() < self.vague:
            sizes = ["*"] if self.random.random() < 0.3 else [self.random.choice([size, "?"]) for size in shape]
            type = spell(sizes, element)
        return Tensor(f"%v{self.count}", tuple(shape), element, type)

    def op(self, name, operands, shape, element=None, attributes="", exact=False, broadcasts=False):
        result = self.fresh(shape, element or operands[0].element, exact)
        if broadcasts and any("*" in operand.type for operand in operands):
            # The verifier would hold a ranked result to the shape of the ranked operands alone.
            result = result._replace(type=spell(["*"], result.element))
        annotation = self.random.choice(["", "", 'device = "/CPU:0"', "_tag = 1 : i64"])
        attributes = ", ".join(filter(None, [attributes, annotation]))
        names, types = ", ".join(x.name for x in operands), ", ".join(x.type for x in operands)
        self.lines.append(f'{result.name} = "tf.{name}"({names}) {{{attributes}}} : ({types}) -> {result.type}')
        return result

    def constant(self, values, element="i32"):
        array = np.asarray(values, np.float32 if element == "f32" else np.int32)
        value = f"value = dense<{array.tolist() if array.size else ''}> : {spell(array.shape, element)}"
        return self.op("Const", [], array.shape, element, value, exact=True)

    def pick(self, suits=lambda value: True):
        """Mostly the newest value, so that ops form chains."""
        fitting = [value for value in self.pool if suits(value)]
        if not fitting:
            return None
        return fitting[-1] if self.random.random() < 0.6 else self.random.choice(fitting)

    def partner(self, x):
        def broadcasts(shape):
            return all(1 in pair or pair[0] == pair[1] for pair in zip(shape[::-1], x.shape[::-1]))

        if self.random.random() < 0.5:
            return self.random.choice([value for value in [*self.pool, x] if broadcasts(value.shape)])
        shape = self.random.choice([shape for shape in SHAPES if broadcasts(shape)])
        choices = self.random.choice([[0], [0], [1], [1], [6], [2, 4], [0, 2]])
        values = np.reshape(self.random.choices(choices, k=math.prod(shape)), shape)
        return self.constant(values, self.element)

    def binary(self, name, x, y, element=None):
        return self.op(name, [x, y], np.broadcast_shapes(x.shape, y.shape), element, broadcasts=True)

    def step(self):
        makers = [self.unary, self.arithmetic, self.arithmetic, self.select, self.reshape, self.transpose]
        makers += [self.repeat, self.concat, self.unpack, self.add_many, self.measure, self.branch, self.loop]
        return self.random.choice(makers)(self.pick())

    def unary(self, x):
        return self.op(self.random.choice(UNARY), [x], x.shape)

    def arithmetic(self, x):
        name, y = self.random.choice(BINARY + FLOAT_BINARY * (self.element == "f32")), self.partner(x)
        if name in ("Div", "RealDiv"):
            y = self.constant(self.random.choice([1, 4]), "f32")
            if self.random.random() < 0.5:
                y = self.op("Sqrt", [self.binary("AddV2", self.op("Abs", [x], x.shape), y)], x.shape)
        elif name != "DivNoNan" and self.random.random() < 0.3:
            x, y = y, x
        return self.binary(name, x, y)

    def select(self, x):
        y = self.partner(x)
        test = self.binary(self.random.choice(["Less", "GreaterEqual", "Equal", "NotEqual"]), x, y, "i1")
        opposite = self.op("LogicalNot", [test], test.shape)
        return self.op("SelectV2", [opposite, x, y], test.shape, self.element, broadcasts=True)

    def reshape(self, x):
        shape = self.random.choice([x.shape, x.shape[::-1], (1, *x.shape), (math.prod(x.shape),)])
        if shape == (1, *x.shape) and self.random.random() < 0.5:
            return self.op("Pack", [x], shape, attributes="axis = 0 : i64")
        return self.op("Reshape", [x, self.constant(shape)], shape)

    def transpose(self, x):
        for _ in range(self.random.randint(1, 2)):
            order = self.random.sample(range(len(x.shape)), len(x.shape))
            x = self.op("Transpose", [x, self.constant(order)], [x.shape[axis] for axis in order])
        return x

    def repeat(self, x):
        multiples = [self.random.choice([1, 3] if size == 1 else [1, 1, 1, 2]) for size in x.shape]
        shape = [size * times for size, times in zip(x.shape, multiples)]
        if self.random.random() < 0.5:
            repeated = self.op("Tile", [x, self.constant(multiples)], shape)
        else:
            shape = [2] * self.random.randint(0, 1) + [3 if size == 1 else size for size in x.shape]
            repeated = self.op("BroadcastTo", [x, self.constant(shape)], shape)
        return self.random.choice([self.arithmetic, self.reshape])(repeated)

    def concat(self, x):
        if not x.shape or self.random.random() < 0.5:
            shape = (math.prod(x.shape), 1)
            x = self.op("Reshape", [x, self.constant(shape)], shape)
        name, swap = self.random.choice(["Neg", "Mul", "Sub", "AddV2"]), self.random.random() < 0.3
        parts = []
        for _ in range(self.random.randint(2, 3)):
            scalar = self.pick(lambda value: not value.shape) or self.constant(3, self.element)
            if self.random.random() < 0.2:
                parts.append(x)
            elif name == "Neg":
                parts.append(self.op(name, [x], x.shape))
            else:
                parts.append(self.binary(name, *((scalar, x) if swap else (x, scalar))))
        axis = self.random.choice([0, len(x.shape) - 1, len(x.shape) - 1, -1])
        shape = list(x.shape)
        shape[axis] *= len(parts)
        return self.op("ConcatV2", [*parts, self.constant(axis)], shape)

    def unpack(self, x):
        if not x.shape:
            return self.unary(x)
        parts = [self.fresh(x.shape[1:], x.element) for _ in range(x.shape[0])]
        names, types = ", ".join(part.name for part in parts), ", ".join(part.type for part in parts)
        self.lines.append(f'{names} = "tf.Unpack"({x.name}) : ({x.type}) -> ({types})')
        return self.op("Neg", [self.random.choice(parts)], x.shape[1:])

    def add_many(self, x):
        zero = self.constant(np.zeros(x.shape), self.element)
        return self.op("AddN", self.random.choices([x, zero], k=self.random.randint(1, 3)), x.shape)

    def measure(self, x):
        rank = len(x.shape)
        shape = self.op("Shape", [x], (rank,), "i32", exact=True)
        if not rank or self.random.random() < 0.3:
            return self.op("Reshape", [x, shape], x.shape)
        begin, end = self.random.randint(-rank - 1, rank), self.random.randint(-rank - 1, rank)
        stride, from_start, to_end = self.random.choice([1, 2, -1]), *self.random.choices([0, 1], k=2)
        sizes = x.shape[None if from_start else begin : None if to_end else end : stride]
        bounds = [self.constant([bound]) for bound in (begin, end, stride)]
        masks = f"begin_mask = {from_start} : i64, end_mask = {to_end} : i64"
        sliced = self.op("StridedSlice", [shape, *bounds], (len(sizes),), attributes=masks, exact=True)
        return self.op("Fill", [sliced, self.constant(2, self.element)], sizes, self.element)

    def region(self, make_values, header=""):
        outer, self.lines = self.lines, []
        values = make_values()
        names, types = ", ".join(x.name for x in values), ", ".join(x.type for x in values)
        text = "\n".join(["{", header, *self.lines, f'"tf.Yield"({names}) : ({types}) -> ()', "}"])
        self.lines = outer
        return text

    def branch(self, x):
        scalar = self.pick(lambda value: not value.shape and value.type == spell((), self.element))
        if scalar is None or self.random.random() < 0.5:
            scalar = self.constant(self.random.randint(0, 1), self.element)
        test = self.op("ToBool", [scalar], (), "i1", exact=True)
        branches = [self.region(lambda: [self.random.choice([self.unary, lambda x: x])(x)]) for _ in range(2)]
        result = self.fresh(x.shape, x.element)
        self.lines.append(
            f'{result.name} = "tf.IfRegion"({test.name}) ({", ".join(branches)}) {{is_stateless = true}}'
            f" : ({test.type}) -> {result.type}"
        )
        return result

    def loop(self, x):
        initial = [self.constant(0), x, self.pick()]
        declared = [self.fresh(value.shape, value.element, exact=value is initial[0]) for value in initial]

        def variables():
            return [self.fresh((), "")._replace(shape=x.shape, element=x.element, type=x.type) for x in declared]

        def header(values):
            return f"^bb0({', '.join(f'{value.name}: {value.type}' for value in values)}):"

        def advance():
            counter = self.op("AddV2", [updated[0], self.constant(1)], (), exact=True)
            changes = [self.unary, self.unary, lambda value: value]
            return [counter, *[self.random.choice(changes)(value) for value in updated[1:]]]

        tested, updated, results = variables(), variables(), variables()
        limit = self.constant(3)
        test = self.region(lambda: [self.op("Less", [tested[0], limit], (), "i1", exact=True)], header(tested))
        body = self.region(advance, header(updated))
        self.lines.append(
            f'{", ".join(value.name for value in results)} = "tf.WhileRegion"({", ".join(x.name for x in initial)}) '
            f"({test}, {body}) {{is_stateless = true}} : ({', '.join(value.type for value in initial)}) "
            f"-> ({', '.join(value.type for value in results)})"
        )
        return results[1]
