"""Lowered ops give what their `tf` ops did, on our kernels. `scripts/compare_lowered.py` asks the same of XLA.

An op that has no kernel of ours is held to numpy.
"""

import colorsys

import numpy as np
import pytest
from blurred_cases import recorded_calls
from kernel_cases.case import F32, I32, Case, Dims, Inputs, many
from legalize_cases import FORMS, difference, expected_results, left_after, program

import tfx_opt
from tfx_opt.dialects.hlo.rules.legalizer import LEGALIZE
from tfx_opt.dialects.tf import protos
from tfx_opt.ir import DenseArrayAttr, IntegerType, SymbolRefAttr

PIPELINE = "xla-legalize-tf{stablehlo=true}"
FAMILIES = (
    "AvgPool", "BatchToSpace", "Bitcast", "Conv", "DataFormat",
    "Depthwise", "Gather", "MatrixDiag", "MatrixSetDiag", "MaxPool", "MirrorPad", "Resize",
    "Segment", "Slice", "SpaceTo", "Split", "StatelessRandom", "StridedSlice", "TensorScatter",
    "TensorStrided", "UnsortedSegment",
)  # fmt: skip
DRAWN_BY_XLA = {"RandomUniform", "RandomUniformInt", "RandomStandardNormal", "TruncatedNormal"}

make = Inputs()
X, DY, SQUARE = make(F32, 3, 4), make(F32, 3, 4), make(F32, 2, 3, 3)
COLOURS = make.random.uniform(size=(1, 2, 3, 3)).astype(F32)
SCALAR_FUNCTIONS = """
func.func private @add(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %0 = "tf.AddV2"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @above(%a: tensor<f32>, %b: tensor<f32>) -> tensor<i1> {
  %0 = "tf.Greater"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %0 : tensor<i1>
}"""
ADD, ABOVE, ZERO = SymbolRefAttr("add"), SymbolRefAttr("above"), np.float32(0)


def lowered_results(case, like, form="constant indices"):
    """None if it is not lowered. `like` have the types of the results."""
    module, arguments = program(case, like, form)
    if case.op.startswith("Xla"):
        for function in tfx_opt.parse(SCALAR_FUNCTIONS).body.ops:
            module.body.append(function.clone())
    return tfx_opt.run(module, arguments).results if left_after(module, PIPELINE) == [] else None


def count_right(calls):
    """Each call that is lowered must keep its results."""
    lowered = 0
    for index, (case, dtypes, _) in enumerate(calls):
        expected, form = expected_results(case, dtypes), FORMS[index % len(FORMS)]
        if expected and (results := lowered_results(case, expected, form)):
            assert not any(map(difference, results, expected)), f"{case}, {form}"
            lowered += 1
    return lowered


@pytest.mark.parametrize("family", FAMILIES)
def test_the_kernels_cases_keep_their_results(family):
    assert sum(
        count_right(calls[:6]) for op, calls in recorded_calls().items() if op.startswith(family) and " " not in op
    )


def test_other_ops_keep_the_results_of_their_first_cases():
    calls = recorded_calls()
    ops = [op for op in calls if LEGALIZE.rules_for(f"tf.{op}") and not op.startswith(FAMILIES)]
    not_lowered = [op for op in ops if op not in DRAWN_BY_XLA and not count_right(calls[op][:2])]
    assert len(not_lowered) < len(ops) / 10  # Some have strings, or sizes that depend on the data.


@pytest.mark.parametrize(("width", "windows"), [(0, 0), (1, 1), (4, 2), (5, 3)])
def test_same_padding_of_an_open_size_gives_an_empty_axis_no_window(width, windows):
    case = Case("MaxPool", make(F32, 1, 1, width, 2), ksize=[1, 1, 4, 1], strides=[1, 1, 2, 1], padding="SAME")
    [result] = lowered_results(case, [np.empty((1, 1, windows, 2), F32)], "dynamic")
    assert result.shape == (1, 1, windows, 2)


def per_pixel(function, images=COLOURS):
    return np.apply_along_axis(lambda pixel: function(*pixel), -1, images)


def adjusted(change):
    return per_pixel(lambda *rgb: colorsys.hsv_to_rgb(*change(*colorsys.rgb_to_hsv(*rgb))))


def numbers(kind, **fields):
    return {"dimension_numbers": protos.encode(protos.new(f"xla.{kind}DimensionNumbers", **fields))}


MEAN, ORDER = COLOURS.mean((1, 2), keepdims=True), np.argsort(X, -1)
SHIFT = np.float32([[1, 0, 1, 0, 1, 0, 0, 0]])
DOT = numbers("Dot", lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[1])
ROWS = numbers("Gather", offset_dims=[1], collapsed_slice_dims=[0], start_index_map=[0], index_vector_dim=1)
INTO_ROWS = numbers(
    "Scatter", update_window_dims=[1], inserted_window_dims=[0], scatter_dims_to_operand_dims=[0], index_vector_dim=1
)
SERIES = numbers(
    "Convolution", input_feature_dimension=1, input_spatial_dimensions=[2], kernel_input_feature_dimension=1,
    kernel_spatial_dimensions=[2], output_feature_dimension=1, output_spatial_dimensions=[2],
)  # fmt: skip
ACROSS = {"ksize": [1, 1, 4, 1], "strides": [1, 1, 1, 1], "padding": "VALID"}
SLABS = {"ksizes": [1, 1, 2, 2, 1], "strides": [1] * 5, "padding": "VALID"}
NORM = 1 + (X * X).sum(1, keepdims=True)
NO_MARGINS = [[0, 0], [0, 0]]
BY_NUMPY = [
    (Case("RGBToHSV", COLOURS), per_pixel(colorsys.rgb_to_hsv)),
    (Case("HSVToRGB", COLOURS), per_pixel(colorsys.hsv_to_rgb)),
    (Case("AdjustHue", COLOURS, np.float32(-0.4)), adjusted(lambda h, s, v: ((h - 0.4) % 1, s, v))),
    (Case("AdjustSaturation", COLOURS, np.float32(1.5)), adjusted(lambda h, s, v: (h, min(1.5 * s, 1), v))),
    (Case("AdjustContrastv2", COLOURS, np.float32(2)), 2 * COLOURS - MEAN),
    (Case("ResizeArea", COLOURS, [1, 1]), MEAN),
    (
        Case("ImageProjectiveTransformV3", COLOURS, SHIFT, [2, 3], ZERO, interpolation="BILINEAR", fill_mode="REFLECT"),
        COLOURS[:, :, [1, 2, 2]],
    ),
    (Case("FakeQuantWithMinMaxArgsGradient", DY, X, min=0.0, max=1.0), DY * (X >= 0) * (X <= 1)),
    (
        Case("MaxPoolGradGrad", X[None, ..., None], X.max(1).reshape(1, 3, 1, 1), DY[None, ..., None], **ACROSS),
        DY[range(3), X.argmax(1)].reshape(1, 3, 1, 1),
    ),
    (Case("NthElement", X, 1, reverse=True), np.sort(X)[:, -2]),
    (Case("MatrixTriangularSolve", SQUARE, SQUARE), np.linalg.solve(np.tril(SQUARE), SQUARE)),
    (Case("LogMatrixDeterminant", SQUARE), *np.linalg.slogdet(SQUARE)),
    (Case("Qr", X.T), *np.linalg.qr(X.T)),
    (Case("XlaDotV2", X, DY, precision_config="", **DOT), X @ DY.T),
    (
        Case("XlaConvV2", X[None], DY[None, :, :1], [2], [[0, 0]], [1], [1], 1, precision_config="", **SERIES),
        (DY[:, 0] @ X[:, ::2])[None, None],
    ),
    (Case("XlaGather", X, [[2], [0]], [1, 4], indices_are_sorted=False, **ROWS), X[[2, 0]]),
    (
        Case("XlaScatter", X, [[2], [1], [0]], DY, update_computation=ADD, indices_are_sorted=False, **INTO_ROWS),
        X + DY[::-1],
    ),
    (Case("XlaPad", X, ZERO, [1, 0], [0, -1], [0, 0]), np.pad(X, [(1, 0), (0, 0)])[:, :-1]),
    (
        Case(
            "XlaVariadicReduceV2",
            many(X),
            many(ZERO),
            dimensions_to_reduce=[1],
            reducer=ADD,
            operandSegmentSizes=DenseArrayAttr(IntegerType(32), (1, 1)),
        ),
        X.sum(1),
    ),
    (Case("XlaReduceWindow", X, ZERO, [2, 1], [1, 1], [1, 1], [1, 1], NO_MARGINS, computation=ADD), X[1:] + X[:-1]),
    (
        Case("XlaSelectAndScatter", X, [1, 4], [1, 4], NO_MARGINS, DY[:, :1], ZERO, select=ABOVE, scatter=ADD),
        np.eye(4)[X.argmax(1)] * DY[:, :1],
    ),
    (Case("XlaKeyValueSort", X, DY), np.sort(X), np.take_along_axis(DY, ORDER, -1)),
    (Case("XlaVariadicSort", many(X), 0, comparator=ABOVE, is_stable=True), np.sort(X, 0)[::-1]),
    (Case("XlaBroadcastHelper", X, DY[:, 0], [0]), X, DY[:, :1]),
    (Case("XlaReducePrecision", X, exponent_bits=5, mantissa_bits=10), X.astype(np.float16)),
    (Case("XlaOptimizationBarrier", many(X, DY)), X, DY),
    (Case("XlaDot", X, DY, precision_config="", **DOT), X @ DY.T),
    (
        Case("XlaConv", X[None], DY[None, :, :1], [1], [[1, 0]], [1], [1], 1, precision_config="", **SERIES),
        np.pad(DY[:, 0] @ X, (1, 0))[None, None],
    ),
    (Case("XlaReduce", X, ZERO, dimensions_to_reduce=[0], reducer=ADD), X.sum(0)),
    (Case("XlaVariadicReduce", many(X), many(ZERO), dimensions_to_reduce=[0, 1], reducer=ADD), X.sum()),
    (Case("XlaSort", X), np.sort(X)),
    (Case("XlaEinsum", X, DY, equation="ab,cb->ca"), DY @ X.T),
    (Case("XlaDynamicSlice", X, [1, 3], [2, 2]), X[1:, 2:]),
    (Case("XlaDynamicUpdateSlice", X, DY[:1], [7, 0]), np.vstack([X[:2], DY[:1]])),
    (Case("XlaClusterOutput", X), X),
    (Case("XlaSetBound", 3, 8), np.int32(3)),
    (Case("XlaReplicaId"), np.int32(0)),
    (Case("FakeParam", shape=Dims((2,))), np.zeros(2)),
    (Case("IdentityN", many(X, DY)), X, DY),
    (Case("IRFFT2D", np.fft.rfft2(X).astype(np.complex64), [3, 4]), X),
    (Case("IRFFT3D", np.fft.rfftn(SQUARE).astype(np.complex64), [2, 3, 3]), SQUARE),
    (Case("InplaceSub", X, [1], DY[:1]), X - np.outer([0, 1, 0], DY[0])),
    (Case("SparseMatMul", X, DY, transpose_b=True), X @ DY.T),
    (Case("ApproxTopK", X, k=2), np.sort(X)[:, :1:-1], ORDER[:, :1:-1].astype(I32)),
    (Case("ExtractVolumePatches", X.reshape(1, 3, 2, 2, 1), **SLABS), X.reshape(1, 3, 1, 1, 4)),
    (Case("ImageProjectiveTransformV2", COLOURS, SHIFT, [2, 2], interpolation="NEAREST"), COLOURS[:, :, 1:]),
    (
        Case("LRNGrad", DY[None, None], X[None, None], (X / NORM)[None, None], depth_radius=3, beta=1.0),
        ((DY - 2 * X * (DY * X / NORM).sum(1, keepdims=True)) / NORM)[None, None],
    ),
    (
        Case("FakeQuantWithMinMaxVarsGradient", DY, X, ZERO, np.float32(1)),
        DY * (X >= 0) * (X <= 1),
        DY[X < 0].sum(),
        DY[X > 1].sum(),
    ),
    (
        Case("FakeQuantWithMinMaxVarsPerChannelGradient", DY, X, np.zeros(4, F32), np.ones(4, F32)),
        DY * (X >= 0) * (X <= 1),
        (DY * (X < 0)).sum(0),
        (DY * (X > 1)).sum(0),
    ),
    (Case("StatelessMultinomial", np.float32([[-99, 0, -99], [0, -99, -99]]), 1, [3, 4]), np.int32([[1], [0]])),
    (Case("Multinomial", np.float32([[-99, -99, 0]]), 2), np.int32([[2, 2]])),
]


@pytest.mark.parametrize("row", BY_NUMPY, ids=lambda row: row[0].op)
def test_an_op_without_a_kernel_gives_what_numpy_does(row):
    case, *expected = row
    expected = [np.asarray(each, I32 if each.dtype == I32 else F32) for each in expected]
    for result, wanted in zip(lowered_results(case, expected), expected, strict=True):
        np.testing.assert_allclose(result, wanted, rtol=1e-4, atol=1e-5)


def test_stateful_draws_have_their_distributions():
    def draw(op, *others, dtype=F32):
        module, _ = program(Case(op, [4000], *others), [np.empty(4000, dtype)], "constant indices")
        assert left_after(module, PIPELINE) == []
        return tfx_opt.run(module, [np.int32([4000])]).results[0]

    uniform, normal, truncated = map(draw, ("RandomUniform", "RandomStandardNormal", "TruncatedNormal"))
    assert uniform.min() >= 0 and uniform.max() < 1 and abs(uniform.mean() - 0.5) < 0.03
    assert abs(normal.mean()) < 0.08 and abs(normal.std() - 1) < 0.06
    assert 1.9 < np.abs(truncated).max() < 2
    assert set(draw("RandomUniformInt", -2, 3, dtype=I32).tolist()) == {-2, -1, 0, 1, 2}


@pytest.mark.parametrize("op", ["RandomShuffle", "StatelessShuffle"])
def test_a_shuffle_reorders_whole_rows(op):
    rows = np.arange(60, dtype=F32).reshape(30, 2)
    sources = (np.uint64([5]), np.uint64([1, 2]), 1) if op == "StatelessShuffle" else ()
    [shuffled] = lowered_results(Case(op, rows, *sources), [rows])
    assert sorted(shuffled.tolist()) == rows.tolist() != shuffled.tolist()


def test_a_bit_generator_goes_on_from_the_state_that_it_gives():
    def draw(state, count):
        like = [state, np.empty(count, np.uint32)]
        return lowered_results(Case("XlaRngBitGenerator", 1, state, [count]), like)

    start = np.uint64([7, 1, 2])
    state, first = draw(start, 4)
    _, second = draw(state, 4)
    assert [*first, *second] == list(draw(start, 8)[1])
    assert len({*first, *second}) == 8
