"""The lines of random programs. A step takes a value, and gives the text of an expression that may well be valid."""

from __future__ import annotations

import math
from collections.abc import Callable, Container
from typing import NamedTuple

from program_checks.choices import ANY, BOOL, FLOAT, INTEGER, NUMBER, Choices, Value

RANKED = range(1, 7)
MATRICES = range(2, 6)


class Step(NamedTuple):
    write: Callable[[Choices, Value], str]
    weight: float
    dtypes: Container[str]
    ranks: Container[int]


STEPS: list[Step] = []


def step(weight: float, dtypes: Container[str] = ANY, ranks: Container[int] = range(7)) -> Callable[..., None]:
    return lambda write: STEPS.append(Step(write, weight, dtypes, ranks))


def propose(choose: Choices) -> str:
    """Mostly on the latest value, so that chains form. An empty value may raise `ValueError` or the like."""
    x = choose.values[-1] if choose.chance(0.8) else choose.choice(choose.values)
    if choose.variables and x.dtype in FLOAT and choose.chance(0.3):
        return use_variable(choose, x)
    fitting = [each for each in STEPS if x.dtype in each.dtypes and x.rank in each.ranks]
    return choose.choices(fitting, [each.weight for each in fitting])[0].write(choose, x)


@step(7)
def constant(c: Choices, x: Value) -> str:
    """The lines that follow it are folded, until one meets an input."""
    return c.one(c.constant(x.sizes, x.dtype), c.constant(x.sizes, x.dtype), c.broadcasting(x), f"tf.shape({x})")


# Elementwise


@step(24, NUMBER)
def scale_or_shift(c: Choices, x: Value) -> str:
    name = c.word("add add add multiply multiply subtract" + " realdiv" * (x.dtype in FLOAT))
    return f"tf.{name}({c.either_order(x, c.broadcasting(x))})"


@step(8, NUMBER)
def binary(c: Choices, x: Value) -> str:
    names = "add subtract multiply maximum minimum squared_difference floordiv floormod"
    name = c.word(names + " divide pow atan2 divide_no_nan" * (x.dtype in FLOAT))
    return f"tf.math.{name}({c.either_order(x, c.partner(x))})"


@step(10, FLOAT)
def activation(c: Choices, x: Value) -> str:
    low, high = c.choice([(0.0, 6.0), (-1.0, 1.0), (0.0, 1.0), (-0.5, 2.0)])
    return c.one(
        *[f"tf.nn.{name}({x})" for name in ("relu", "relu", "relu", "relu6", "relu6", "tanh", "sigmoid")],
        f"tf.clip_by_value({x}, {low}, {high})",
        f"tf.minimum(tf.maximum({x}, {low}), {high})",
        f"tf.maximum({c.either_order(x, low)})",
        f"tf.minimum({c.either_order(x, high)})",
        f"tf.nn.leaky_relu({x}, {c.one(0.2, -0.5, 1.5)})",
    )


@step(5, FLOAT)
def unary(c: Choices, x: Value) -> str:
    names = """abs negative exp sin cos square floor round sign sqrt math.ceil math.log math.rsqrt math.log1p
        math.reciprocal math.expm1 math.erf tan nn.elu nn.selu nn.softplus nn.softsign nn.silu nn.gelu zeros_like"""
    return f"tf.{c.word(names)}({x})"


@step(4, INTEGER)
def integer_unary(c: Choices, x: Value) -> str:
    return f"tf.{c.word('abs negative square sign nn.relu zeros_like')}({x})"


@step(5, FLOAT, RANKED)
def idiom(c: Choices, x: Value) -> str:
    """What a converter may fuse into one op, with the near misses that it must not."""
    over = f"{c.axis(x)}, keepdims={c.chance(0.8)}"
    squares, shifted = f"tf.reduce_sum(tf.square({x}), {over})", f"tf.exp({x} - tf.reduce_max({x}, {over}))"
    return c.one(
        f"{x} * tf.nn.relu6({x} + {c.one(3.0, 3.0, 2.0)}) {c.one('* (1 / 6)', '/ 6', '* 0.2')}",
        f"{x} * tf.math.rsqrt({squares})",
        f"{x} / tf.sqrt({squares} + {c.one(1e-12, 1e-3, 1.0)})",
        f"tf.nn.l2_normalize({x}, {c.axis(x)}, {c.one(1e-12, 4.0)})",
        f"(lambda e: e / tf.reduce_sum(e, {c.one(over, '-1, keepdims=True')}))({c.one(shifted, f'tf.exp({x})')})",
        f"tf.nn.{c.word('softmax log_softmax')}({x}, {c.axis(x)})",
        f"tf.math.log(tf.nn.softmax({x}))",
        f"tf.maximum({x}, {x} * {c.one(0.1, 2.0, -1.0, c.broadcasting(x))})",
        f"tf.nn.relu({x}) + {c.broadcasting(x)} * tf.nn.relu(-{x})",
        f"tf.nn.gelu({x}, approximate=True)",
        f"tf.pow({c.one(x, f'tf.abs({x})')}, {c.one(0.5, 1.0, 2.0, 3.0, -1.0, -0.5)})",
        f"tf.square({x} - {c.partner(x)})",
        f"{c.partner(x)} / tf.sqrt(tf.abs({x}) + 1)",
        f"tf.reduce_sum({x}, {over}) / {c.choice(x.sizes)}",
        f"tf.nn.batch_normalization({x}, *tf.nn.moments({x}, {c.axes(x)}, keepdims=True), None, None, 0.01)",
        f"tf.add_n([{x}, {c.like(x)}, {c.like(x)}])",
    )


@step(4, NUMBER)
def comparison(c: Choices, x: Value) -> str:
    return f"tf.{c.word('less less_equal greater greater_equal equal not_equal')}({c.either_order(x, c.partner(x))})"


@step(20, BOOL)
def logic(c: Choices, x: Value) -> str:
    y = c.choice([value for value in c.values if value.dtype in NUMBER])
    return c.one(
        f"tf.logical_not({x})",
        f"tf.logical_{c.word('and or')}({x}, {c.partner(x)})",
        f"tf.reduce_{c.word('any all')}({x}, {c.axes(x) if x.rank else None}, {c.chance(0.5)})",
        f"tf.cast({x}, tf.{y.dtype}) * {y}",
        *[f"tf.where({x}, {c.either_order(y, c.partner(y))})"] * 3,
    )


@step(2, NUMBER)
def constant_select(c: Choices, x: Value) -> str:
    return f"tf.where({c.broadcasting(x._replace(dtype='bool'))}, {c.either_order(x, c.partner(x))})"


@step(3)
def cast(c: Choices, x: Value) -> str:
    return f"tf.cast({x}, tf.{c.word('float32 float32 int32 int32 int64 bool')})"


# Products and windows


@step(12, FLOAT, MATRICES)
def matmul(c: Choices, x: Value) -> str:
    flips, is_left, size = (c.chance(0.15), c.chance(0.3)), c.chance(0.85), c.randint(1, 5)
    inner = x.sizes[-2 if flips[0] == is_left else -1]
    matrix = [inner, size] if flips[1] != is_left else [size, inner]
    other = c.constant(c.one([], [], [], [1], x.sizes[:-2]) + matrix) if c.chance(0.8) else c.like(x)
    if is_left:
        return f"tf.matmul({x}, {other}, {flips[0]}, {flips[1]})"
    return f"tf.matmul({other}, {x}, {flips[1]}, {flips[0]})"


@step(2, FLOAT, MATRICES)
def einsum(c: Choices, x: Value) -> str:
    sizes = dict(zip("abcde", x.sizes)) | {"z": c.randint(1, 4)}
    left = "abcde"[: x.rank]
    right = c.sample([*left[1:], "z"], c.randint(2, x.rank))
    kept = [letter for letter in sizes if (letter in left) != (letter in right) or (letter in right and c.chance(0.3))]
    equation = f"{left},{''.join(right)}->{''.join(c.sample(kept, len(kept)))}"
    return f"tf.einsum('{equation}', {x}, {c.constant([sizes[letter] for letter in right])})"


@step(4, FLOAT, MATRICES)
def bias(c: Choices, x: Value) -> str:
    return f"tf.nn.bias_add({x}, {c.constant(x.sizes[-1:])})"


@step(14, FLOAT, (3, 4, 5))
def convolution(c: Choices, x: Value) -> str:
    spatial, channels, filters = x.rank - 2, x.sizes[-1], c.randint(1, 5)
    window, padding = [c.one(1, 1, 2, 3, 3, 4) for _ in range(spatial)], c.word("SAME VALID")
    spread = [c.one(1, 2, 2, 3) for _ in window]
    stride, ones = c.one(1, 2, 2, 3), [1] * spatial
    if spatial == 3:  # TensorFlow's own kernel pads wrongly where a stride is wider than the window.
        spread, stride = list(map(min, spread, window)), min(stride, *window)
    strides, rates = (ones, spread) if spatial < 3 and c.chance(0.3) else (c.one(ones, spread), ones)
    kernel = c.constant([*window, channels, filters])
    forms = [f"tf.nn.convolution({x}, {kernel}, {strides}, '{padding}', dilations={rates})"] * 2
    if spatial == 2:
        explicit = [[0, 0], *[[c.randint(0, 2), c.randint(0, 2)] for _ in window], [0, 0]]
        depthwise = c.constant([*window, channels, c.randint(1, 2)])
        forms += [
            f"tf.nn.conv2d({x}, {kernel}, {strides}, {explicit})",
            f"tf.nn.conv2d(tf.pad({x}, {explicit}), {kernel}, {strides}, 'VALID')",
            f"tf.nn.atrous_conv2d({x}, {kernel}, 2, '{padding}')",
            f"tf.nn.depthwise_conv2d({x}, {depthwise}, [1, {stride}, {stride}, 1], '{padding}')",
            f"tf.nn.depthwise_conv2d({x}, {depthwise}, [1, 1, 1, 1], '{padding}', dilations={spread})",
        ]
    grown = [size * stride + (width - 1) * (padding == "VALID") for size, width in zip(x.sizes[1:-1], window)]
    shape = f"[{x.shape[0] or f'tf.shape({x})[0]'}, *{[size - c.randrange(stride) for size in grown]}, {filters}]"
    kernel = c.constant([*window, filters, channels])
    return c.one(*forms, f"tf.nn.conv{spatial}d_transpose({x}, {kernel}, {shape}, {stride}, '{padding}')")


@step(6, FLOAT, (4,))
def image(c: Choices, x: Value) -> str:
    window, strides = [[c.randint(1, min(size, most)) for size in x.sizes[1:3]] for most in (3, 2)]
    size, channels = [c.randint(1, 9), c.randint(1, 9)], x.sizes[-1:]
    statistics = ", ".join([c.constant(channels) for _ in range(3)] + [f"tf.abs({c.constant(channels)})"])
    return c.one(
        *[f"tf.nn.{kind}_pool2d({x}, {window}, {strides}, '{c.word('SAME VALID')}')" for kind in ("max", "avg") * 2],
        f"tf.image.resize({x}, {size}, '{c.word('bilinear nearest')}')",
        f"tf.compat.v1.image.resize_{c.word('bilinear nearest_neighbor')}({x}, {size}, {c.chance(0.5)})",
        f"tf.nn.{c.word('space_to_depth depth_to_space')}({x}, 2)",
        f"tf.nn.local_response_normalization({x}, {c.randint(1, 3)}, 1.5, 0.5, 0.75)",
        f"tf.compat.v1.nn.fused_batch_norm({x}, {statistics}, 0.1, is_training=False)[0]",
    )


@step(3, FLOAT, (3, 4, 5))
def pool(c: Choices, x: Value) -> str:
    window = [c.randint(1, min(size, 4)) for size in x.sizes[1:-1]]
    strides = [c.randint(1, width) for width in window]
    return f"tf.nn.{c.word('max avg')}_pool({x}, {window}, {strides}, '{c.word('SAME VALID')}')"


@step(7, NUMBER, RANKED)
def reduction(c: Choices, x: Value) -> str:
    return c.one(
        *[f"tf.reduce_{c.word('sum sum mean mean max min prod')}({x}, {c.axes(x)}, {c.chance(0.5)})"] * 6,
        f"tf.{c.word('argmax argmin')}({x}, {c.axis(x)}, tf.{c.word('int32 int64')})",
        f"tf.cumsum({x}, {c.axis(x)}, {c.chance(0.3)}, {c.chance(0.3)})",
        f"tf.math.top_k({x}, {c.randint(1, x.sizes[-1])})[{c.randint(0, 1)}]",
    )


# Layout


@step(9)
def reshape(c: Choices, x: Value) -> str:
    kept = c.choice([[], x.sizes[-1:], x.sizes[-1:], x.sizes[-2:]])
    sizes, rest = [], math.prod(x.sizes) // math.prod(kept)
    for _ in range(c.randint(0, 2)):
        sizes.append(c.choice([size for size in range(1, rest + 1) if rest % size == 0]))
        rest //= sizes[-1]
    return c.one(
        *[f"tf.reshape({x}, {[-1, *sizes, *kept]})"] * 4,
        f"tf.reshape({x}, [tf.shape({x})[0], -1])",
        f"tf.reshape({x}, tf.shape({c.choice(c.values)}))",
        f"tf.expand_dims({x}, {c.randint(-x.rank - 1, x.rank)})",
        f"tf.squeeze({x}, {[axis for axis, size in enumerate(x.shape) if size == 1][: c.randint(1, 3)] or [0]})",
    )


@step(7, ANY, range(2, 7))
def transpose(c: Choices, x: Value) -> str:
    *others, rows, columns = axes = list(range(x.rank))
    return f"tf.transpose({x}, {c.one(c.sample(axes, x.rank), [*others, columns, rows], [0, *axes[2:], 1])})"


@step(6, ANY, RANKED)
def slicing(c: Choices, x: Value) -> str:
    def index(size: int) -> str:
        start, stop = [c.one("", c.randint(-size - 1, size + 1)) for _ in range(2)]
        stride = c.one(1, 1, 1, 2, -1, -2)
        return c.one(":", "None", f"{c.randrange(-size, size)}", f"{start}:{stop}:{stride}")

    count, axis = c.randint(1, x.rank), c.axis(x)
    begin = [c.randrange(size) for size in x.sizes]
    return c.one(
        f"{x}[{', '.join(map(index, x.sizes[:count]))}]",
        f"{x}[..., {', '.join(map(index, x.sizes[-count:]))}]",
        f"tf.slice({x}, {begin}, {[c.one(-1, c.randint(1, size - start)) for start, size in zip(begin, x.sizes)]})",
        f"tf.split({x}, {c.one(2, [1, -1])}, {axis})[{c.randint(0, 1)}]",
        f"tf.unstack({x}, {x.sizes[axis]}, {axis})[{c.randrange(x.sizes[axis])}]",
        f"tf.reverse({x}, {c.axes(x)})",
        f"tf.concat([{x}[:0], {x}], 0)",
    )


@step(3, ANY, RANKED)
def gather(c: Choices, x: Value) -> str:
    axis, shape = c.axis(x), c.one([], [1], [3], [2, 2])
    return c.one(
        f"tf.gather({x}, {c.integers(shape, 0, x.sizes[axis], c.word('int32 int64'))}, axis={axis})",
        f"tf.gather({x}, {list(range(c.randrange(x.sizes[axis]), x.sizes[axis]))}, axis={axis})",
        f"tf.gather({x}, {c.integers([x.sizes[0], 2], 0, x.sizes[axis])}, axis={axis % x.rank}, batch_dims=1)",
        f"tf.gather_nd({x}, {c.integers([*shape, c.randint(1, x.rank)], 0, min(x.sizes))})",
    )


@step(4, NUMBER, RANKED)
def rearrangement(c: Choices, x: Value) -> str:
    rows, width = x.sizes[0], c.randint(1, 3)
    ids, chosen = c.integers([rows], 0, 3), [[row] for row in c.sample(range(rows), c.randint(1, rows))]
    updates = c.constant([len(chosen), *x.sizes[1:]], x.dtype)
    return c.one(
        f"tf.tensor_scatter_nd_{c.word('update add')}({x}, {chosen}, {updates})",
        f"tf.scatter_nd({ids}[:, None], {x}, {[3, *x.sizes[1:]]})",
        f"tf.math.unsorted_segment_{c.word('sum max min prod')}({x}, {ids}, 3)",
        f"tf.math.segment_sum({x}, tf.sort({ids}))",
        f"tf.linalg.band_part({x}, {c.randint(-1, 1)}, {c.randint(-1, 1)})",
        f"tf.linalg.diag({x})",
        f"tf.roll({x}, {c.randint(-3, 3)}, {c.axis(x)})",
        f"tf.sort({x}, {c.axis(x)}, '{c.word('ASCENDING DESCENDING')}')",
        f"tf.reverse_sequence({x}, {c.integers([rows], 0, x.sizes[-1] + 1)}, {x.rank - 1})",
        f"tf.boolean_mask({x}, tf.reduce_sum({x}, {list(range(1, x.rank))}) > 0)",
        f"tf.space_to_batch({x}, [{width}], [[{-x.sizes[x.rank > 1] % width}, {width}]])",
        f"tf.signal.frame({x}, {width}, {c.randint(1, 2)}, {c.chance(0.5)}, axis={c.axis(x)})",
    )


@step(5, INTEGER)
def lookup(c: Choices, x: Value) -> str:
    return c.one(
        f"tf.gather({c.constant([4, 3])}, {x} % 4)",
        f"tf.one_hot({x}, 4, axis={c.randint(-1, x.rank)})",
        f"tf.matmul(tf.one_hot({x}, 4), {c.constant([4, 3])})",
    )


@step(6, ANY, RANKED)
def growth(c: Choices, x: Value) -> str:
    paddings = [[c.one(0, 0, 1, 2), c.one(0, 0, 1)] for _ in x.shape]
    return c.one(
        f"tf.concat([{c.either_order(x, c.like(x))}], {c.axis(x)})",
        f"tf.concat([{c.either_order(x, c.constant(x.sizes, x.dtype))}, {x}], {c.axis(x)})",
        f"tf.stack([{c.one(x, c.either_order(x, c.like(x)))}], {c.axis(x)})",
        f"tf.stack(tf.unstack({x}, {x.sizes[-1]}, -1)[::{c.one(1, -1)}], {c.axis(x)})",
        f"tf.pad({x}, {paddings}, '{c.word('CONSTANT CONSTANT REFLECT SYMMETRIC')}')",
        f"tf.pad({x}, {paddings}, constant_values={c.constant([], x.dtype)})",
        f"tf.tile({x}, {[c.one(1, 1, 2) for _ in x.shape]})",
        f"tf.repeat({x}, 2, {c.axis(x)})",
        f"tf.broadcast_to({x}, {c.one([], [2]) + [3 if size == 1 else size or 1 for size in x.shape]})",
        f"tf.broadcast_to({c.broadcasting(x)}, tf.shape({x}))",
        f"tf.fill(tf.shape({x}), {c.constant([], x.dtype)})",
        f"tf.range(tf.shape({x})[{c.axis(x)}])",
    )


# Control flow


@step(5, FLOAT, RANKED)
def control_flow(c: Choices, x: Value) -> str:
    def body(y: str) -> str:
        square = c.constant([x.sizes[-1]] * 2)
        return c.one(f"tf.tanh({y} + {c.like(x)})", f"{y} * {c.constant([])} + 1", f"tf.nn.relu({y} @ {square})", y)

    test = f"tf.reduce_sum({c.choice(c.values)}) > 0"
    count = c.one(0, 1, 3, f"tf.shape({x})[0]", f"tf.cast({test}, tf.int32) + 1")
    branch = f"tf.cond({c.one(test, 'i > 0')}, lambda: {body('y')}, lambda: {body('y')})"
    return c.one(
        f"tf.cond({test}, lambda: {body(x.name)}, lambda: {body(x.name)})",
        f"tf.while_loop(lambda i, y: i < {count}, lambda i, y: (i + 1, {c.one(body('y'), branch)}), (0, {x}))[1]",
        f"tf.scan(lambda total, row: tf.tanh(total + row), {x}, reverse={c.chance(0.3)})",
        f"tf.map_fn(lambda row: tf.sin(row) * {c.constant(x.sizes[1:])}, {x})",
        f"tf.switch_case({c.one(count, 2, -1)} + tf.constant(0), [lambda: {body(x.name)}, lambda: {body(x.name)}])",
    )


# State


def use_variable(c: Choices, x: Value) -> str:
    """Its reads and writes must keep their order, within a call and from one call to the next."""
    s = c.choice(c.variables)
    fitting = [value.name for value in c.values if (value.shape, value.dtype) == (s.shape, s.dtype)]
    summary = f"tf.cast(tf.reduce_sum(tf.tanh({x})), tf.{s.dtype}) * {c.constant(s.sizes, s.dtype)}"
    update = c.one(summary, c.constant(s.sizes, s.dtype), *fitting[-2:])
    read, test = f"{s}.read_value()", f"tf.reduce_sum({x}) > 0"
    write = f"tf.identity({s}.{c.word('assign assign_add assign_add assign_sub')}({update}))"
    count = c.one(0, 2, f"tf.cast({test}, tf.int32) + 1")
    forms = [
        *[read, write] * 2,
        f"{x} {c.word('+ * -')} tf.cast({s}, tf.float32)",
        f"{x} {c.word('+ * -')} tf.cast({write}, tf.float32)",
        f"{read} - {write}",
        f"tf.cond({test}, {c.either_order(f'lambda: {write}', f'lambda: {read}')})",
        f"tf.while_loop(lambda i, y: i < {count}, lambda i, y: (i + 1, y + {c.one(read, write)}), (0, {read}))[1]",
    ]
    if s.rank and s.sizes[0]:
        rows = c.sample(range(s.sizes[0]), c.randint(1, s.sizes[0]))
        slices = f"tf.IndexedSlices(tf.gather({update}, {rows[::-1]}), tf.constant({rows}))"
        forms += [f"tf.gather({s}, {rows})", f"tf.identity({s}.scatter_{c.word('update add')}({slices}))"]
    return c.choice(forms)
