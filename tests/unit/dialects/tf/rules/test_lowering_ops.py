"""Each lowering of `test-tf-lower-tf` gives what the op's kernel does, over shapes, types and edge values."""

import numpy as np
import pytest
from lowering_cases import EDGES, Case, assert_same, check, lower, pick, prepare, shape, tensor

from tfx_opt import run
from tfx_opt.dialects.tf.ops.tf_type import TFType
from tfx_opt.dialects.tf.rules.lowering.families import FAMILIES
from tfx_opt.ir.types import BF16, F32, I1, I32, I64
from tfx_opt.numerics.dtypes import dtype_of, element_type_of

PASS = "test-tf-lower-tf"
FLOATS = ["float32", "float32", "float64", "float16", dtype_of(BF16)]
INEXACT = [*FLOATS, "complex64"]
NUMBERS = [*INEXACT, "int32", "int64"]
PLAIN = [*NUMBERS, "bool", "uint8"]
INDICES = ["int32", "int64"]

MAKERS = {}
NEEDS = {}
"""The ops that stay unless their "rank" or their whole "shape" is known."""


def makes(ops, needs=None):
    def register(maker):
        for op in ops.split():
            MAKERS[op], NEEDS[op] = maker, needs

    return register


def anything(rng, sizes, dtypes=PLAIN):
    return tensor(rng, sizes, pick(rng, dtypes), edges=True)


def elementwise(ops, dtypes, count=1, broadcasts=False, results=(), low=0, needs=None):
    @makes(ops, needs)
    def make(rng, op):
        sizes, dtype = shape(rng, low), pick(rng, dtypes)
        shapes = [sizes] * count
        if broadcasts:
            shapes = [[pick(rng, [size, size, 1]) for size in sizes[rng.integers(2) :]] for _ in shapes]
        return Case(op, [tensor(rng, each, dtype, edges=True) for each in shapes], results=results)


elementwise("Square", NUMBERS)
elementwise("ZerosLike OnesLike", PLAIN)
elementwise("Reciprocal Inv Expm1", INEXACT)
elementwise("Round", [*FLOATS, "int32"])
elementwise("Rint Selu Lgamma", FLOATS)
elementwise("L2Loss", FLOATS, needs="rank")
elementwise("Softmax LogSoftmax", FLOATS, low=1)
elementwise("IsInf IsNan IsFinite", FLOATS, results=(I1,))
elementwise("RsqrtGrad SqrtGrad TanhGrad", INEXACT, 2)
elementwise("SeluGrad", FLOATS, 2)
elementwise("Add SquaredDifference", NUMBERS, 2, broadcasts=True)
elementwise("DivNoNan MulNoNan Xdivy Xlogy Xlog1py", INEXACT, 2, broadcasts=True)


@makes("TruncateDiv")
def _(rng, op):
    sizes, dtype = shape(rng), pick(rng, [*FLOATS, "int32"])
    x, y = tensor(rng, sizes, dtype, edges=True), tensor(rng, sizes, dtype, edges=True)
    return Case(op, [x, np.where(y == 0, np.int32(3), y) if dtype == "int32" else y])


@makes("AddN Pack")
def _(rng, op):
    sizes, dtype = shape(rng), pick(rng, ["float32", "float64", "int32", "complex64"])
    axis = f"axis = {rng.integers(-len(sizes) - 1, len(sizes) + 1)}" if op == "Pack" else ""
    return Case(op, [tensor(rng, sizes, dtype, edges=True) for _ in range(rng.integers(1, 8))], axis)


@makes("Size")
def _(rng, op):
    return Case(op, [anything(rng, shape(rng))], results=(pick(rng, [I32, I64]),))


@makes("Fill Empty")
def _(rng, op):
    sizes, x = np.array(shape(rng), "int32"), anything(rng, ())
    results = (element_type_of(x.dtype),)
    return Case(op, [sizes, x], results=results) if op == "Fill" else Case(op, [sizes], "init = true", results=results)


@makes("Pad")
def _(rng, op):
    x = anything(rng, shape(rng, 1))
    return Case(op, [x, rng.integers(0, 3, (x.ndim, 2)).astype(pick(rng, INDICES))])


@makes("BiasAddGrad", "rank")
def _(rng, op):
    return Case(
        op, [anything(rng, shape(rng, 3, 5), ["float32", "int32"])], f'data_format = "{pick(rng, ["NHWC", "NCHW"])}"'
    )


@makes("SoftmaxCrossEntropyWithLogits", "rank")
def _(rng, op):
    sizes, dtype = shape(rng, 2, 2), pick(rng, FLOATS[:3])
    logits = tensor(rng, [pick(rng, [size, size, 1]) for size in sizes], dtype, edges=rng.random() < 0.5)
    labels = (rng.random(sizes) * rng.integers(2, size=sizes)).astype(dtype)
    return Case(op, [logits, labels], results=(element_type_of(logits.dtype),) * 2)


@makes("SparseSoftmaxCrossEntropyWithLogits", "rank")
def _(rng, op):
    logits = tensor(rng, (*shape(rng, 1, 1), rng.integers(1, 5)), pick(rng, FLOATS), edges=rng.random() < 0.5)
    labels = rng.integers(logits.shape[1], size=len(logits)).astype(pick(rng, INDICES))
    return Case(op, [logits, labels], results=(element_type_of(logits.dtype),) * 2)


@makes("MatrixBandPart")
def _(rng, op):
    x, dtype = anything(rng, shape(rng, 2, 4)), pick(rng, INDICES)
    return Case(op, [x, *[np.array(rng.integers(-2, size + 1), dtype) for size in x.shape[-2:]]])


@makes("Roll", "shape")
def _(rng, op):
    x, count = anything(rng, shape(rng, 1)), pick(rng, [(), (1,), (3,)])
    return Case(op, [x, rng.integers(-9, 9, count), rng.integers(-x.ndim, x.ndim, count)], constant=(1, 2))


@makes("SpaceToBatchND", "rank")
def _(rng, op):
    blocks = np.array(shape(rng, 1, 3, empty=0), pick(rng, INDICES))
    x = anything(rng, shape(rng, len(blocks) + 1, len(blocks) + 2))
    before = rng.integers(3, size=len(blocks))
    paddings = np.stack([before, -(before + x.shape[1 : len(blocks) + 1]) % blocks], 1).astype(pick(rng, INDICES))
    return Case(op, [x, blocks, paddings], constant=pick(rng, [(), (1,), (1, 2)]), static=(1, 2))


@makes("BatchToSpaceND", "shape")
def _(rng, op):
    blocks = np.array(shape(rng, 1, 3, empty=0))
    sizes = shape(rng, len(blocks), len(blocks) + 1, empty=0)
    x = anything(rng, (rng.integers(3) * blocks.prod(), *sizes))
    crops = rng.integers(blocks * sizes[: len(blocks)] // 2 + 1, size=(2, len(blocks))).T
    return Case(op, [x, blocks, crops], constant=(1, 2))


@makes("InvertPermutation", "shape")
def _(rng, op):
    return Case(op, [rng.permutation(rng.integers(7)).astype(pick(rng, INDICES))])


@makes("ScatterNd")
def _(rng, op):
    sizes = np.array(shape(rng, 1, 3, empty=0), "int32")
    depth = rng.integers(len(sizes)) + 1
    indices = rng.integers(sizes[:depth], size=(rng.integers(5), depth)).astype("int32")
    updates = anything(rng, (len(indices), *sizes[depth:]), NUMBERS)
    return Case(
        op, [indices, updates, sizes], constant=pick(rng, [(), (2,)]), results=(element_type_of(updates.dtype),)
    )


@makes("TensorScatterUpdate")
def _(rng, op):
    x = anything(rng, shape(rng, 1, 3, empty=0), ["int32", "uint8", "bool"])
    indices = rng.permutation(len(x))[: rng.integers(len(x)) + 1, None]
    return Case(op, [x, indices, tensor(rng, (len(indices), *x.shape[1:]), x.dtype)], constant=(1,))


@makes("DynamicStitch ParallelDynamicStitch", "shape")
def _(rng, op):
    count, item, dtype = rng.integers(1, 6), shape(rng, 0, 2, empty=0), pick(rng, PLAIN)
    order = rng.permutation(count).astype("int32")
    indices = np.split(order, [rng.integers(count + 1)])
    if op == "DynamicStitch":
        indices.append(rng.integers(count, size=shape(rng, 0, 2)).astype("int32"))
    data = [tensor(rng, (*each.shape, *item), dtype, edges=True) for each in indices]
    return Case(op, indices + data, constant=tuple(range(len(indices))), results=(element_type_of(data[0].dtype),))


@makes("ResizeNearestNeighbor", "rank")
def _(rng, op):
    images = anything(rng, (rng.integers(1, 3), *rng.integers(1, 24, 2), rng.integers(1, 3)), ["float32", "uint8"])
    return Case(op, [images, rng.integers(1, 40, 2).astype("int32")], constant=pick(rng, [(), (1,)]))


@makes("FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars")
def _(rng, op):
    x = anything(rng, shape(rng), ["float32"])
    x = np.where(np.isin(x, EDGES), x * np.float32(1.01), x)  # At a tie, the last bit decides the level.
    attributes = f"num_bits = {rng.integers(2, 9)}, narrow_range = {pick(rng, ['true', 'false'])}"
    low, high = pick(rng, [(-1.0, 1.0), (0.0, 6.0), (0.25, 3.0), (-4.0, -1.0), (-2.5, 0.5), (-0.3, 1.7)])
    if op.endswith("Args"):
        return Case(op, [x], f"{attributes}, min = {low} : f32, max = {high} : f32")
    ends = [np.array(end, "float32") for end in pick(rng, [(low, high)] * 4 + [(0, 0)])]
    return Case(op, [x, *ends], attributes, constant=pick(rng, [(), (1, 2)]))


@makes("Dequantize")
def _(rng, op):
    dtype = np.dtype(pick(rng, ["int8", "uint8", "int16", "uint16"]))
    x = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape(rng), dtype, endpoint=True)
    ends = [np.array(end, "float32") for end in np.sort(rng.normal(0, 3, 2))]
    return Case(op, [np.asarray(x), *ends], results=(pick(rng, [F32, BF16]),), elements=(TFType(f"q{dtype}"),))


def test_every_lowering_is_tried():
    assert {name for family in FAMILIES for name in family.names()} == {
        f"tf.{op}" for op in [*MAKERS, "_UnaryOpsComposition", "SparseMatMul"]
    }


@pytest.mark.parametrize("op", MAKERS)
def test_a_lowering_keeps_the_results(op):
    blurs = [{}, {"dynamic": 0.5}, {"dynamic": 1}, {"unranked": True}][: {"shape": 1, "rank": 3, None: 4}[NEEDS[op]]]
    for seed in range(32):
        rng = np.random.default_rng(seed)
        blur = blurs[seed % len(blurs)]
        check(rng, MAKERS[op](rng, op), PASS, safe=op != "Expm1", scale=4 if op == "Lgamma" else 1, **blur)


@pytest.mark.parametrize("op", [op for op in MAKERS if NEEDS[op]])
def test_an_op_of_unknown_rank_stays(op):
    rng = np.random.default_rng(1)
    check(rng, MAKERS[op](rng, op), PASS, unranked=True, stays=True)


def floats(*values):
    return np.array(values, "float32")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_lgamma_over_its_range(dtype):
    powers = 10.0 ** np.arange(-30, 31, 3)
    x = np.concatenate([powers, -powers, np.arange(-20, 20, 0.125), np.arange(-9, 0) + 1e-4]).astype(dtype)
    check(np.random.default_rng(0), Case("Lgamma", [x]), PASS)


def test_rounding_beside_halves_and_of_large_numbers():
    halves = np.arange(-6, 6, 0.5, "float32")
    x = np.concatenate(
        [halves, np.nextafter(halves, 9), np.nextafter(halves, -9), floats(2**23 - 0.5, 2**23 + 1, -3e38)]
    )
    check(np.random.default_rng(0), Case("Round", [x]), PASS, scale=0)


def test_only_the_batch_of_blocks_may_be_unknown():
    case = Case(
        "BatchToSpaceND", [floats(*range(24)).reshape(4, 3, 2), np.array([2]), np.array([[1, 0]])], constant=(1, 2)
    )
    text, inputs, expected = prepare(np.random.default_rng(0), case)
    module, _ = lower(text.replace("<4x3x2x", "<?x3x2x").replace("<2x5x2x", "<?x5x2x"), PASS)
    assert not any(module.walk("tf.BatchToSpaceND"))
    assert_same(run(module, inputs).results[0], expected[0])


def test_a_composition_is_its_ops_in_order():
    """It has no kernel to compare with."""
    module, _ = lower(
        """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
          %y = "tf._UnaryOpsComposition"(%x) {op_names = ["Abs", "Sqrt", "Neg"]} : (tensor<2xf32>) -> tensor<2xf32>
          return %y : tensor<2xf32>
        }""",
        PASS,
    )
    assert run(module, [floats(-4, 9)]).results[0].tolist() == [-2, -3]


def test_a_sparse_product_is_a_product():
    """Nor has this."""
    module, _ = lower(
        """func.func @main(%x: tensor<1x2xbf16>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
          %y = "tf.SparseMatMul"(%x, %w) {transpose_b = true} : (tensor<1x2xbf16>, tensor<2x2xf32>) -> tensor<1x2xf32>
          return %y : tensor<1x2xf32>
        }""",
        PASS,
    )
    x = floats([1, 2]).astype(dtype_of(BF16))
    assert run(module, [x, floats([0, 3], [4, 5])]).results[0].tolist() == [[6, 14]]


ENDS = [np.array(-0.5, "float32"), np.array(2.5, "float32")]
HAZARDS = {
    "small exponent": Case("Expm1", [floats(1e-10)]),
    "complex root": Case("SqrtGrad", [np.array([1j], "complex64")] * 2),
    "slope at zero": Case("SeluGrad", [floats(1), floats(0)]),
    "masked logit": Case("SoftmaxCrossEntropyWithLogits", [floats([0, -np.inf]), floats([1, 0])], results=(F32, F32)),
    "zero between levels": Case("FakeQuantWithMinMaxVars", [floats(-9), *ENDS], "num_bits = 2"),
    "empty range": Case("FakeQuantWithMinMaxVars", [floats(1), *[np.array(0, "float32")] * 2]),
    "overwritten NaN": Case("TensorScatterUpdate", [floats(np.nan), np.array([[0]]), floats(1)]),
    "repeated index": Case(
        "TensorScatterUpdate", [np.array([5]), np.array([[0], [0]]), np.array([1, 1])], constant=(1,)
    ),
}


@pytest.mark.parametrize("name", HAZARDS)
def test_a_hazard_warns_and_safe_avoids_it(name):
    text, inputs, expected = prepare(np.random.default_rng(0), HAZARDS[name])
    for safe in (False, True):
        module, warnings = lower(text, PASS, safe)
        assert ["--safe" in warning for warning in warnings] == [True] * (not safe)
        assert np.allclose(run(module, inputs).results[0], expected[0], atol=0, equal_nan=True) == safe


@pytest.mark.parametrize("safe", [False, True])
def test_a_concatenation_of_one_tensor_is_a_hazard(safe):
    case = Case("DynamicStitch", [np.array([0], "int32"), floats([1, 2])], constant=(0,), results=(F32,))
    module, warnings = lower(prepare(np.random.default_rng(0), case)[0], PASS, safe)
    assert len(list(module.walk("tf.ConcatV2"))) == len(warnings) == (not safe)
