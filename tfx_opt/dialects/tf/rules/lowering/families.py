"""The families that lower single ops, and the two selections of them that converters start from."""

from tfx_opt.dialects.tf.rules.lowering.arithmetic import ARITHMETIC
from tfx_opt.dialects.tf.rules.lowering.creation import CREATION
from tfx_opt.dialects.tf.rules.lowering.indexing import INDEXING
from tfx_opt.dialects.tf.rules.lowering.layout import LAYOUT
from tfx_opt.dialects.tf.rules.lowering.matrices import MATRICES
from tfx_opt.dialects.tf.rules.lowering.networks import NETWORKS
from tfx_opt.dialects.tf.rules.lowering.quantization import DEQUANTIZE, FAKE_QUANTIZE
from tfx_opt.dialects.tf.rules.lowering.transcendental import TRANSCENDENTAL

FAMILIES = (ARITHMETIC, CREATION, DEQUANTIZE, FAKE_QUANTIZE, INDEXING, LAYOUT, MATRICES, NETWORKS, TRANSCENDENTAL)

KEPT_BY_DEFAULT = frozenset({"tf.Softmax", "tf.LogSoftmax"})
"""Most targets have these as ops of their own."""

KEPT_FOR_HLO = frozenset({
    "tf.Dequantize", "tf.Expm1", "tf.IsFinite", "tf.IsInf", "tf.Lgamma", "tf.MatrixBandPart", "tf.OnesLike",
    "tf.TensorScatterUpdate", "tf.ZerosLike",
})  # fmt: skip
"""HLO has a better form for these than their lowerings."""
