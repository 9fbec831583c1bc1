"""The types that each op infers, and the faults that its verifier finds."""

import re

import pytest

import tfx_opt
from tfx_opt import DiagnosticError, Ops, RuleSet, apply_rules, pattern
from tfx_opt.dialects.hlo.ops.attributes import DotDimensions
from tfx_opt.dialects.hlo.ops.table import TABLE
from tfx_opt.dialects.hlo.shapes import rule_for
from tfx_opt.ir.types import UNINFERRED

SUM = """({ ^bb0(%a: <f32>, %b: <f32>): %sum = stablehlo.add %a, %b : <f32>
  stablehlo.return %sum : <f32> })"""
LESS = """({ ^bb0(%a: <f32>, %b: <f32>): %less = stablehlo.compare LT, %a, %b : (<f32>, <f32>) -> <i1>
  stablehlo.return %less : <i1> })"""
CONV = "dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[f, b, 0]>, batch_group_count = 1, feature_group_count"
GATHER = "dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0]"
SCATTER = """scatter_dimension_numbers = #stablehlo.scatter<
  update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>"""
DOT = """dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [1], rhs_batching_dimensions = [0],
  lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [2]>"""
GROUPS = "replica_groups = dense<[[0, 2], [1, 3]]> : <2x2xi64>"
PAD = "edge_padding_low = [-1, 1], edge_padding_high = [0, 1], interior_padding"
NORM = "epsilon = 0.1 : f32, feature_index = 1"
SOLVE = "left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>"
RAGGED = """ragged_dot_dimension_numbers = #chlo.ragged_dot<
  lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [1]>"""


def make(name, operands, attributes, results, regions=""):
    """Types are written without `tensor`, and lists outside a dialect's attribute without `array`."""
    operands = [f"<{each}>" for each in operands.split()]
    attributes = attributes.replace(" = []", " = array<i64>")
    attributes = re.sub(r"(#[\w.]+<[^<]*?(?<!-)>)|= \[(.*?)\]", lambda x: x[1] or f"= array<i64: {x[2]}>", attributes)
    names = [f"%x{index}" for index in range(len(operands))]
    text = f"""func.func @f({", ".join(map("{}: {}".format, names, operands))}) {{
      "{name if "." in name else f"stablehlo.{name}"}"({", ".join(names)}) {regions} {{{attributes}}}
        : ({", ".join(operands)}) -> ({", ".join(f"<{each}>" for each in results.split())})
      return
    }}"""
    return tfx_opt.parse(re.sub(r"(?<=[ (])<", "tensor<", text)).body.first.body.first


INFERRED = [
    ("subtract", "?x3xf32 2x?xf32", "", "2x3xf32"),
    ("abs", "?xcomplex<f64>", "", "?xf64"),
    ("complex", "?xf32 2xf32", "", "2xcomplex<f32>"),
    ("compare", "2xi8 ?xi8", "comparison_direction = #stablehlo<comparison_direction EQ>", "2xi1"),
    ("select", "i1 ?xi8 4xi8", "", "4xi8"),
    ("clamp", "f32 ?xf32 3xf32", "", "3xf32"),
    ("chlo.broadcast_add", "?x1xf32 5xf32", "", "?x5xf32"),
    ("chlo.broadcast_add", "5xf32 1x4xf32", "broadcast_dimensions = [0]", "5x4xf32"),
    ("chlo.broadcast_select", "3x1xi1 4xf32 f32", "", "3x4xf32"),
    ("chlo.constant_like", "?x2xf32", "value = 1 : i8", "?x2xi8"),
    ("chlo.top_k", "?x9xf16", "k = 4", "?x4xf16 ?x4xi32"),
    ("chlo.ragged_dot", "2x9xf32 9x4xf32 3xi32", RAGGED, "3x2x4xf32"),
    ("broadcast", "?xf32", "broadcast_sizes = [4]", "4x?xf32"),
    ("transpose", "2x?x4xf32", "permutation = [1, 2, 0]", "?x4x2xf32"),
    ("mhlo.transpose", "2x3xf32", "permutation = dense<[1, 0]> : <2xi64>", "3x2xf32"),
    ("concatenate", "2x?xf32 3x5xf32", "dimension = 0", "5x5xf32"),
    ("concatenate", "?x5xf32 3x5xf32", "dimension = 0", "?x5xf32"),
    ("slice", "?xf32", "start_indices = [1], limit_indices = [8], strides = [3]", "3xf32"),
    ("dynamic_slice", "?xf32 i32", "slice_sizes = [2]", "2xf32"),
    ("dynamic_reshape", "6xf32 3xi32", "", "?x?x?xf32"),
    ("pad", "3x?xf32 f32", f"{PAD} = [2, 0]", "6x?xf32"),
    ("pad", "1x0xf32 f32", f"{PAD} = [2, 3]", "0x2xf32"),
    ("gather", "9x4xf32 ?x1xi32", f"{GATHER}, index_vector_dim = 1>, slice_sizes = [1, 3]", "3x?xf32"),
    ("gather", "9x4xf32 5x1xi32", f"{GATHER}, index_vector_dim = 2>, slice_sizes = [1, 3]", "3x5x1xf32"),
    ("scatter", "9x4xf32 2x1xi32 2x3xf32", SCATTER, "9x4xf32", SUM),
    ("dot", "?x3xf32 3xf32", "", "?xf32"),
    ("dot_general", "3x?x5xf32 2x7x3xf32", DOT, "2x5x7xf32"),
    ("einsum", "?x3xf32 3x4xf32", 'einsum_config = "ab,bc->ca"', "4x?xf32"),
    ("convolution", "?x9x4xf32 3x2x6xf32", f"{CONV} = 2, window_strides = [2], rhs_dilation = [2]", "6x?x3xf32"),
    (
        "convolution",
        "1x3x2xf32 2x2x6xf32",
        f"{CONV} = 1, lhs_dilation = [3], padding = dense<1> : <1x2xi64>",
        "6x1x8xf32",
    ),
    ("convolution", "1x2x2xf32 5x2x6xf32", f"{CONV} = 1", "6x1x0xf32"),
    ("reduce", "2x?x4xf32 f32", "dimensions = [2, 0]", "?xf32", SUM),
    ("reduce", "2xf16 f16", "dimensions = [0]", "f32", SUM),
    ("reduce_window", "?x7xf32 f32", "window_dimensions = [1, 3], window_strides = [1, 2]", "?x3xf32", SUM),
    ("sort", "?x2xf32", "", "?x2xf32", LESS),
    ("fft", "2x9xf64", "fft_type = #stablehlo<fft_type RFFT>, fft_length = [9]", "2x5xcomplex<f64>"),
    ("batch_norm_training", "2x?xf32 3xf32 ?xf32", NORM, "2x?xf32 3xf32 3xf32"),
    ("all_gather", "3x2xf32", f"all_gather_dim = 0, {GROUPS}", "6x2xf32"),
    ("reduce_scatter", "6xf32", f"scatter_dimension = 0, {GROUPS}", "3xf32", SUM),
    ("all_to_all", "6x1xf32", f"split_dimension = 0, concat_dimension = 1, split_count = 2, {GROUPS}", "3x2xf32"),
]


@pytest.mark.parametrize("case", INFERRED, ids=lambda case: case[0])
def test_a_new_op_infers_its_types(case):
    op = make(*case)
    written = op.result_types
    op.set_results([UNINFERRED] * len(written))
    assert op.spec.owner.infer_types(op) == written


@pytest.mark.parametrize("case", INFERRED, ids=lambda case: case[0])
def test_a_result_of_another_rank_is_refused(case):
    with pytest.raises(DiagnosticError, match=r"-:2:7: error: '[\w.]+' op "):
        make(*case[:3], f"7x{case[3]}", *case[4:])


FAULTS = {
    "same element type": ("multiply", "2xf32 2xf64", "", "2xf32"),
    "same shape": ("multiply", "2xf32 3xf32", "", "2xf32"),
    "must be ranked tensor of float or": ("tanh", "2xi32", "", "2xi32"),
    "cannot broadcast 2 with 3": ("chlo.broadcast_add", "2xf32 3xf32", "", "3xf32"),
    "cannot broadcast dimension 0 from 2 to 3": ("broadcast_in_dim", "2xf32", "broadcast_dimensions = [0]", "3xf32"),
    "cannot make 5 elements of 6": ("reshape", "2x3xf32", "", "5xf32"),
    "must be equal, but are 3 and 4": ("bitcast_convert", "3xi8", "", "f32"),
    "each operand and its result": ("optimization_barrier", "2xf32", "", "?xf32"),
    "must not repeat": ("transpose", "2x2xf32", "permutation = [0, 0]", "2x2xf32"),
    "cannot take 1:4": ("slice", "3xf32", "start_indices = [1], limit_indices = [4], strides = [1]", "3xf32"),
    "strides must be positive": ("slice", "3xf32", "start_indices = [0], limit_indices = [3], strides = [0]", "3xf32"),
    "a slice of 4 does not fit": ("dynamic_update_slice", "3xf32 4xf32 i32", "", "3xf32"),
    "would be negative": ("pad", "0x1xf32 f32", f"{PAD} = [0, 0]", "0x3xf32"),
    "is dropped, but has size 2": ("gather", "9x4xf32 1xi32", f"{GATHER}>, slice_sizes = [2, 3]", "3xf32"),
    "updates does not fit": ("scatter", "9x4xf32 2x1xi32 2x5xf32", SCATTER, "9x4xf32", SUM),
    "have sizes 3 and 4": ("dot_general", "3x2x5xf32 2x7x4xf32", DOT, "2x5x7xf32"),
    "the kernel takes 3": ("convolution", "1x9x4xf32 3x3x6xf32", f"{CONV} = 2", "6x1x7xf32"),
    "of shape [N, 2]": ("convolution", "1x9x4xf32 3x4x6xf32", f"{CONV} = 1, padding = dense<0> : <2xi64>", "6x1x7xf32"),
    "failed to satisfy": ("mhlo.reverse", "2xf32", "dimensions = dense<0> : <99999999999xi64>", "2xf32"),
    "cannot hold 'tensor<2xf64>'": ("reduce", "2xf64 f32", "dimensions = [0]", "f32", SUM),
    "must return 'tensor<i1>'": ("sort", "2xf32", "", "2xf32", SUM),
    "must take nothing": ("if", "i1", "", "f32", f"{SUM[:-1]}, {SUM[1:]}"),
    "needs at least one region": ("case", "i32", "", ""),
    "square matrices": ("triangular_solve", "2x3xf32 3x1xf32", SOLVE, "3x1xf32"),
    "each replica once": ("all_reduce", "f32", "replica_groups = dense<0> : <1x2xi64>", "f32", SUM),
    "a static dimension has a bound": ("negate", "2xf32,#stablehlo.bounds<4>", "", "2xf32"),
    "is a dictionary just if": ("custom_call", "", 'call_target_name = "a", backend_config = {}', ""),
    "does not reference a valid function": ("composite", "", 'name = "a.b", decomposition = @missing', ""),
}


@pytest.mark.parametrize("message", FAULTS)
def test_nonsense_is_an_error_at_the_op(message):
    with pytest.raises(DiagnosticError, match=rf"-:2:7: error: .*{re.escape(message)}"):
        make(*FAULTS[message])


def test_only_the_ops_whose_results_are_arbitrary_have_no_rule():
    names = {name.partition(".")[2] for name in TABLE.names() if rule_for(name) is None}
    assert names == {
        "async_done", "async_start", "async_update", "bitcast", "composite", "custom_call", "fusion", "return", "trace",
    }  # fmt: skip


def rewritten(replacement, type):
    rules, tf = RuleSet(), Ops("tf")

    @pattern(rules)
    def lower(x):
        return tf.Neg(x), replacement(x)

    module = tfx_opt.parse(
        f'func.func @f(%x: {type}) -> {type} {{\n%0 = "tf.Neg"(%x) : ({type}) -> {type}\nreturn %0 : {type} }}'
    )
    apply_rules(module.body.first, rules)
    return tfx_opt.to_text(module)


@pytest.mark.parametrize("dialect", ["stablehlo", "mhlo"])
def test_a_pattern_needs_no_types_and_gives_attributes_as_python_values(dialect):
    hlo = Ops(dialect)

    def replacement(x):
        turned = hlo.optimization_barrier(hlo.transpose(x, permutation=[1, 0]))[0]
        numbers = DotDimensions(lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[0])
        square = hlo.dot_general(turned, x, dot_dimension_numbers=numbers, precision_config=["HIGH", "HIGH"])
        return hlo.select(hlo.compare(x, hlo.dot(x, square), comparison_direction="LT"), x, x)

    text = rewritten(replacement, "tensor<?x3xf32>")
    assert "(tensor<3x?xf32>, tensor<?x3xf32>) -> tensor<3x3xf32>" in text
    assert f"{dialect}.compare LT" in text
    tfx_opt.parse(text)


@pytest.mark.parametrize("type", ["tensor<*xf32>", "tensor<2xf32>"])
def test_a_pattern_that_would_build_nonsense_does_not_apply(type):
    hlo = Ops("stablehlo")
    assert "tf.Neg" in rewritten(lambda x: hlo.abs(hlo.transpose(x, permutation=[1, 0])), type)
