"""Quantize a SavedModel to int8, with tfx-convert and with TensorFlow's quantizer, as whole processes.

    python benchmarks/quantize.py --tensorflow-python TF_VENV/bin/python [SAVED_MODEL]

With no model, it is Keras's MobileNetV2. Each has its own defaults, and calibrates on the same 32 random samples.
"""

from __future__ import annotations

import subprocess

from compare import compare
from workbench import workbench

MAKE_SAMPLES = """
import sys, numpy as np, tensorflow as tf
_, inputs = tf.saved_model.load(sys.argv[1]).signatures["serving_default"].structured_input_signature
shapes, random = {key: [size or 1 for size in x.shape] for key, x in inputs.items()}, np.random.default_rng(0)
np.savez(sys.argv[2], **{key: random.random([32, *shape], np.float32) for key, shape in shapes.items()})
"""

QUANTIZE = """
import sys, numpy as np, tensorflow as tf
quantization, arrays = tf.quantization.experimental, dict(np.load(sys.argv[2]))
samples = [dict(zip(arrays, sample)) for sample in zip(*arrays.values())]
options = quantization.QuantizationOptions(signature_keys=["serving_default"])
quantization.quantize_saved_model(
    sys.argv[1], sys.argv[3], options, representative_dataset=samples, overwrite_output_directory=True
)
"""


def main() -> None:
    with workbench(__doc__, "MobileNetV2") as (model, scratch, tensorflow, runs):
        data = f"{scratch}/data.npz"
        subprocess.run([*tensorflow, MAKE_SAMPLES, model, data], check=True)
        flags = ["--signature", "serving_default", "--quantize", "int8", "--calibration", data]
        commands = {
            "tfx-opt": ["tfx-convert", model, "-o", f"{scratch}/ours/", *flags],
            "TensorFlow": [*tensorflow, QUANTIZE, model, data, f"{scratch}/theirs"],
        }
        compare("quantize to int8", commands, runs)


if __name__ == "__main__":
    main()
