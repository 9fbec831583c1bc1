from __future__ import annotations

from tfx_opt.dialects.quant.marks import note_range
from tfx_opt.dialects.quant.range_file import Range, Ranges
from tfx_opt.formats.streams import read_bytes
from tfx_opt.ir import DYNAMIC, FloatType, Operation, TensorType, Value
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc, node_name
from tfx_opt.pipeline import any_op_pass
from tfx_opt.text.sources import decode


@any_op_pass("quant-import-stats")
def import_stats(root: Operation, *, stats: str = "", file: str = "") -> None:
    """Put a `quantfork.stats` after the float results of each node whose range is given.

    The ranges are a `QuantizationInfo` in protobuf text, as `stats` itself or in a `file`:
    `entries { name: "Add:0" params { min_max { min: -1 max: 1 } } }`. A name without a port stands for all the
    node's results, and a `name_regex` for the nodes that no entry names. `--quant-test-stats=TEXT` also sets `stats`.
    """
    ranges = _read(file, stats)
    for op in root.walk():
        if node := node_name(op.location):
            for value, range in _ranges_of_results(op, ranges.of(node)).items():
                _require_axis(op, value, range)
                note_range(value, range.lows, range.highs, range.axis)


def _read(file: str, stats: str) -> Ranges:
    try:
        ranges = Ranges(decode(read_bytes(file), file) if file else stats)
        if file and ranges.is_empty:
            raise ValueError("the file has no entries")
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise error_at(FileLoc(file or "stats", 0, 0), f"cannot read the ranges: {reason}") from None
    return ranges


def _ranges_of_results(op: Operation, ranges: list[Range]) -> dict[Value, Range]:
    floats = [
        each for each in op.results if isinstance(each.type, TensorType) and isinstance(each.type.element, FloatType)
    ]
    # In reverse, since an op goes straight after its producer.
    return {value: range for value in reversed(floats) for range in ranges if range.result in (None, value.index)}


def _require_axis(op: Operation, value: Value, range: Range) -> None:
    shape, axis = value.type.shape, range.axis
    if axis is None or shape is None:
        return
    if not 0 <= axis < len(shape) or shape[axis] not in (DYNAMIC, len(range.lows)):
        raise op.error(f"is given {len(range.lows)} ranges along axis {axis}, which do not fit '{value.type}'")
