"""The ops whose weights can be quantized while their inputs and results stay float."""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.ir import Operation
from tfx_opt.ir.types import NoneType


class Hybrid(NamedTuple):
    weights: tuple[int, ...] = (1,)
    """The operands' positions. A kernel takes all of them quantized, or none."""
    axis: int | None = None
    """Along which each may have its own scales."""
    has_kernel: bool = True
    """False if the weights have to be dequantized first."""


_CELL = (*range(1, 12), 16)
_BACKWARD_CELL = (*range(18, 29), 33)

HYBRID_OPS = {
    "tfl.batch_matmul": Hybrid(),
    "tfl.bidirectional_sequence_lstm": Hybrid((*_CELL, *_BACKWARD_CELL, *range(40, 48))),
    "tfl.conv_2d": Hybrid(axis=0),
    "tfl.depthwise_conv_2d": Hybrid(axis=3),
    "tfl.embedding_lookup": Hybrid(axis=0),
    "tfl.fully_connected": Hybrid(axis=0),
    "tfl.gather": Hybrid((0,), has_kernel=False),
    "tfl.lstm": Hybrid(_CELL),
    "tfl.svdf": Hybrid((1, 2)),
    "tfl.transpose_conv": Hybrid(axis=0),
    "tfl.unidirectional_sequence_lstm": Hybrid(_CELL),
    "tfl.unidirectional_sequence_rnn": Hybrid((1, 2)),
}


def weight_positions(op: Operation) -> list[int]:
    """Those of the weights that the op has."""
    positions = HYBRID_OPS[op.name].weights if op.name in HYBRID_OPS else ()
    return [at for at in positions if at < len(op.operands) and not isinstance(op.operands[at].type, NoneType)]


def custom_op_settings(text: str) -> dict[str, str]:
    """Reads `Code=setting,Other=setting`, with which a pass is told about custom ops."""
    parts = [each.partition("=") for each in text.split(",") if each.strip()]
    return {code.strip(): setting.strip() for code, _, setting in parts}
