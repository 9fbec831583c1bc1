"""Seeded programs of one StableHLO op, whose results are exact. `scripts/compare_hlo_kernels.py` runs them in XLA."""

import re
import zlib
from pathlib import Path
from random import Random

import ml_dtypes
import numpy as np
from hlo_programs import program, run, tensor_type

from tfx_opt.numerics.dtypes import element_type_of

RECORD = Path(__file__).with_name("hlo_cases.json")
CASES_PER_FAMILY = 30
FAMILIES = {}


def family(make):
    FAMILIES[make.__name__] = make
    return make


def case(name, seed):
    """The program's text, its inputs, and our results."""
    op, inputs, results, rest = FAMILIES[name](Random(f"{name} {seed}"))
    ours = run(program(f"stablehlo.{op}", inputs, results, rest), inputs)
    types = [tensor_type(each.shape, each.dtype) for each in ours]
    return program(f"stablehlo.{op}", inputs, types, rest), inputs, ours


def digest(results):
    """The same for all NaNs, and for both zeros."""
    plain = [np.nan_to_num(x.astype("f8"), nan=0.125) + 0.0 if x.dtype.kind in "fV" else x for x in results]
    return zlib.crc32(b"".join(repr(x.shape).encode() + x.tobytes() for x in plain))


def numbers(random, shape, low=-9, high=9, dtype=np.int32):
    return np.array([random.randint(low, high) for _ in range(int(np.prod(shape)))], dtype).reshape(shape)


def sizes(random, rank, low=1, high=4):
    return [random.randint(low, high) for _ in range(rank)]


def shuffled(random, items):
    return random.sample(list(items), len(items))


def ranked(rank, element="i32"):
    return f"tensor<{'?x' * rank}{element}>"


def array(items):
    return f"array<i64: {', '.join(map(str, items))}>" if items else "array<i64>"


def pairs(random, rank, low, high):
    return f"dense<{[sizes(random, 2, low, high) for _ in range(rank)] or ''}> : tensor<{rank}x2xi64>"


def region(body, count=2, element="i32", result=None):
    """`body` computes %r from %a, %b and so on."""
    arguments = ", ".join(f"%{name}: T" for name in "abcd"[:count])
    text = f"{{ ^bb0({arguments}):\n{body}\n stablehlo.return {result or '%y : T'} }}"
    return re.sub(r"\bT\b", f"tensor<{element}>", text)


def applying(name, element="i32"):
    return region(f"%y = stablehlo.{name} %a, %b : T", element=element)


def comparing(direction, element="i32", kind=""):
    return f"%y = stablehlo.compare {direction}, %a, %b{kind} : (T, T) -> tensor<i1>"


LARGER = f"{comparing('GT').replace('%y', '%is')}\n %y = stablehlo.select %is, %a, %b : tensor<i1>, T"


@family
def pad(random):
    shape = sizes(random, random.randint(1, 3), 0, 4)
    gaps, lows = sizes(random, len(shape), 0, 2), sizes(random, len(shape), -4, 3)
    highs = [
        max(random.randint(-4, 3), -(low + size + max(size - 1, 0) * gap)) for low, size, gap in zip(lows, shape, gaps)
    ]
    rest = f"{{edge_padding_low = {array(lows)}, edge_padding_high = {array(highs)}, interior_padding = {array(gaps)}}}"
    return "pad", [numbers(random, shape), np.int32(77)], ranked(len(shape)), rest


def _indexing(random):
    """An operand's shape, the sizes of slices, indices that may lie outside, and the five lists of axes."""
    shape = sizes(random, random.randint(1, 4), 1, 5)
    roles = [random.choice(["window", "window", "dropped", "batch"]) for _ in shape]
    dropped, batched = [[axis for axis, each in enumerate(roles) if each == role] for role in ("dropped", "batch")]
    indexed = shuffled(random, [axis for axis, role in enumerate(roles) if role != "batch" and random.random() < 0.7])
    slices = [random.randint(1, size) if role == "window" else 1 for size, role in zip(shape, roles)]
    axes = shuffled(random, [*batched, *[None] * random.randint(0, 2)])
    batch = [random.randint(1, 4) if axis is None else shape[axis] for axis in axes]
    vector = random.randint(0, len(batch))
    is_implicit = len(indexed) == 1 and vector == len(batch)
    indices = numbers(random, batch if is_implicit else [*batch[:vector], len(indexed), *batch[vector:]], -1, 3)
    index_batches = [axes.index(axis) + (axes.index(axis) >= vector) for axis in batched]
    window = [size for size, role in zip(slices, roles) if role == "window"]
    offsets = sorted(random.sample(range(len(batch) + len(window)), len(window)))
    sliced = [window.pop(0) if axis in offsets else batch.pop(0) for axis in range(len(batch) + len(window))]
    return shape, slices, indices, sliced, (offsets, dropped, batched, index_batches, indexed, vector)


def _fields(names, values):
    return ", ".join(f"{name} = {value}" for name, value in zip(names.split(), values) if value != [])


@family
def gather(random):
    shape, slices, indices, sliced, axes = _indexing(random)
    names = "offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims start_index_map"
    fields = _fields(f"{names} index_vector_dim", axes)
    rest = f"{{dimension_numbers = #stablehlo.gather<{fields}>, slice_sizes = {array(slices)}}}"
    return "gather", [numbers(random, shape, 0, 999), indices], ranked(len(sliced)), rest


@family
def scatter(random):
    shape, _, indices, sliced, axes = _indexing(random)
    names = "update_window_dims inserted_window_dims input_batching_dims scatter_indices_batching_dims"
    fields = _fields(f"{names} scatter_dims_to_operand_dims index_vector_dim", axes)
    body = random.choice([applying("add"), applying("subtract"), region(LARGER), region("", result="%b : T")])
    inputs = [numbers(random, shape), indices, numbers(random, sliced)]
    return (
        "scatter",
        inputs,
        ranked(len(shape)),
        f"({body}) {{scatter_dimension_numbers = #stablehlo.scatter<{fields}>}}",
    )


def _laid_out(random, labels, shape):
    order = shuffled(random, range(len(labels)))
    return f"[{', '.join(str(labels[axis]) for axis in order)}]", [shape[axis] for axis in order]


@family
def convolution(random):
    rank, (features, batches) = random.randint(0, 3), random.choice([(1, 1), (2, 1), (3, 1), (1, 2)])
    batch, inputs, outputs = sizes(random, 3, 1, 2)
    lhs, lhs_shape = _laid_out(
        random, ["b", "f", *range(rank)], [batch * batches, inputs * features, *sizes(random, rank, 3, 6)]
    )
    rhs, rhs_shape = _laid_out(
        random, ["i", "o", *range(rank)], [inputs, outputs * features * batches, *sizes(random, rank, 1, 3)]
    )
    result, _ = _laid_out(random, ["b", "f", *range(rank)], [0] * (rank + 2))
    rest = f"dimension_numbers = #stablehlo.conv<{lhs}x{rhs}->{result}>"
    rest += f", feature_group_count = {features}, batch_group_count = {batches}"
    if rank:
        for name in ("window_strides", "lhs_dilation", "rhs_dilation"):
            rest += f", {name} = {array(sizes(random, rank, 1, 2))}"
        flips = ", ".join(random.choice(["true", "false"]) for _ in range(rank))
        rest += f", padding = {pairs(random, rank, -1, 2)}, window_reversal = array<i1: {flips}>"
    operands = [numbers(random, shape, dtype=np.float32) for shape in (lhs_shape, rhs_shape)]
    return "convolution", operands, ranked(rank + 2, "f32"), f"{{{rest}}}"


@family
def dot_general(random):
    batch, summed, rows, columns = [
        sizes(random, random.randint(0, 2), random.choice([0, 1, 1, 1]), 3) for _ in range(4)
    ]
    operands, axes, dtype = [], [], random.choice([np.int8, np.int32])
    for free in (rows, columns):
        shape = [*batch, *summed, *free]
        places = shuffled(random, range(len(shape)))
        operands.append(numbers(random, [shape[places.index(axis)] for axis in range(len(shape))], -99, 99, dtype))
        axes += [places[: len(batch)], places[len(batch) : len(batch) + len(summed)]]
    names = "lhs_batching_dimensions lhs_contracting_dimensions rhs_batching_dimensions rhs_contracting_dimensions"
    rest = f"{{dot_dimension_numbers = #stablehlo.dot<{_fields(names, axes)}>}}"
    return "dot_general", operands, ranked(len(batch + rows + columns)), rest


def _reducer(random):
    return random.choice([(applying("add"), 0), (applying("maximum"), -(2**31)), (region(LARGER), -(2**31))])


@family
def reduce_window(random):
    rank, (body, start) = random.randint(1, 3), _reducer(random)
    rest = f"window_dimensions = {array(sizes(random, rank))}, padding = {pairs(random, rank, -1, 3)}"
    for name in ("window_strides", "base_dilations", "window_dilations"):
        rest += f", {name} = {array(sizes(random, rank, 1, 2))}"
    inputs = [numbers(random, sizes(random, rank, 3, 7)), np.int32(start)]
    return "reduce_window", inputs, ranked(rank), f"({body}) {{{rest}}}"


@family
def reduce(random):
    shape, (body, start) = sizes(random, random.randint(0, 3), 0, 12), _reducer(random)
    axes = random.sample(range(len(shape)), random.randint(0, len(shape)))
    inputs = [numbers(random, shape, -999, 999), np.int32(start)]
    return "reduce", inputs, ranked(len(shape) - len(axes)), f"({body}) {{dimensions = {array(axes)}}}"


@family
def select_and_scatter(random):
    rank = random.randint(1, 2)
    shape, window, strides = sizes(random, rank, 3, 6), sizes(random, rank, 2, 3), sizes(random, rank, 1, 3)
    padding = [sizes(random, 2, 0, 1) for _ in shape]
    counts = [(size + sum(pads) - span) // step + 1 for size, pads, span, step in zip(shape, padding, window, strides)]
    select = region(comparing(random.choice(["GE", "GT", "LE"])), result="%y : tensor<i1>")
    rest = f"window_dimensions = {array(window)}, window_strides = {array(strides)}"
    rest += f", padding = dense<{padding}> : tensor<{rank}x2xi64>"
    inputs = [numbers(random, shape, -3, 0), numbers(random, counts), np.int32(0)]
    return "select_and_scatter", inputs, ranked(rank), f"({select}, {applying('add')}) {{{rest}}}"


@family
def sort(random):
    shape, compare = sizes(random, random.randint(1, 2), 1, 40), comparing(random.choice(["LT", "GT"]))
    by_size = "%p = stablehlo.abs %a : T\n %q = stablehlo.abs %b : T\n" + compare.replace("%a, %b", "%p, %q")
    body = random.choice([compare, by_size, compare.replace("%a, %b", "%d, %c")])
    comparator = region(body, 4, result="%y : tensor<i1>")
    rest = f"({comparator}) {{dimension = {random.randrange(-1, len(shape))}, is_stable = true}}"
    return "sort", [numbers(random, shape), numbers(random, shape)], [ranked(len(shape))] * 2, rest


@family
def rng_bit_generator(random):
    algorithm, words = random.choice([("THREE_FRY", 2), ("PHILOX", 2), ("PHILOX", 3), ("DEFAULT", 2), ("DEFAULT", 3)])
    state = np.array([random.choice([random.getrandbits(64), 2**64 - 2]) for _ in range(words)], np.uint64)
    result = tensor_type(sizes(random, random.randint(0, 3), 1, 5), random.choice(["u1", "u2", "u4", "u4", "u8", "i4"]))
    rest = f"{{rng_algorithm = #stablehlo<rng_algorithm {algorithm}>}}"
    return "rng_bit_generator", [state], [tensor_type([words], "u8"), result], rest


@family
def integer_edges(random):
    dtype = np.dtype(random.choice(["i1", "u1", "i2", "i4", "u4", "i8", "u8"]))
    limits = np.iinfo(dtype)
    edges = np.array([limits.min, limits.max, 0, 1, 3, limits.bits - 1, limits.bits, max(-1, limits.min)], dtype)
    name = random.choice(
        [
            "divide",
            "remainder",
            "shift_left",
            "shift_right_logical",
            "shift_right_arithmetic",
            "popcnt",
            "count_leading_zeros",
        ]
    )
    inputs = np.meshgrid(edges, edges)[: 1 if name in ("popcnt", "count_leading_zeros") else 2]
    return name, inputs, tensor_type(inputs[0].shape, dtype), ""


def _floats(random, dtype):
    edges = [np.nan, np.inf, -np.inf, 0, 0.75, 1.5, -2.5, 3, 6, 127.9, -129, 65520, 2.0**31, -(2.0**63), 2.0**64]
    with np.errstate(over="ignore"):
        return np.array([*edges, *[random.gauss(0, 1) * 4 ** random.randint(-5, 9) for _ in range(20)]]).astype(dtype)


@family
def convert(random):
    x = _floats(random, random.choice([np.float32, np.float64, np.float16, ml_dtypes.bfloat16]))
    target = random.choice(["?", "i1", "u1", "i4", "u4", "i8", "u8", "f2", "f4", ml_dtypes.bfloat16])
    return "convert", [x], ranked(1, element_type_of(np.dtype(target))), ""


@family
def reduce_precision(random):
    x = _floats(random, random.choice([np.float32, np.float64]))[1:]  # XLA keeps a NaN even with no mantissa.
    rest = f"{{exponent_bits = {random.randint(2, 9)} : i32, mantissa_bits = {random.choice([0, 1, 7, 10, 30])} : i32}}"
    return "reduce_precision", [x], tensor_type(x.shape, x.dtype), rest
