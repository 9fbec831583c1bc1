"""Folds, and the passes on products, transposes and broadcasts, keep the results of seeded programs."""

import math
import random
from typing import NamedTuple

import numpy as np
import pytest

from tfx_opt import check_pipeline, parse, run_pipeline, to_text

ARITHMETIC = ["add", "sub", "mul"]
OTHER_BINARY = ["maximum", "minimum", "squared_difference", "less", "not_equal"]


class Tensor(NamedTuple):
    name: str
    shape: tuple
    element: str = "f32"

    @property
    def type(self):
        return "none" if self.element == "none" else f"tensor<{'x'.join([*map(str, self.shape), self.element])}>"


class Program(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.arguments, self.lines = [], []

    def sizes(self, rank):
        return tuple(self.choice([1, 2, 2, 3]) for _ in range(rank))

    def narrowed(self, shape):
        """A shape that broadcasts to this one."""
        return tuple(self.choice([1, size, size]) for size in shape[self.choice([0, 0, self.randint(0, len(shape))]) :])

    def argument(self, shape, element="f32"):
        self.arguments.append(Tensor(f"%x{len(self.arguments)}", tuple(shape), element))
        return self.arguments[-1]

    def define(self, text, shape, element):
        result = Tensor(f"%{len(self.lines)}", tuple(shape), element)
        self.lines.append(f"{result.name} = {text} {result.type}")
        return result

    def constant(self, shape):
        values = [self.randint(-4, 4) / 2 for _ in range(math.prod(shape))]
        literal = self.choice([0.0, 1.0, 2.5, *[np.reshape(values, shape).tolist()] * 3])
        return self.define(f"arith.constant dense<{literal}> :", shape, "f32")

    def indices(self, values):
        return self.define(f"arith.constant dense<{list(values) or ''}> :", [len(values)], "i32")

    def op(self, name, operands, shape, attributes="", element="f32"):
        names, types = ", ".join(x.name for x in operands), ", ".join(x.type for x in operands)
        return self.define(f'"tfl.{name}"({names}) {{{attributes}}} : ({types}) ->', shape, element)

    def leaf(self, shape):
        return self.choice([self.argument, self.constant])(shape)

    def binary(self, x, y):
        name = self.choice(ARITHMETIC * 2 + OTHER_BINARY)
        activation = f'fused_activation_function = "{self.choice(["NONE", "RELU"])}"' if name in ARITHMETIC else ""
        element = "i1" if name in ("less", "not_equal") else "f32"
        return self.op(name, self.sample([x, y], 2), np.broadcast_shapes(x.shape, y.shape), activation, element)

    def transposed_to(self, shape, order):
        source = self.argument([shape[order.index(axis)] for axis in range(len(shape))])
        return self.op("transpose", [source, self.indices(order)], shape)

    def spread_to(self, shape):
        if self.random() < 0.3:
            return self.op("fill", [self.indices(shape), self.argument(())], shape)
        return self.op("broadcast_to", [self.argument(self.narrowed(shape)), self.indices(shape)], shape)

    def matrices(self, shape):
        *batch, rows, columns = shape
        rank, kind = len(shape), self.choice(["leaf", "leaf", "transposed", "merged", "spread"])
        if kind == "transposed":
            swap = [*range(rank - 2), rank - 1, rank - 2]
            return self.transposed_to(shape, self.choice([swap, swap, self.sample(range(rank), rank)]))
        if kind == "merged":
            swap = [*range(rank - 2), rank - 1, rank, rank - 2]
            order = self.choice([swap, swap, self.sample(range(rank + 1), rank + 1)])
            parts = self.choice([(rows, 1, columns), (1, rows, columns), (columns, 1, rows)])
            return self.op("reshape", [self.transposed_to((*batch, *parts), order), self.indices(shape)], shape)
        return self.spread_to(shape) if kind == "spread" else self.leaf(shape)

    def text(self, result):
        arguments = ", ".join(f"{x.name}: {x.type}" for x in self.arguments)
        body = "\n".join(self.lines)
        return f"func.func @main({arguments}) -> {result.type} {{\n{body}\nreturn {result.name} : {result.type}\n}}"


def transposes(p):
    shape = p.sizes(p.randint(2, 4))
    order = p.sample(range(len(shape)), len(shape))
    other = p.narrowed(shape)
    if len(other) == len(shape) and p.random() < 0.5:
        y = p.transposed_to(other, p.choice([order, order, p.sample(order, len(order))]))
    else:
        y = p.constant(other)
    return p.binary(p.transposed_to(shape, order), y)


def broadcasts(p):
    shape = p.sizes(p.randint(1, 6))
    spread = p.choice([p.spread_to, p.spread_to, p.constant])(shape)
    if p.random() < 0.25 and len(shape) < 5:
        condition = p.argument(p.choice([shape, shape, shape[:1]]), "i1")
        return p.op("select", [condition, spread, p.leaf(shape)], shape)
    return p.binary(spread, p.choice([p.leaf, p.spread_to])(p.narrowed(shape) or (1,) if len(shape) < 5 else shape))


def products(p):
    batch, (rows, depth, columns) = p.sizes(p.randint(0, 2)), p.sizes(3)
    if p.random() < 0.3:
        operands = [p.matrices((*batch, rows, depth)), p.matrices((columns, depth))]
        keeps = p.choice(["true", "false"])
        shape = (*batch, rows, columns) if keeps == "true" else (math.prod(batch) * rows, columns)
        options = f'fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = {keeps}'
        bias = p.op("no_value", [], (), "value", "none")
        return p.op("fully_connected", [*operands, bias], shape, options)
    left, right = p.narrowed(batch), p.narrowed(batch)
    adj_x, adj_y = p.choices(["true", "false"], k=2)
    x = p.matrices((*left, *((depth, rows) if adj_x == "true" else (rows, depth))))
    y = p.matrices((*right, *((columns, depth) if adj_y == "true" else (depth, columns))))
    shape = (*np.broadcast_shapes(left, right), rows, columns)
    return p.op("batch_matmul", [x, y], shape, f"adj_x = {adj_x}, adj_y = {adj_y}")


def spread_products(p):
    batch, (rows, depth, columns) = p.sizes(p.randint(1, 3)), p.sizes(3)
    source = p.argument((*p.narrowed(batch), p.choice([depth, depth, 1]), columns))
    y = p.op("broadcast_to", [source, p.indices((*batch, depth, columns))], (*batch, depth, columns))
    return p.op("batch_matmul", [p.argument((*p.narrowed(batch), rows, depth)), y], (*batch, rows, columns))


def program(make, seed):
    builder = Program(seed)
    return builder.text(make(builder))


@pytest.mark.parametrize(
    ("make", "pipeline"),
    [
        (transposes, "tfl-push-transpose-through-ewise"),
        (broadcasts, "tfl-optimize-broadcast-like"),
        (spread_products, "tfl-optimize-broadcast-like"),
        (products, "tfl-optimize-batch-matmul"),
        (products, "tfl-optimize"),
    ],
)
def test_results_stay_and_the_runtime_has_the_kernels(make, pipeline):
    changed = 0
    for seed in range(120):
        module = parse(program(make, seed))
        check_pipeline(module, "canonicalize", safe=True, strict=True, trials=1)
        before = to_text(module)
        check_pipeline(module, pipeline, safe=True, strict=True, trials=1)
        run_pipeline(module, "tfl-runtime-verify")
        changed += to_text(module) != before
    assert changed >= 5
