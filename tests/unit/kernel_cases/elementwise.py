"""Cases for the ops that work element by element."""

from itertools import product

import numpy as np

from kernel_cases.case import (
    BOOL,
    C64,
    F16,
    F32,
    F64,
    FLOATS,
    I32,
    I64,
    INTEGERS,
    NUMBERS,
    REALS,
    SAMPLE,
    STRING,
    U8,
    Case,
)

UNARY = {
    "Neg Square Sign": NUMBERS,
    "Abs Round Relu Relu6": REALS,
    "Reciprocal Inv Sqrt Rsqrt Exp Expm1 Log Log1p Sin Cos Tan Sinh Cosh Tanh Sigmoid": [*FLOATS, C64],
    "Asin Acos Atan Asinh Acosh Atanh Floor Ceil Rint Erf Erfc Lgamma IsNan IsInf IsFinite": FLOATS,
    "Elu Selu Softplus Softsign LeakyRelu": FLOATS,
    "Erfinv Ndtri": [F32, F64],
    "Real Imag Conj ComplexAbs Angle": [C64],
    "Invert PopulationCount": INTEGERS,
    "LogicalNot": [BOOL],
    "ZerosLike OnesLike": [*NUMBERS, BOOL],
}
BINARY = {
    "Add": [F32, I32, STRING],
    "AddV2 Sub Mul Div RealDiv Pow SquaredDifference": NUMBERS,
    "TruncateDiv FloorDiv Mod TruncateMod FloorMod Maximum Minimum Less LessEqual Greater GreaterEqual": REALS,
    "Equal NotEqual": [*NUMBERS, BOOL, STRING],
    "MulNoNan DivNoNan Xdivy Xlogy Xlog1py": [*FLOATS, C64],
    "Atan2 NextAfter": [F32, F64],
    "Complex": [F32],
    "BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift": INTEGERS,
    "LogicalAnd LogicalOr": [BOOL],
}
SAME_SHAPE = {
    "ReciprocalGrad InvGrad SqrtGrad RsqrtGrad TanhGrad SigmoidGrad": [*FLOATS, C64],
    "ReluGrad Relu6Grad LeakyReluGrad EluGrad SeluGrad SoftplusGrad SoftsignGrad ApproximateEqual": FLOATS,
}


def _rows(table):
    return [(op, dtype) for ops, dtypes in table.items() for op in ops.split() for dtype in dtypes]


def unary(make):
    for op, dtype in _rows(UNARY):
        for x in (make(dtype, 4, 8), make.extremes(dtype), make(dtype), make(dtype, 0, 2)):
            yield Case(op, x)
    yield Case("LeakyRelu", make(F64, 9), alpha=1.5)


def binary(make):
    for op, dtype in _rows(BINARY):
        extremes = make.extremes(dtype)
        divisors = extremes[extremes > 0] if dtype in INTEGERS and op == "Pow" else extremes
        if dtype in INTEGERS and ("Div" in op or "Mod" in op):
            divisors = extremes[(extremes != 0) & (extremes.astype(I64) != -1)]
        yield Case(op, make(dtype, 2, 1, 5), make(dtype, 3, 5))
        yield Case(op, extremes[:, None], divisors)
        yield Case(op, make(dtype), make(dtype))
        yield Case(op, make(dtype, 0, 2), make(dtype, 2))
        if dtype == F32:
            yield Case(op, make(dtype, 3), make(dtype, 2))
    for op in ("Equal", "NotEqual"):
        yield Case(op, make(F32, 3), make(F32, 2), incompatible_shape_error=False)
    for op in ("Div", "FloorDiv", "TruncateDiv", "FloorMod"):
        yield Case(op, make.extremes(I32), -1)


def gradients(make):
    for op, dtype in _rows(SAME_SHAPE):
        yield Case(op, make(dtype, 4, 8), make(dtype, 4, 8))
        yield Case(op, make(dtype, 0), make(dtype, 0))


def selection(make):
    for dtype in SAMPLE:
        yield Case("SelectV2", make(BOOL, 2, 1), make(dtype, 3), make(dtype))
        yield Case("SelectV2", make(BOOL), make(dtype), make(dtype))
        for shape in ([], [2], [2, 3], [3]):
            yield Case("Select", make(BOOL, *shape), make(dtype, 2, 3), make(dtype, 2, 3))
        for x in (make(dtype), make(dtype, 0), make(dtype, 2), np.array(b"" if dtype == STRING else 0, dtype)):
            yield Case("ToBool", x)
    for dtype in (F32, F16, I32):
        yield Case("ClipByValue", make.extremes(dtype), np.array(-1, dtype), np.array(2, dtype))
        yield Case("ClipByValue", make(dtype, 9), make(dtype, 9), make(dtype, 9))


def casts(make):
    for source, target in product([*NUMBERS, BOOL], repeat=2):
        # Converting a float that does not fit an integer is undefined.
        is_total = target not in INTEGERS or source in INTEGERS
        yield Case("Cast", make.extremes(source) if is_total else make.positive(source, 9), DstT=target)
    for source, target in product([*FLOATS, C64], repeat=2):
        for truncate in (False, True):
            yield Case("Cast", make(source, 16), DstT=target, Truncate=truncate)
    for target in (I32, I64):
        yield Case("Cast", make.extremes(F32), DstT=target)
    for source, target in product([F32, I64, U8], [I32, U8, I64]):
        for shape in ([], [2, 2], [3, 4]):
            yield Case("Bitcast", make(source, *shape), type=target)


GROUPS = [unary, binary, gradients, selection, casts]
