"""Compare the numpy kernels with TensorFlow's own, on the seeded cases in tests/unit/kernel_cases.

    python scripts/compare_kernels.py [OP_REGEX] [--show N] [--record]

Needs tensorflow-cpu==2.21.0. Exits with 1 if a kernel differs. `--record` rewrites the summary of
TensorFlow's results against which the unit tests check the kernels.
"""

import argparse
import inspect
import os
import re
import sys
import uuid
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests/unit")]
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402
from kernel_cases import ON_NANS, cases_by_op, recording  # noqa: E402
from kernel_cases.case import Case, Dims, Many, Var, flatten, run_case, tolerance  # noqa: E402
from tensorflow.compiler.tf2xla.ops import gen_xla_ops  # noqa: E402
from tensorflow.python.framework import op_def_registry  # noqa: E402

from tfx_opt.kernels import (  # noqa: E402
    KERNELS,
    KernelError,
)
from tfx_opt.kernels.registry import Folds, kernel_for  # noqa: E402

IDENTICAL, CLOSE, REFUSED = "identical", "within tolerance", "refused by both"
NO_REFERENCE, KNOWN, DIFFERENT = "not run by TensorFlow's CPU", "known to differ", "different"

_UNSUPPORTED = re.compile(
    "not in the list of allowed values|Could not find device|No registered|only support NHWC|cannot be converted"
)
_PYTHON_NAMES = {"squeeze_dims": "axis"}
_OURS_ONLY = ("N", "value_shape")
"""Attributes that a case may give although TensorFlow derives them, or has no need of them."""
KNOWN_DIFFERENCES = {
    r"Round\(": "TensorFlow rounds every integer to zero",
    r"Erf\(float64": "TensorFlow gives NaN for huge doubles",
    r"Cast\(float64.*complex64, Truncate=True": "TensorFlow drops too many bits",
    r"DepthwiseConv2dNativeBackpropFilter\(\w+\[0,": "TensorFlow leaves the result uninitialized",
    r"FloorDiv\(float": "TensorFlow flushes subnormal quotients to zero",
    r"Mean\(complex64\[0": "TensorFlow gives zero where it gives NaN for floats",
    r"ResourceScatterNd\w+\(Var, \[0, 2\]": "TensorFlow applies only the first of a vector of indices",
    r"MaxPool3DGrad\(bfloat16": "TensorFlow gives the gradient to every maximum of a window",
    r"MaxPool\(.*ksize=\[1, 1, 1, 2\]": "we do not pool over channels",
    r"Dequantize\(.*qint32.*SCALED": "TensorFlow flips the sign of the highest levels",
    r"StaticRegexReplace\(.*pattern=\\B": "RE2 finds empty matches between the bytes of one character",
    r"StringFormat\((bool|float16)\[0\]": "TensorFlow prints no brackets",
}
"""A pattern for the cases that may differ, and why."""


def run_tensorflow(case: Case) -> list[tf.Tensor]:
    """The results, and then the values of the case's variables."""
    variables = []

    def tensor_of(operand: object) -> object:
        if isinstance(operand, Many):
            return [tensor_of(member) for member in operand]
        if isinstance(operand, Case):
            return run_tensorflow(operand)[0]
        if isinstance(operand, Var):
            variables.append(tf.Variable(operand.value, shape=tf.TensorShape(None)))
            return variables[-1].handle
        return tf.constant(operand, tf.string if operand.dtype == object else None)

    results = _call(case, list(map(tensor_of, case.groups)))
    for step in case.steps:
        _call(step, [results[0], *map(tensor_of, step.groups)])
    return results[: case.defined_results] + [x.read_value() for x in variables]


def _call(case: Case, operands: list[object]) -> list[tf.Tensor]:
    function = getattr(gen_xla_ops if case.op.startswith("Xla") else tf.raw_ops, case.op)
    parameters = inspect.signature(function).parameters
    attributes = {_PYTHON_NAMES.get(name, name): _attribute(value) for name, value in case.attributes.items()}
    attributes = {name: value for name, value in attributes.items() if name in parameters or name not in _OURS_ONLY}
    if "shared_name" in parameters:  # Or else one case would find the table of another.
        attributes["shared_name"] = uuid.uuid4().hex
    return [x for x in tf.nest.flatten(function(**dict(zip(parameters, operands)), **attributes)) if x is not None]


def _attribute(value: object) -> object:
    if isinstance(value, list):
        return list(map(_attribute, value))
    if isinstance(value, Dims):
        return value.shape and [None if size < 0 else size for size in value.shape]
    return tf.as_dtype(value) if isinstance(value, np.dtype) else value


def _dtype_name(operand: object) -> str:
    if isinstance(operand, Case):
        return result_dtypes(operand)[0]
    return "resource" if isinstance(operand, Var) else tf.as_dtype(operand.dtype).name


def result_dtypes(case: Case) -> list[str]:
    """From the op's definition, so that they are known even where TensorFlow refuses the operands."""
    definition = op_def_registry.get(case.op)
    known = {a.name: a.default_value.type for a in definition.attr if a.default_value.type} | case.attributes
    for argument, group in zip(definition.input_arg, case.groups):
        members = list(map(_dtype_name, group if isinstance(group, Many) else [group]))
        known |= {
            argument.type_attr: members and members[0],
            argument.number_attr: len(members),
            argument.type_list_attr: members,
        }
    dtypes = []
    for result in definition.output_arg:
        count = known[result.number_attr] if result.number_attr else 1
        dtypes += (
            known[result.type_list_attr] if result.type_list_attr else [result.type or known[result.type_attr]] * count
        )
    return [tf.as_dtype(dtype).name for dtype in dtypes]


def _arrays(results: list[tf.Tensor]) -> list[np.ndarray]:
    arrays = []
    for result in results:
        if result.dtype == tf.variant:
            length = tf.raw_ops.TensorListLength(input_handle=result)
            get = {"input_handle": result, "element_shape": -1, "element_dtype": tf.float32}
            arrays += _arrays([length, *[tf.raw_ops.TensorListGetItem(index=i, **get) for i in range(length)]])
        elif result.dtype.is_quantized:
            arrays.append(tf.bitcast(result, result.dtype.name.removeprefix("q")).numpy())
        else:
            arrays.append(np.asarray(result.numpy(), result.dtype.as_numpy_dtype))
    return arrays


def compare(ours: np.ndarray, theirs: np.ndarray) -> tuple[str, str]:
    if (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
        return DIFFERENT, f"{ours.dtype}{list(ours.shape)} for {theirs.dtype}{list(theirs.shape)}"
    if not tolerance(ours.dtype):
        is_wrong = ours != theirs
    elif ours.tobytes() == theirs.tobytes():
        return IDENTICAL, ""
    else:
        wide = [x.astype(np.complex128) for x in (ours, theirs)]
        scale = np.abs(wide[1][np.abs(wide[1]) < 1000]).max(initial=1e-3)
        is_wrong = ~np.isclose(*wide, tolerance(ours.dtype), tolerance(ours.dtype) * scale, equal_nan=True)
    if np.any(is_wrong):
        places = np.argwhere(is_wrong)[:4].tolist()
        return DIFFERENT, f"{ours[is_wrong][:4]} for {theirs[is_wrong][:4]} at {places}"
    return CLOSE if tolerance(ours.dtype) else IDENTICAL, ""


class Judgement(NamedTuple):
    verdict: str
    reason: str = ""
    expected: list[np.ndarray] | None = None
    """TensorFlow's results, unless it refused the case."""


def judge(case: Case) -> Judgement:
    try:
        theirs = _arrays(run_tensorflow(case))
    except (tf.errors.OpError, ValueError, TypeError) as error:
        if isinstance(error, tf.errors.UnimplementedError) or _UNSUPPORTED.search(str(error)):
            return Judgement(NO_REFERENCE)
        theirs, refusal = None, re.sub(r"\{\{.*?\}\}", "", str(error)).strip()
    try:
        ours = flatten(run_case(case, lambda case: recording.result_types(result_dtypes(case))))
    except KernelError as error:
        return Judgement(REFUSED) if theirs is None else Judgement(DIFFERENT, f"only we refuse: {error}")
    if theirs is None:
        return Judgement(DIFFERENT, f"only TensorFlow refuses: {refusal}")
    if len(ours) != len(theirs):
        return Judgement(DIFFERENT, f"{len(ours)} arrays for {len(theirs)}")
    reasons = dict(map(compare, ours, theirs))
    worst = next((verdict for verdict in (DIFFERENT, CLOSE) if verdict in reasons), IDENTICAL)
    return Judgement(worst, reasons.get(worst, ""), theirs)


def _excuse(name: str, case: Case, judgement: Judgement) -> Judgement:
    """An op may differ on NaNs only if it is not folded on them."""
    is_known = any(re.match(pattern, repr(case)) for pattern in KNOWN_DIFFERENCES)
    is_known |= name.endswith(ON_NANS) and kernel_for(f"tf.{case.op}").folds is not Folds.ALWAYS
    return Judgement(KNOWN) if is_known and judgement.verdict == DIFFERENT else judgement


def _recorded_rows(cases: list[Case], judgements: list[Judgement]) -> list[list[object]]:
    return [
        [number, result_dtypes(case), expected and list(map(recording.summarize, expected))]
        for number, (case, (verdict, _, expected)) in enumerate(zip(cases, judgements))
        if verdict in (IDENTICAL, CLOSE, REFUSED)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ops", nargs="?", default=".*", help="a regex for the ops' names")
    parser.add_argument("--show", type=int, default=3, help="how many differences to print for each op")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    np.seterr(all="ignore")
    chosen = {op: cases for op, cases in cases_by_op().items() if re.fullmatch(options.ops, op)}
    judged = {op: [_excuse(op, case, judge(case)) for case in cases] for op, cases in chosen.items()}
    for op, judgements in judged.items():
        differences = [(case, j.reason) for case, j in zip(chosen[op], judgements) if j.verdict == DIFFERENT]
        for case, reason in differences[: options.show]:
            print(f"{case} (one of {len(differences)}): {reason}")
    if options.record:
        rows = {op: _recorded_rows(chosen[op], judgements) for op, judgements in judged.items()}
        recording.save(dict(sorted((recording.load() | rows).items())))
    rounded = [op for op, js in judged.items() if any(j.verdict == CLOSE and j.expected[0].dtype == "f4" for j in js)]
    print("Not identical in float32:", *rounded)
    print("Without cases:", *[name for name in KERNELS.names() if name.removeprefix("tf.") not in cases_by_op()])
    totals = Counter(judgement.verdict for judgements in judged.values() for judgement in judgements)
    print(
        f"{len({cases[0].op for cases in chosen.values()})} ops:",
        ", ".join(f"{count} {verdict}" for verdict, count in totals.most_common()),
    )
    return int(DIFFERENT in totals)


if __name__ == "__main__":
    sys.exit(main())
