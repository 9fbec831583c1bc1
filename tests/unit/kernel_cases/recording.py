"""A summary of what TensorFlow computed for some cases of each op, so that the tests need no TensorFlow."""

import json
import zlib
from pathlib import Path

import numpy as np

from kernel_cases.case import tolerance
from tfx_opt.dialects.tf.ops.tf_type import STRING, VARIANT, ResourceType, TFType
from tfx_opt.ir import TensorType
from tfx_opt.numerics.dtypes import element_type_of

PATH = Path(__file__).with_name("tensorflow_results.jsonl")
"""A line for each op: its name, and rows of a case's number, its result dtypes and their summaries."""
CASES_PER_OP = 8
CASES_PER_VARIED_OP = 48
"""For the ops that stand for several kinds of table, or that have a language or many modes."""
_VARIED = ("LookupTable", "StaticRegexReplace", "QuantizeV2", "Dequantize", "RaggedTensorToTensor")


def result_types(dtype_names):
    special = {"string": STRING, "variant": VARIANT, "resource": ResourceType()}
    special |= {name: TFType(name) for name in dtype_names if name.startswith("q")}
    return [TensorType(None, special.get(name) or element_type_of(np.dtype(name))) for name in dtype_names]


def summarize(array):
    """The shape, a checksum of what must be exact, and two weighted sums of what may be rounded."""
    if not tolerance(array.dtype):
        return [list(array.shape), zlib.crc32(repr(array.tolist()).encode())]
    numbers = array.astype(np.complex128).ravel().view(np.float64)
    is_special = ~np.isfinite(numbers)
    compressed = np.arcsinh(np.where(is_special, 0, numbers))
    weights = np.cos(np.arange(len(numbers)))
    sums = [float(f"{total:.7g}") for total in (compressed @ weights, np.abs(compressed).sum())]
    return [list(array.shape), zlib.crc32(repr(numbers[is_special].tolist()).encode()) % 1000, *sums]


def matches(array, summary):
    actual = summarize(array)
    slack = max(tolerance(array.dtype), 1e-6) * summary[-1]
    return actual[:2] == summary[:2] and np.allclose(actual[2:], summary[2:], rtol=0, atol=slack)


def save(rows_by_op):
    lines = []
    for op, rows in rows_by_op.items():
        count = CASES_PER_VARIED_OP if op.startswith(_VARIED) else CASES_PER_OP
        chosen = sorted(np.random.RandomState(0).permutation(len(rows))[:count])
        lines.append(json.dumps([op, [rows[index] for index in chosen]], separators=(",", ":")) + "\n")
    PATH.write_text("".join(lines))


def load():
    return dict(map(json.loads, PATH.read_text().splitlines()))
