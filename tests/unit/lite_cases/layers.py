"""Ops with weights or windows."""

import numpy as np

from lite_cases.case import CASES, F32, I8, I32, I64, Raw, arg, case, const, per_axis, quantized, weights, zeros
from lite_cases.elementwise import UA, WA, A

SCALES = np.array([0.004, 0.007, 0.002, 0.005])
WHOLE = quantized(0.005)


def arithmetics(axis):
    """The element types of an input, weights, a bias and a result."""
    yield F32, F32, F32, F32
    yield F32, per_axis(axis, SCALES), F32, F32
    yield A, per_axis(axis, SCALES), per_axis(0, SCALES * 0.031, "i32"), quantized(0.07, 11)
    yield A, WHOLE, quantized(0.005 * 0.031, 0, "i32"), quantized(0.07, 11)
    yield UA, quantized(0.005, 121, "ui8"), quantized(0.005 * 0.031, 0, "i32"), quantized(0.07, 130, "ui8")
    yield WA, per_axis(axis, SCALES), I64, quantized(3e-4, 0, "i16")


DENSE = {"weights_format": "DEFAULT", "keep_num_dims": False}
STRIDED = {"padding": "SAME", "stride_h": 2, "stride_w": 1}
DILATED = {"dilation_h_factor": 1, "dilation_w_factor": 2, **STRIDED}
for x, w, b, y in arithmetics(0):
    bias = weights(4, of=b)
    case("fully_connected", arg(8, 2, 6, of=x), weights(4, 6, of=w), bias, to=y, act="RELU", **DENSE)
    case("conv_2d", arg(2, 4, 4, 2, of=x), weights(4, 2, 3, 2, of=w), bias, to=y, act="RELU6", **DILATED)
    operands = const([2, 4, 3, 4]), weights(4, 3, 2, 2, of=w), arg(2, 2, 3, 2, of=x), bias
    case("transpose_conv", *operands, to=y, act="NONE", **STRIDED)
for x, w, b, y in arithmetics(3):
    operands = arg(2, 4, 4, 2, of=x), weights(1, 3, 2, 4, of=w), weights(4, of=b)
    case("depthwise_conv_2d", *operands, to=y, act="NONE", depth_multiplier=2, **DILATED)
case("conv_2d", arg(2, 3, 3, 2), weights(4, 2, 2, 2, of=WHOLE), weights(4), act="NONE", **DILATED)
case("conv_2d", arg(1, 3, 3, 4), weights(4, 2, 2, 2), weights(4), act="NONE", **DILATED)
for asymmetric in (False, True):
    options = {"asymmetric_quantize_inputs": asymmetric}
    kept = DENSE | options | {"keep_num_dims": True}
    case("fully_connected", arg(2, 2, 6), weights(4, 6, of=WHOLE), None, act="NONE", **kept)
    case("batch_matmul", arg(2, 3, 4), weights(4, 5, of=WHOLE), **options)
case("batch_matmul", arg(2, 1, 4, 3), arg(2, 5, 4), adj_x=True, adj_y=True)
case("batch_matmul", arg(2, 8, 4, of=A), arg(2, 4, 8, of=quantized(0.02, 6)), to=quantized(0.09, -3))
case("batch_matmul", arg(2, 4, of=WA), arg(4, 8, of=WA), to=quantized(5e-4, 0, "i16"))
case("batch_matmul", weights(2, 4, of=I8), weights(4, 3, of=I8), to=I32)
SOLID = {"dilation_d_factor": 1, "stride_d": 1, **DILATED}
case("conv_3d", arg(1, 2, 3, 3, 2), weights(2, 2, 2, 2, 3), weights(3), act="RELU", **SOLID)
operands = const([1, 2, 4, 3, 3]), weights(2, 2, 2, 3, 2), arg(1, 2, 2, 3, 2), weights(3)
case("conv_3d_transpose", *operands, act="NONE", **SOLID)
for table in (F32, WHOLE, per_axis(0, SCALES)):
    case("embedding_lookup", const([3, 0, 3]), weights(4, 3, of=table), to=F32)

for x in (F32, A, UA, WA):
    for op in ("max_pool_2d", "average_pool_2d"):
        case(op, arg(1, 5, 4, 2, of=x), filter_height=3, filter_width=2, act="RELU_N1_TO_1", **STRIDED)
for x in (F32, A, UA):
    for corners, centers in ((False, False), (True, False), (False, True)):
        for op in ("resize_bilinear", "resize_nearest_neighbor"):
            case(op, arg(1, 3, 5, 1, of=x), const([7, 3]), align_corners=corners, half_pixel_centers=centers)


def lstm_operands(x, w, *, coupled=False, peepholes=False, projected=False, normalized=False):
    """For a batch of 2, with 3 inputs and 4 cells."""
    outputs = 2 if projected else 4

    def gates(*shape, of=F32):
        return [None if coupled else weights(*shape, of=of), *[weights(*shape, of=of)] * 3]

    return [
        x, *gates(4, 3, of=w), *gates(4, outputs, of=w), *(gates(4, of=w)[:3] if peepholes else [None] * 3), *gates(4),
        *([weights(2, 4, of=w), weights(2)] if projected else [None] * 2), zeros(2, outputs), zeros(2, 4),
        *(gates(4) if normalized else [None] * 4),
    ]  # fmt: skip


for w in (F32, WHOLE):
    sequence = "unidirectional_sequence_lstm"
    case(sequence, *lstm_operands(arg(2, 3, 3), w), act="TANH", time_major=False)
    operands = lstm_operands(arg(3, 2, 3), w, coupled=True, peepholes=True, projected=True)
    case(
        sequence, *operands, act="TANH", time_major=True, cell_clip=0.4, proj_clip=0.5, asymmetric_quantize_inputs=True
    )
    case("lstm", *lstm_operands(arg(2, 3), w, peepholes=True, normalized=True), act="RELU")
    operands = arg(2, 3, 3), weights(4, 3, of=w), weights(4, 4, of=w), weights(4), zeros(2, 4)
    case("unidirectional_sequence_rnn", *operands, act="TANH", time_major=False)
    case("svdf", arg(2, 3), weights(4, 3, of=w), weights(4, 3, of=w), weights(2), zeros(2, 12), rank=2, act="RELU")
    one = lstm_operands(arg(2, 3, 3), w)
    operands = *one[:18], *one[1:18], *one[18:20] * 2, *[None] * 9
    case("bidirectional_sequence_lstm", *operands, to=[F32, F32], act="TANH", time_major=False, merge_outputs=False)

HIDDEN = quantized(0.006, 3)
operands = lstm_operands(arg(2, 12, 3, of=A), WHOLE)
operands[12:16] = [weights(4, of=quantized(0.005 * 0.031, 0, "i32"))] * 4
operands[18:20] = const(np.full((2, 4), 3), HIDDEN), const(np.zeros((2, 4)), quantized(2**-12, 0, "i16"))
gates = {f"input_to_{gate}_intermediate": Raw("tensor<0xf32>") for gate in ("input", "forget", "cell", "output")}
gates["effective_hidden_scale_intermediate"] = Raw(arg(0, of=HIDDEN).type())
case("unidirectional_sequence_lstm", *operands, to=HIDDEN, act="TANH", time_major=False, **gates)
WITHIN_A_STEP = {list(CASES)[-1]}

NIBBLES = per_axis(0, SCALES * 16, "i4")
for x, b, y in ((F32, F32, F32), (A, per_axis(0, SCALES * 16 * 0.031, "i32"), quantized(0.07, 11))):
    case("fully_connected", arg(4, 6, of=x), weights(4, 6, of=NIBBLES), weights(4, of=b), to=y, act="NONE", **DENSE)
