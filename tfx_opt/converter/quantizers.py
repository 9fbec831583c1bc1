"""The pipelines that quantize each target. All else about quantizing is the same for every one."""

from __future__ import annotations

from typing import NamedTuple

_TF_LAYERS = (
    "tf.Conv2D", "tf.Conv3D", "tf.DepthwiseConv2dNative", "tf.MatMul", "tf.BatchMatMul", "tf.BatchMatMulV2",
    "tf.BatchMatMulV3", "tf.Einsum", "tf.GatherV2", "tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2",
)  # fmt: skip
_HLO_LAYERS = ("stablehlo.convolution", "stablehlo.dot_general", "stablehlo.dot", "stablehlo.gather")
_ALSO_IN_HLO = ("tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2", "tf.Gather")
_HLO_METHODS = ("int8", "trained", "weight-only")
_TRAINED = ("tf.FakeQuantWithMinMax", "tf.QuantizeAndDequantize", "quantfork.")


class Quantizers(NamedTuple):
    """One way of quantizing a target."""

    pipelines: dict[str, str]
    """By `Settings.method`. Each is given those of `Settings.pipeline_options` that it declares."""
    op_set: str | None = None
    """The name by which it is chosen, if the target has several."""
    preparation: str = ""
    """The pipeline that runs before calibration, and keeps what the model computes."""
    range_ops: tuple[str, ...] = _TRAINED
    """How the names start of the source's ops that state a range, so that it needs no calibration."""
    range_options: tuple[str, ...] = ()
    """The options of the target that state ranges."""
    has_integer_ports: bool = False
    range_keeper: str = ""
    """The pass that keeps those ops through the optimiser, if the target's prelude does not."""
    layer_ops: tuple[str, ...] = ()
    """If there are any, only these count as layers, and the passes record those that they quantize."""


def _family(prefix: str, *weight_modes: str) -> dict[str, str]:
    by_ranges = {"int8": f"{prefix}-calibrated-pipeline", "trained": f"{prefix}-trained-pipeline"}
    return by_ranges | dict.fromkeys(weight_modes, f"{prefix}-weights-pipeline")


FOR_TFLITE = (
    Quantizers(
        _family("tfl-quantize", "dynamic", "weight-only", "float16"),
        range_ops=(*_TRAINED, "tfl.quantize"),
        range_options=("input_ranges", "statistics"),
        has_integer_ports=True,
    ),
)
_OF_TF_OPS = Quantizers(
    _family("tf-quantize", "dynamic", "weight-only"), layer_ops=_TF_LAYERS, range_keeper="tf-keep-fake-quantization"
)
FOR_TENSORFLOW = (
    *[_OF_TF_OPS._replace(op_set=name) for name in ("TF", "XLA", "UNIFORM_QUANTIZED")],
    Quantizers(
        dict.fromkeys(_HLO_METHODS, "hlo-quantize-tf-pipeline"), "STABLEHLO", layer_ops=(*_TF_LAYERS, *_ALSO_IN_HLO)
    ),
)
FOR_STABLEHLO = (Quantizers(dict.fromkeys(_HLO_METHODS, "hlo-quantize-pipeline"), layer_ops=_HLO_LAYERS),)
