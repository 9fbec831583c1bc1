import pytest

from tfx_opt import DiagnosticError, parse, parse_type
from tfx_opt.dialects.tfl.ops.table import TABLE, facts_of
from tfx_opt.dialects.tfl.verifiers.conditions import RULES
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.types import UNINFERRED

PLAIN = 'fused_activation_function = "NONE"'
STRIDES = f'{PLAIN}, padding = "VALID", stride_h = 2 : i32, stride_w = 1 : i32'
DILATED = f"{STRIDES}, dilation_h_factor = 1 : i32, dilation_w_factor = 3 : i32"
DENSE = f'{PLAIN}, weights_format = "DEFAULT", keep_num_dims = '
HALVES, QUARTERS = "!quant.uniform<i8:f32, 0.5>", "!quant.uniform<i8:f32, 0.25>"


def build(name, operands, results, attributes=""):
    """One op. An operand is a tensor's type without its brackets, `none`, or the elements of a constant."""
    arguments, lines, types = [], [], []
    for index, operand in enumerate(operands):
        if isinstance(operand, str):
            types.append(operand if operand == "none" else f"tensor<{operand}>")
            arguments.append(f"%{index}: {types[-1]}")
        else:
            types.append("tensor<i32>" if isinstance(operand, int) else f"tensor<{len(operand)}xi32>")
            lines.append(f"%{index} = arith.constant dense<{operand}> : {types[-1]}")
    values = ", ".join(f"%{index}" for index in range(len(operands)))
    signature = f"({', '.join(types)}) -> ({', '.join(f'tensor<{result}>' for result in results)})"
    lines.append(f'%r:{len(results)} = "tfl.{name}"({values}) {{{attributes}}} : {signature}')
    module = parse(f"func.func @f({', '.join(arguments)}) {{\n" + "\n".join(lines) + "\nreturn\n}")
    return next(module.walk(f"tfl.{name}"))


def test_every_row_makes_a_spec_and_every_rule_has_a_row():
    assert all(spec_for(name).registered for name in TABLE.names())
    rows = [
        row for name in TABLE.names() for key in ("checks", "runtime_checks") for row in facts_of(name).get(key, ())
    ]
    assert {row[1] for row in rows} == set(RULES)


@pytest.mark.parametrize(
    ("name", "operands", "attributes", "expected"),
    [
        ("conv_2d", ["?x9x9x3xf32", "5x3x3x3xf32", "none"], DILATED, ["?x4x3x5xf32"]),
        (
            "depthwise_conv_2d",
            ["1x9x9x3xf32", "1x3x2x6xf32", "none"],
            f"{DILATED}, depth_multiplier = 2 : i32",
            ["1x4x6x6xf32"],
        ),
        (
            "average_pool_2d",
            ["1x9x9x3xf32"],
            f"{STRIDES}, filter_height = 2 : i32, filter_width = 4 : i32",
            ["1x4x6x3xf32"],
        ),
        ("fully_connected", ["2x3x4xf32", "5x4xf32", "none"], DENSE + "false", ["6x5xf32"]),
        ("fully_connected", ["2x3x4xf32", "5x4xf32", "none"], DENSE + "true", ["2x3x5xf32"]),
        ("batch_matmul", ["7x1x2x3xf32", "4x5x3xf32"], "adj_y = true", ["7x4x2x5xf32"]),
        ("concatenation", ["2x3xf32", "?x4xf32"], f"{PLAIN}, axis = -1 : i32", ["2x7xf32"]),
        ("gather", ["2x5x3xf32", "2x4xi32"], "axis = 1 : i32, batch_dims = 1 : i32", ["2x4x3xf32"]),
        ("embedding_lookup", ["4xi32", "9x3xf32"], "", ["4x3xf32"]),
        ("reshape", ["2x6xf32", [3, -1]], "", ["3x4xf32"]),
        ("space_to_depth", ["1x4x6x1xf32"], "block_size = 2 : i32", ["1x2x3x4xf32"]),
        ("depth_to_space", ["1x2x3x4xf32"], "block_size = 2 : i32", ["1x4x6x1xf32"]),
        ("split_v", ["2x6xf32", [1, -1], 1], "num_splits = 2 : i32", ["2x1xf32", "2x5xf32"]),
        ("squeeze", ["1x3x1xf32"], "", ["3xf32"]),
        ("select_v2", ["2x1xi1", "3xf32", "f32"], "", ["2x3xf32"]),
        ("dilate", ["3x?xf32", [2, 3], "f32"], "", ["5x?xf32"]),
        ("bitcast", ["3xi32"], "", ["3x4xi8"]),
        ("topk_v2", ["2x6xf32", 2], "", ["2x2xf32", "2x2xi32"]),
    ],
)
def test_result_shapes(name, operands, attributes, expected):
    op = build(name, operands, [f"*x{result.rpartition('x')[2]}" for result in expected], attributes)
    assert op.spec.owner.infer_types(op) == [parse_type(f"tensor<{result}>") for result in expected]


def test_a_basic_lstm_has_a_shape_for_each_result():
    op = build("basic_lstm", ["2x3xf32", "2x5xf32", "20x8xf32", "20xf32", "2x5xf32"], ["?x?xf32"] * 4)
    assert [type.shape for type in op.spec.owner.infer_types(op)] == [(2, 5), (2, 5), (2, 8), (2, 20)]


@pytest.mark.parametrize(
    ("name", "operands", "result", "is_implied"),
    [
        ("less", ["2xf32", "f32"], "2xi1", True),
        ("tanh", ["2xf32"], "2xf32", True),
        ("transpose", [f"2x3x{HALVES}", [1, 0]], f"3x2x{HALVES}", True),
        ("tanh", [f"2x{HALVES}"], f"2x{QUARTERS}", False),
        ("cast", ["2xf32"], "2xi32", False),
    ],
)
def test_a_new_op_gets_an_element_type_only_where_there_is_no_choice(name, operands, result, is_implied):
    op = build(name, operands, [result])
    op.result.set_type(UNINFERRED)
    assert op.spec.owner.infer_types(op) == [parse_type(f"tensor<{result}>") if is_implied else UNINFERRED]


@pytest.mark.parametrize(
    ("name", "operands", "results", "attributes", "message"),
    [
        ("add", ["2xf32", "3xf32"], ["3xf32"], PLAIN, "don't have broadcast-compatible shapes"),
        ("add", ["2xf32", "2xf32"], ["2xf32"], 'fused_activation_function = "ELU"', "failed to satisfy constraint"),
        ("div", ["2xf32", "2xi32"], ["2xf32"], PLAIN, "operands have same element type"),
        ("sign", ["2xf32"], ["2xi32"], "", "requires the same type"),
        ("pad", ["2xf32", "2x2xi32"], ["2xf32"], "", "operand 0's rank equals operand 1's size"),
        ("reshape", ["6xf32", [2, 3]], ["3x2xf32"], "", "'tensor<2x3xf32>' are incompatible"),
        ("reshape", ["6xf32", "2xi32"], ["3x3xf32"], "", "but got 9 and 6"),
        ("reshape", [f"6x{HALVES}", [6]], [f"6x{QUARTERS}"], "", "violate the same scale constraint"),
        ("transpose", ["2x3xf32", [0, 2]], ["*xf32"], "", "perm[1] must be in [-rank, rank)"),
        ("transpose", ["2x3xf32", [1, 0]], ["2x3xf32"], "", "expect output type tensor<3x2xf32>"),
        ("concatenation", ["2xf32", "3xf32"], ["6xf32"], f"{PLAIN}, axis = 0 : i32", "expected 5, got 6"),
        ("unpack", ["3xf32"], ["f32", "f32"], "num = 2 : i32, axis = 0 : i32", "the size of the input along 'axis'"),
        ("split", [0, "5xf32"], ["*xf32"] * 2, "num_splits = 2 : i32", "should evenly divide"),
        ("split_v", ["5xf32", [1, 2], 0], ["*xf32"] * 2, "num_splits = 2 : i32", "sum of 'size_splits' should match"),
        ("slice", ["5xf32", [3], [3]], ["3xf32"], "", "begin[0] + size[0] cannot exceed dimension length: 5"),
        ("scatter_nd", ["3x1xi32", "2xf32", [9]], ["9xf32"], "", "an entry for each index"),
        ("bitcast", ["2xi32"], ["2x3xi8"], "", "to hold the same bits"),
        ("batch_matmul", ["2x3xf32", "4x5xf32"], ["2x5xf32"], "", "dimensions must be equal, but are 3 and 4"),
        ("conv_2d", ["1x9x9x3xf32", "5x3x3x3xf32", "none"], ["1x4x4x5xf32"], DILATED, "'tensor<1x4x3x5xf32>' are"),
        ("fully_connected", ["2x3xf32", "5x4xf32", "none"], ["*xf32"], DENSE + "false", "num_elements % 4 == 0"),
    ],
)
def test_an_invalid_op_is_refused(name, operands, results, attributes, message):
    with pytest.raises(DiagnosticError) as caught:
        build(name, operands, results, attributes)
    assert message in str(caught.value)


FLAG, NOTHING = '{ "tfl.yield"(%x) : (tensor<i1>) -> () }', '{ "tfl.yield"() : () -> () }'
TWO = '{ "tfl.yield"(%x, %x) : (tensor<i1>, tensor<i1>) -> () }'


@pytest.mark.parametrize(
    ("op", "message"),
    [
        (f'"tfl.while"() ({TWO}, {NOTHING}) : () -> ()', "the condition yields to be 1, but found 2"),
        (f'"tfl.while"() ({FLAG}, {FLAG}) : () -> ()', "the body yields to be 0, but found 1"),
        (f'"tfl.if"(%x) ({NOTHING}, {FLAG}) : (tensor<i1>) -> ()', "the else branch yields to be 0"),
        (f'%r = "tfl.if"(%x) ({FLAG}, {FLAG}) : (tensor<i1>) -> tensor<f32>', "the then branch yields 'tensor<i1>'"),
    ],
)
def test_regions_must_fit_their_op(op, message):
    with pytest.raises(DiagnosticError, match=message):
        parse(f"func.func @f(%x: tensor<i1>) {{\n{op}\nreturn\n}}")
