"""The cases of the `tf` kernels as programs of one op, and what `tfl-legalize-tf` makes of those."""

from itertools import product

import numpy as np
from kernel_cases import recording
from kernel_cases.case import BOOL, F32, I16, I32, I64, U8, Case, Inputs, attribute_of, many, run_case

import tfx_opt
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.ir import Builder, DiagnosticError, TensorType
from tfx_opt.ir.verifier import verify
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.values import type_of
from tfx_opt.numerics.constants import to_constant

FORMS = ("constant indices", "static", "dynamic")
_SIZED_BY_DATA = ("Unique", "Where", "NonMaxSuppression")


def more_cases():
    """Ranks and types at which TFLite's kernels give out, and the operands that other cases lack."""
    make = Inputs()
    for rank, dtype in product((5, 6, 7), (F32, I32, I64, I16, U8, BOOL)):
        shape = (2, 3, 2, 1, 2, 2, 2)[:rank]
        x, row = make(dtype, *shape), make(dtype, 3, *[1] * (rank - 2))
        binary = "AddV2 Sub Mul Maximum Less Equal NotEqual GreaterEqual BitwiseXor LogicalAnd Atan2 SquaredDifference"
        yield from (Case(op, x, y) for op in binary.split() for y in (row, make(dtype, *shape)))
        yield from (Case(op, x, make.positive(dtype, *row.shape)) for op in ("Div", "FloorDiv", "FloorMod", "Mod"))
        yield from (Case(op, x, [1, -1]) for op in ("Sum", "Mean", "Max", "Prod", "Any", "ReverseV2"))
        yield from (Case(op, x, -2) for op in ("ArgMax", "Cumsum", "ExpandDims", "TopKV2"))
        yield from (Case(op, x) for op in ("Abs", "Neg", "Sign", "Square", "Softmax", "Relu", "Where", "Tanh"))
        yield Case("SelectV2", make(BOOL, *row.shape), x, make(dtype))
        yield Case("Transpose", x, list(range(rank))[::-1])
        yield Case("Tile", x, [2] + [1] * (rank - 1))
        yield Case("Pad", x, [[0, 1]] * rank)
        yield Case("MirrorPad", x, [[0, 1]] * rank, mode="SYMMETRIC")
        yield Case("Slice", x, [0] * rank, [1] + [-1] * (rank - 1))
        yield Case("StridedSlice", x, [1, 2], [0, 0], [1, -1], shrink_axis_mask=1, begin_mask=1)
        yield Case("ConcatV2", many(x, x), -1)
        yield Case("Pack", many(x, x), axis=-2)
        yield Case("Unpack", x, axis=1, num=3)
        yield Case("Split", -1, x, num_split=2)
        yield Case("GatherV2", x, [[1, 0], [2, 2]], 1, batch_dims=-1)
        yield Case("BatchMatMulV2", x, make(dtype, 2, *[1] * (rank - 3), shape[-1], 3))
    for indices in ([[1], [3], [1]], [[0, 1], [2, 2], [0, 1]], [[[2, 0]], [[1, 1]]]):
        for op, dtype in product(("TensorScatterUpdate", "TensorScatterSub"), (F32, I64)):
            updates = make(dtype, *np.shape(indices)[:-1], *(4, 3, 2)[np.shape(indices)[-1] :])
            yield Case(op, make(dtype, 4, 3, 2), np.array(indices, I64), updates)
    corners = make.random.uniform(size=(30, 2)).astype(F32)
    boxes, scores = np.hstack([corners, corners + 0.5]), make.random.uniform(size=30).astype(F32)
    for overlap, sigma, pad in product(np.float32([0, 0.3, 1]), np.float32([0, 0.4]), (False, True)):
        operands = boxes, scores, 9, overlap, np.float32(0.1)
        yield Case("NonMaxSuppressionV5", *operands, sigma, pad_to_max_output_size=pad)
        yield Case("NonMaxSuppressionV4", *operands, pad_to_max_output_size=pad)
    x = make(F32, 2, 3)
    yield Case("StridedSlice", x, *np.array([[1], [2**63 - 1], [1]], I64))
    yield Case("RFFT2D", make(F32, 2, 3, 5), [4, 8])
    yield Case("MatrixDiagV3", x, 0, -1, -1, np.float32(0))
    yield Case("SegmentSum", x, [0, 1])
    yield Case("SpaceToBatchND", make(F32, 1, 4, 3, 2), [2], [[1, 1]])
    yield Case("BatchToSpaceND", make(F32, 2, 4, 3, 2), [2], [[1, 0]])
    yield Case("BiasAdd", make(F32, 2, 3, 4, 3), make(F32, 3), data_format="NCHW")
    for op, padding in product(("Conv2D", "DepthwiseConv2dNative"), ("SAME", "EXPLICIT")):
        widths = [0, 0, 0, 0, 1, 2, 0, 1] if padding == "EXPLICIT" else []
        layout = {"data_format": "NCHW", "strides": [1, 1, 2, 2], "padding": padding, "explicit_paddings": widths}
        yield Case(op, make(F32, 2, 3, 6, 5), make(F32, 3, 2, 3, 2), **layout)


def expected_results(case, dtypes):
    """None for a case that fails, or that is not on plain tensors."""
    if case.steps or not all(isinstance(operand, np.ndarray) for operand in case.operands):
        return None
    try:
        results = run_case(case, lambda _: recording.result_types(dtypes))
    except KernelError:
        return None
    is_plain = len(results) == len(dtypes) and all(isinstance(result, np.ndarray) for result in results)
    return results if results and is_plain and not any(name.startswith("q") for name in dtypes) else None


def _type(array, is_known):
    type = type_of(array)
    return type if is_known else TensorType((-1,) * array.ndim, type.element)


def program(case, results, form):
    """The module and its arguments. In all but the form "static", small integers are constants if others are fed."""
    is_fed = [form == "static" or x.dtype.kind != "i" or x.size > 8 for x in case.operands]
    # A scalar string cannot be fed to TFLite from Python.
    is_fed = [feeds and (x.dtype != object or x.ndim > 0) for x, feeds in zip(case.operands, is_fed)]
    if is_fed and not any(is_fed) and case.operands[0].dtype != object:
        is_fed[case.op in ("Split", "Concat")] = True
    fed = [x for x, feeds in zip(case.operands, is_fed) if feeds]
    types = [_type(x, form != "dynamic" and not case.op.startswith(_SIZED_BY_DATA)) for x in results]
    function = Func.build("main", [_type(x, form != "dynamic") for x in fed], types, private=False)
    build, arguments = Builder(function.body), iter(function.arguments)
    operands = [
        next(arguments) if feeds else build_constant(build, to_constant(x)) for x, feeds in zip(case.operands, is_fed)
    ]
    attributes = {name: attribute_of(value) for name, value in case.attributes.items()}
    build.op("func.return", build.op(f"tf.{case.op}", operands, types, attributes).results)
    module = tfx_opt.parse("module {}")
    module.body.append(function)
    return module, fed


def left_after(module, pipeline):
    """Run the pipeline, and give the `tf` ops that are left. None if the program is not valid to begin with."""
    try:
        verify(module)
    except DiagnosticError:
        return None
    tfx_opt.run_pipeline(module, pipeline, safe=True)
    return [op for op in module.walk() if op.spec.dialect == "tf"]


def difference(actual, expected):
    """How two results differ, if they do. TFLite's kernels clamp infinities, and most do not keep NaNs."""
    if expected.dtype == object:
        actual = actual.astype(object)
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return f"{actual.dtype}{list(actual.shape)} for {expected.dtype}{list(expected.shape)}"
    tolerance = 4 * recording.tolerance(expected.dtype)
    if tolerance:
        actual, expected = actual.astype(np.complex128), expected.astype(np.complex128)
        is_ordinary = np.abs(expected) < 1e30
        scale = np.abs(expected[np.abs(expected) < 1000]).max(initial=0.1)
        is_wrong = is_ordinary & ~np.isclose(actual, expected, tolerance, tolerance * scale)
    else:
        is_wrong = actual != expected
    return f"{actual[is_wrong][:4]} for {expected[is_wrong][:4]}" if np.any(is_wrong) else None
