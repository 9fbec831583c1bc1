"""StableHLO's kernels against XLA's recorded results, against their definitions, and against their twins in mhlo."""

import json

import ml_dtypes
import numpy as np
import pytest
from hlo_cases import CASES_PER_FAMILY, FAMILIES, RECORD, applying, case, digest, region
from hlo_programs import program, run, tensor_type

import tfx_opt
from tfx_opt.dialects.hlo.ops.table import TABLE
from tfx_opt.kernels import has_kernel

RANDOM = np.random.default_rng(0)


def one(op, inputs, result, rest=""):
    return run(program(f"stablehlo.{op}", inputs, result, rest), inputs)[0]


@pytest.mark.parametrize("name", FAMILIES)
def test_results_are_those_of_xla(name):
    ours = [digest(case(name, seed)[2]) for seed in range(CASES_PER_FAMILY)]
    assert ours == json.loads(RECORD.read_text())[name]


@pytest.mark.parametrize("name", FAMILIES)
def test_mhlo_shares_the_kernels(name):
    for seed in range(4):
        text, inputs, ours = case(name, seed)
        assert digest(run(text, inputs, "stablehlo-legalize-to-hlo")) == digest(ours)


def test_only_ops_that_need_another_party_have_no_kernel():
    by_interface = [f"stablehlo.{name}" for name in ("case", "composite", "if", "return", "while")]
    missing = [name for name in TABLE.names() if not name.startswith("mhlo.") and not has_kernel(name)]
    assert set(missing) == {*by_interface, "stablehlo.infeed", "stablehlo.recv"}


def test_a_long_reduction_of_pairs_finds_the_first_greatest():
    x = RANDOM.integers(0, 20, (3, 1001), np.int32)
    inputs = [x, np.broadcast_to(np.arange(1001, dtype=np.int32), x.shape), np.int32(-1), np.int32(0)]
    body = """%keeps = stablehlo.compare GE, %a, %c : (T, T) -> tensor<i1>
              %y = stablehlo.maximum %a, %c : T
              %at = stablehlo.select %keeps, %b, %d : tensor<i1>, T"""
    rest = f"({region(body, 4, result='%y, %at : T, T')}) {{dimensions = array<i64: 1>}}"
    greatest, places = run(program("stablehlo.reduce", inputs, ["tensor<3xi32>"] * 2, rest), inputs)
    assert (greatest.tolist(), places.tolist()) == (x.max(1).tolist(), x.argmax(1).tolist())


def test_a_body_may_call_and_capture():
    text = """
    func.func private @add(%a: tensor<i64>, %b: tensor<i64>) -> tensor<i64> {
      %sum = stablehlo.add %a, %b : tensor<i64>
      return %sum : tensor<i64>
    }
    func.func @main(%x: tensor<3xi64>, %offset: tensor<i64>) -> tensor<3xi64> {
      %r = "stablehlo.map"(%x) ({ ^bb0(%a: tensor<i64>):
        %y = func.call @add(%a, %offset) : (tensor<i64>, tensor<i64>) -> tensor<i64>
        stablehlo.return %y : tensor<i64>
      }) {dimensions = array<i64: 0>} : (tensor<3xi64>) -> tensor<3xi64>
      return %r : tensor<3xi64>
    }"""
    assert run(text, [[1, 2, 3], 10])[0].tolist() == [11, 12, 13]


def test_a_reduction_is_done_in_the_type_of_its_body():
    inputs = [np.full(50, 100, np.int8), np.int8(0)]
    assert one("reduce", inputs, "tensor<i32>", f"({applying('add')}) {{dimensions = array<i64: 0>}}") == 5000


@pytest.mark.parametrize(
    ("op", "x", "y", "expected"),
    [
        ("add", [7, -8], [1, -1], [-8, 7]),
        ("shift_right_logical", [-1, -8], [1, 4], [7, 0]),
        ("shift_right_arithmetic", [-8, 7], [2, -1], [-2, 0]),
        ("divide", [-8, 3], [-1, 0], [-8, -1]),
    ],
)
def test_integers_of_four_bits_wrap_at_four_bits(op, x, y, expected):
    inputs = [np.array(each, ml_dtypes.int4) for each in (x, y)]
    assert one(op, inputs, "tensor<2xi4>").tolist() == expected


def test_minus_zero_is_less_than_zero():
    inputs = [np.float32([0.0, -0.0]), np.float32([-0.0, 0.0])]
    assert not np.signbit(one("maximum", inputs, "tensor<2xf32>")).any()
    assert np.signbit(one("minimum", inputs, "tensor<2xf32>")).all()


def test_quantizing_rounds_a_half_to_even():
    x = np.float32([0.25, 0.75, -0.25, 1000, np.nan])
    assert one("uniform_quantize", [x], "tensor<5x!quant.uniform<i8:f32, 0.5>>").tolist() == [0, 2, 0, 127, 0]


@pytest.mark.parametrize("left", [True, False])
@pytest.mark.parametrize("lower", [True, False])
@pytest.mark.parametrize("transpose", ["NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"])
def test_a_triangular_solution_gives_back_the_right_side(left, lower, transpose):
    a, b = RANDOM.normal(size=(2, 2, 3, 3)) + 1j * RANDOM.normal(size=(2, 2, 3, 3))
    flags = f"left_side = {left}, lower = {lower}, unit_diagonal = false".lower()
    rest = f"{{{flags}, transpose_a = #stablehlo<transpose {transpose}>}}"
    x = one("triangular_solve", [a, b], tensor_type(b.shape, b.dtype), rest)
    used = np.tril(a) if lower else np.triu(a)
    used = {"NO_TRANSPOSE": used, "TRANSPOSE": used.swapaxes(1, 2), "ADJOINT": used.swapaxes(1, 2).conj()}[transpose]
    np.testing.assert_allclose(used @ x if left else x @ used, b, atol=1e-10)


def test_cholesky_reads_one_triangle_and_fails_matrix_by_matrix():
    a = np.array([[[4.0, 2], [99, 10]], [[1, 2], [2, 1]]])
    factors = one("cholesky", [a], "tensor<2x2x2xf64>", "{lower = false}")
    assert factors[0].tolist() == [[2, 1], [0, 3]]
    assert np.isnan(factors[1, 1, 1])


def test_a_real_fourier_transform_of_odd_length_can_be_undone():
    x, rest = RANDOM.normal(size=(2, 4, 5)), "{{fft_type = #stablehlo<fft_type {}>, fft_length = array<i64: 4, 5>}}"
    spectrum = one("fft", [x], "tensor<2x4x3xcomplex<f64>>", rest.format("RFFT"))
    np.testing.assert_allclose(spectrum[:, 0, 0], x.sum((1, 2)))
    np.testing.assert_allclose(one("fft", [spectrum], "tensor<2x4x5xf64>", rest.format("IRFFT")), x)


def test_the_gradient_of_batch_normalization_is_its_slope():
    (x, dy, direction), (scale, offset) = RANDOM.normal(size=(3, 4, 2, 3)), RANDOM.normal(size=(2, 2))
    types, rest = ["tensor<4x2x3xf64>", *["tensor<2xf64>"] * 2], "{epsilon = 0.5 : f32, feature_index = 1}"

    def normalize(x):
        return run(program("stablehlo.batch_norm_training", [x, scale, offset], types, rest), [x, scale, offset])

    y, mean, variance = normalize(x)
    np.testing.assert_allclose([mean, variance], [x.mean((0, 2)), x.var((0, 2))])
    inputs = [x, scale, mean, variance, dy]
    dx, dscale, doffset = run(program("stablehlo.batch_norm_grad", inputs, types, rest), inputs)
    slope = (normalize(x + 1e-7 * direction)[0] - y) / 1e-7
    assert (dx * direction).sum() == pytest.approx((dy * slope).sum(), rel=1e-4)
    np.testing.assert_allclose(dscale * scale + doffset * offset, (dy * y).sum((0, 2)))


def test_torch_index_select_takes_from_each_batch():
    x, indices = RANDOM.normal(size=(2, 3, 4, 2)), np.array([[3, 0, 1], [2, 2, 0]])
    taken = one("torch_index_select", [x, indices], "tensor<2x3x3x2xf64>", "{dim = 2, batch_dims = 1}")
    np.testing.assert_array_equal(taken, [each.take(own, 1) for each, own in zip(x, indices)])


def test_uniform_numbers_fill_their_range_and_stay_in_it():
    text = """func.func @main(%a: tensor<i32>, %b: tensor<i32>, %shape: tensor<1xi64>) -> tensor<?xi32> {
      %r = stablehlo.rng %a, %b, %shape, distribution = UNIFORM
        : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<?xi32>
      return %r : tensor<?xi32>
    }"""
    assert set(run(text, [-1, 3, [200]])[0].tolist()) == {-1, 0, 1, 2}


def test_one_replica_runs_a_collective_only_if_it_is_alone():
    def all_reduce(groups):
        return one(
            "all_reduce", [np.int32([1, 2])], "tensor<2xi32>", f"({applying('add')}) {{replica_groups = {groups}}}"
        )

    assert all_reduce("dense<0> : tensor<1x1xi64>").tolist() == [1, 2]
    with pytest.raises(tfx_opt.DiagnosticError, match="needs 2 devices"):
        all_reduce("dense<[[0, 1]]> : tensor<1x2xi64>")


def test_a_custom_call_runs_only_if_it_is_an_annotation():
    assert one("custom_call", [np.int32(3)], "tensor<i32>", '{call_target_name = "Sharding"}') == 3
    with pytest.raises(tfx_opt.DiagnosticError, match="calls 'Qr', which has no kernel"):
        one("custom_call", [np.int32(3)], "tensor<i32>", '{call_target_name = "Qr"}')


@pytest.mark.parametrize(
    ("op", "operands", "message"),
    [
        ("dynamic_reshape", [[-1, 2]], "cannot reshape"),
        ("real_dynamic_slice", [[0, 0], [3, 2], [1, 1]], "cannot slice"),
    ],
)
def test_sizes_that_do_not_fit_are_an_error(op, operands, message):
    with pytest.raises(tfx_opt.DiagnosticError, match=message):
        one(op, [np.zeros((2, 2), np.float32), *operands], "tensor<?x?xf32>")


def test_a_custom_call_may_stand_for_an_op_of_mhlo():
    x, rest = np.float32([2, 0, 1]), '{call_target_name = "mhlo.topk", mhlo.attributes = {k = 2, largest = false}}'
    results = run(program("stablehlo.custom_call", [x], ["tensor<2xf32>", "tensor<2xi32>"], rest), [x])
    assert [each.tolist() for each in results] == [[0, 1], [1, 2]]


def window_sums(x, size, padding):
    rest = f"window_dimensions = array<i64: 1, {size}>, padding = dense<[[0, 0], {padding}]> : tensor<2x2xi64>"
    return one("reduce_window", [x, np.int32(0)], "tensor<1x?xi32>", f"({applying('add')}) {{{rest}}}")[0]


def test_a_long_running_total_needs_no_windows():
    count = 500_000
    x = RANDOM.integers(-9, 9, (1, count), np.int32)
    np.testing.assert_array_equal(window_sums(x, count, [count - 1, 0]), np.cumsum(x))
    np.testing.assert_array_equal(window_sums(x, count, [0, count - 1])[::-1], np.cumsum(x[0, ::-1]))
    with pytest.raises(tfx_opt.DiagnosticError, match="steps: the limit is"):
        window_sums(x, count, [count - 1, 1])
