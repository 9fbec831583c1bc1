"""The ops whose weights can be quantized while their inputs and results stay float."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from tfx_opt.dialects.tfl.ops.table import facts_of
from tfx_opt.ir import Operation
from tfx_opt.ir.types import NoneType

_ALSO_HAVE_KERNELS = ("tfl.embedding_lookup", "tfl.transpose_conv")
"""The runtime takes quantized weights for these too, though their definitions do not say so."""


class Hybrid(NamedTuple):
    weights: tuple[int, ...]
    """The operands' positions. A kernel takes all of them quantized, or none."""
    axis: int | None
    """Along which each may have its own scales."""
    has_kernel: bool
    """False if the weights have to be dequantized first."""
    is_asymmetric: bool
    """Whether its input is to be quantized with a zero point."""

    def positions_in(self, op: Operation) -> list[int]:
        """Those of the weights that the op has."""
        return [at for at in self.weights if at < len(op.operands) and not isinstance(op.operands[at].type, NoneType)]


@cache
def hybrid_of(name: str) -> Hybrid | None:
    facts = facts_of(name).get("quantization", {}) if name.startswith("tfl.") else {}
    if not (dynamic := facts.get("dynamic_range")):
        return None
    axis = 0 if name == "tfl.embedding_lookup" else facts.get("coefficient", {}).get("dimension")
    has_kernel = dynamic["hybrid_kernel"] or name in _ALSO_HAVE_KERNELS
    return Hybrid(tuple(dynamic["operands"]), axis, has_kernel, dynamic["sets_asymmetric_quantize_inputs"])


def needs_scale_for_each_channel(op: Operation) -> bool:
    """Whether the op's hybrid kernel reads so many scales, even where the weights have one."""
    if op.name != "tfl.conv_2d":
        return op.name == "tfl.depthwise_conv_2d"
    image, filter = (operand.type.shape for operand in op.operands[:2])
    return not (image and filter and image[-1] == filter[-1])  # It may have groups.


def mixes_up_batches(op: Operation) -> bool:
    """The hybrid `tfl.batch_matmul` finds a row's scale rightly only along one batch axis."""
    if op.name != "tfl.batch_matmul":
        return False
    shapes = [operand.type.shape for operand in op.operands]
    return any(shape is None or sum(size != 1 for size in shape[:-2]) > 1 for shape in shapes)


def custom_op_settings(text: str) -> dict[str, str]:
    """Reads `Code=setting,Other=setting`, with which a pass is told about custom ops."""
    parts = [each.partition("=") for each in text.split(",") if each.strip()]
    return {code.strip(): setting.strip() for code, _, setting in parts}
