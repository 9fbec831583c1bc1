"""The cases of the `tf` kernels as programs of one op, and what `tfl-legalize-tf` makes of those."""

import numpy as np
from kernel_cases import recording
from kernel_cases.case import attribute_of, run_case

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
    if is_fed and not any(is_fed):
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
