"""Which version of its kernel an operator needs, and which release of the runtime has that."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tfx_opt.formats.tflite.schema import VERSIONS, Table
from tfx_opt.formats.tflite.tensors import scales_of

VERSION_ATTRIBUTE = "tfl.version"
"""Keeps a version that the rules cannot give: that of a custom op, or one that is newer than they are."""

_NO_TENSOR = Table("Tensor", type=None)


class Use(NamedTuple):
    """An operator's tensors, with None for one that is left out, and its options."""

    inputs: Sequence[Table | None]
    outputs: Sequence[Table]
    options: Table | None

    def input(self, index: int) -> Table:
        return (self.inputs[index] if index < len(self.inputs) else None) or _NO_TENSOR

    def output(self, index: int) -> Table:
        return self.outputs[index] if index < len(self.outputs) else _NO_TENSOR

    def is_set(self, option: str) -> bool:
        """Whether it is other than zero, or than the first member of its enum."""
        return getattr(self.options, option) not in (0, "NONE", "DEFAULT", "FULL", "FLOAT32")


def version_needed(code: str, use: Use) -> int:
    for rule in VERSIONS.get(code, {}).get("rules", ()):
        if all(_holds(condition, wanted, use) for condition, wanted in rule.items() if condition != "version"):
            return int(rule["version"])
    return 1


def newest_version(code: str) -> int:
    facts = VERSIONS.get(code, {})
    return max([1, *map(int, facts.get("min_runtime", ())), *[rule["version"] for rule in facts.get("rules", ())]])


def min_runtime(codes: Iterable[tuple[str, int]]) -> str:
    """The first release that has all these operators, at these versions."""
    releases = [VERSIONS.get(code, {}).get("min_runtime", {}).get(str(version), "") for code, version in codes]
    return max(filter(None, releases), key=lambda release: [int(part) for part in release.split(".")], default="")


def _holds(condition: str, wanted: Any, use: Use) -> bool:
    match condition:
        case "when":
            return all(_PREDICATES[name](use) for name in wanted)
        case "inputs":
            return bool(len(use.inputs) == wanted)
        case "option_set":
            return use.is_set(wanted)
        case "option_clear":
            return not use.is_set(wanted)
        case "rank0_over":
            return bool(len(use.input(0).shape) > wanted)
        case "rank0_not":
            return bool(len(use.input(0).shape) != wanted)
    index = int(condition[-1])
    return (use.input(index) if condition.startswith("in") else use.output(index)).type in wanted


def _has_scale_per_slice(tensor: Table, axis: int) -> bool:
    return len(tensor.shape) > axis and len(scales_of(tensor)) == tensor.shape[axis]


def _is_grouped(use: Use) -> bool:
    input, filter = use.input(0), use.input(1)
    return bool(input.shape and filter.shape and input.shape[-1] != filter.shape[-1])


def _magnifies(use: Use) -> bool:
    left, right, result = scales_of(use.input(0)), scales_of(use.input(1)), scales_of(use.output(0))
    return bool(left and right and result and left[0] * right[0] >= result[0])


def _broadcasts_over_rank_4(use: Use) -> bool:
    left, right = use.input(0).shape, use.input(1).shape
    return bool(left != right and max(len(left), len(right)) > 4)


_PREDICATES: dict[str, Callable[[Use], bool]] = {
    "unquantized": lambda use: not scales_of(use.input(0)),
    "grouped": _is_grouped,
    "dilated": lambda use: any(getattr(use.options, f"dilation_{axis}_factor") != 1 for axis in "hw"),
    "scale_per_dim0_of_in1": lambda use: _has_scale_per_slice(use.input(1), 0),
    "scale_per_dim3_of_in1": lambda use: _has_scale_per_slice(use.input(1), 3),
    "several_scales": lambda use: any(len(scales_of(tensor)) > 1 for tensor in (*use.inputs, *use.outputs) if tensor),
    "sparse_in1": lambda use: use.input(1).sparsity is not None,
    "scale0_times_scale1_at_least_output_scale": _magnifies,
    "broadcasts_over_rank_4": _broadcasts_over_rank_4,
    "an_input_has_rank_5": lambda use: any(len(tensor.shape) == 5 for tensor in use.inputs if tensor),
}
