"""The recurrent layers that TensorFlow 1 marked for the converter. They are nodes of no op that TensorFlow defines."""

from __future__ import annotations

from tfx_opt.dialects.tf.rules.lowering.steps import Term, require
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, no_value, tfl
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.drafting import Draft

_LAYERS = {
    "tf.UnidirectionalSequenceLstm": (tfl.unidirectional_sequence_lstm, 24, {"cell_clip": 0.0, "proj_clip": 0.0}),
    "tf.UnidirectionalSequenceRnn": (tfl.unidirectional_sequence_rnn, 5, {}),
}
"""The builtin, how many operands it has, and its own attributes."""


@LEGALIZE.op("tf")
def hinted_layer(*operands: Value, node: Operation, draft: Draft) -> list[Term]:
    """The last result is the output. The others are states."""
    require(node.name in _LAYERS, "TFLite has no such op")
    builtin, count, attributes = _LAYERS[node.name]
    given = node.get_ints("_tflite_input_indices") or []
    require(given and node.results, "it has no `_tflite_input_indices`")
    require(not any(result.is_used for result in node.results[:-1]), "TFLite does not give out its state")
    absent = no_value()
    inputs = [operands[index] if index in given and index < len(operands) else absent for index in range(count)]
    layer = builtin(*inputs, fused_activation_function="TANH", time_major=True, **attributes)
    return [draft(layer.typed(node.results[-1].type))] * len(node.results)
