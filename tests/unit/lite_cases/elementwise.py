"""Arithmetic, activations and conversions."""

from lite_cases.case import BOOL, F16, F32, I32, I64, Element, Made, Raw, arg, case, const, quantized, weights

A, B, C = quantized(0.031, -9), quantized(0.017, 20), quantized(0.043, 5)
UA, UB = quantized(0.031, 119, "ui8"), quantized(0.02, 140, "ui8")
WA, WB = quantized(1.1e-4, 0, "i16"), quantized(1.7e-4, 0, "i16")
UNIT, SIGNED_UNIT = quantized(1 / 256, -128), quantized(1 / 128)
POSITIVE = quantized(0.02, -128)
COMPLEX = Element("complex<f32>")
INTEGERS = const([[7, -7, 9, -1], [0, 12, -13, 5]])

for op in ("add", "sub", "mul"):
    case(op, arg(2, 4), arg(4), act="RELU_N1_TO_1")
    case(op, INTEGERS, arg(4, of=I32), act="RELU6")
    case(op, arg(4, 16, of=A), arg(16, of=B), to=C, act="RELU")
    case(op, arg(32, of=UA), arg(32, of=UB), act="NONE")
    case(op, arg(32, of=WA), arg(32, of=WB), to=WB, act="NONE")
case("div", arg(2, 4), arg(4), act="RELU6")
case("div", INTEGERS, const([2, 2, -4, 3]), to=I32, act="NONE")
case("div", arg(16, of=UA), const([170] * 16, UB), act="NONE")
for op in ("floor_div", "floor_mod"):
    case(op, arg(2, 4), arg(4))
    case(op, INTEGERS, const([2, 2, -4, 3]), to=I32)
for op in ("maximum", "minimum", "squared_difference"):
    case(op, arg(2, 4), arg(4))
    case(op, arg(4, 8, of=A), arg(8, of=A))
case("squared_difference", arg(32, of=A), arg(32, of=B), to=quantized(0.11, -128))
for op in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"):
    case(op, arg(8, of=I32), arg(8, of=I32), to=BOOL)
    case(op, arg(8, 1, of=quantized(1e-4, 3)), arg(8, of=quantized(2e-4, -5)), to=BOOL)
case("pow", const([0.5, 2, 3], F32), arg(3))
case("atan2", arg(6), arg(6))
case("add_n", arg(5), arg(5), arg(5))
case("bitwise_xor", INTEGERS, const([3, -5, 1, 8]), to=I32)
case("right_shift", INTEGERS, arg(4, of=I32))
case("logical_and", arg(8, of=BOOL), arg(8, of=BOOL))
case("logical_or", arg(8, of=BOOL), arg(8, of=BOOL))
case("logical_not", arg(8, of=BOOL))
case("select", arg(3, of=BOOL), arg(3, 2), arg(3, 2), to=F32)
case("select_v2", arg(3, 1, of=BOOL), arg(4, of=A), arg(3, 4, of=A), to=A)

for op in ("abs", "neg", "sign", "square", "floor", "ceil", "exp", "sin", "cos", "tanh", "logistic", "elu"):
    case(op, arg(8))
case("round", const([-2.5, -0.5, 0.5, 1.5, 1.2], F32), to=F32)
for op in ("sqrt", "rsqrt", "log"):
    case(op, const([0.01, 0.7, 1, 90], F32), to=F32)
    case(op, arg(32, of=POSITIVE), to=B)
for op in ("relu", "relu6", "relu_n1_to_1", "relu_0_to_1", "hard_swish", "gelu"):
    case(op, const([-7, -2, -0.5, 0.5, 2, 7], F32), to=F32)
    case(op, arg(64, of=quantized(0.06, -9)), to=C)
case("hard_swish", arg(64, of=quantized(0.004, 10)), to=quantized(0.002, -50))
case("hard_swish", arg(64, of=UA), to=UB)
case("gelu", arg(8), approximate=True)
case("abs", arg(32, of=A), to=POSITIVE)
case("exp", arg(32, of=B), to=POSITIVE)
case("tanh", arg(32, of=A), to=SIGNED_UNIT)
case("logistic", arg(32, of=A), to=UNIT)
case("leaky_relu", arg(8), alpha=0.3)
case("leaky_relu", arg(32, of=A), to=B, alpha=0.3)
case("prelu", arg(2, 4), weights(4))
case("prelu", arg(8, 4, of=A), weights(4, of=quantized(0.004, 7)), to=B)
case("softmax", arg(2, 5), beta=0.7)
case("softmax", arg(4, 8, of=A), to=UNIT, beta=1.0)
case("softmax", arg(4, 8, of=UA), to=quantized(1 / 256, 0, "ui8"), beta=1.0)
case("log_softmax", arg(2, 5))
case("log_softmax", arg(4, 8, of=A), to=quantized(1 / 16, 127))
case("l2_normalization", arg(2, 5), act="NONE")
case("l2_normalization", arg(4, 8, of=A), to=SIGNED_UNIT, act="NONE")
case("local_response_normalization", arg(1, 1, 2, 6), radius=2, bias=1.5, alpha=0.4, beta=0.75)
for op in ("real", "imag", "complex_abs"):
    case(op, arg(4, of=COMPLEX), to=F32)

for source, target in ((F32, A), (A, B), (UA, A), (WA, A), (F32, WA)):
    result = arg(32, of=target)
    case("quantize", arg(32, of=source), to=result, qtype=Raw(result.type()))
case("dequantize", arg(8, of=A), to=F32)
case("dequantize", weights(8, of=F16), to=F32)
case("fake_quant", arg(16), min=-1.1, max=0.9, num_bits=4, narrow_range=False)
case("cast", const([-2.7, -0.2, 0.9, 5.5], F32), to=I32)
case("cast", INTEGERS, to=BOOL)
case("cast", arg(4, of=I64), to=F32)
case("cast", arg(4, of=COMPLEX), to=F32)
case("bitcast", arg(3), to=I32)


def _level(format, size=0, segments=(), indices=()):
    return f"<format = {format}, dense_size = {size}, segments = {list(segments)}, indices = {list(indices)}>"


LEVELS = ", ".join([_level("DENSE", 2), _level("SPARSE_CSR", 0, [0, 1, 3], [1, 0, 2]), _level("DENSE", 2)])
for op, element in (("const", F32), ("qconst", quantized(0.5))):
    dense, stored = arg(2, 6, of=element), element.stored
    values = [float(each) if stored == "f32" else each for each in range(7)]
    blocks = f"""%it = "tfl.pseudo_sparse_{op}"() {{{f"qtype = {dense.type()}," if element.quantized else ""}
    compressed_data = dense<{values[1:]}> : tensor<6x{stored}>, value = dense<{values[0]}> : {dense.type(stored)},
    s_param = #tfl.sparsity_parameter<traversal_order = [0, 1, 2], block_map = [1], dim_metadata = {LEVELS}>
  }} : () -> {dense.type()}"""
    case("densify", Made(blocks, dense.type()), to=dense)
