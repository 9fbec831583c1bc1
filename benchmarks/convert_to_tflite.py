"""Convert a SavedModel to TFLite in float, with tfx-convert and with TensorFlow's converter, as whole processes.

    python benchmarks/convert_to_tflite.py --tensorflow-python TF_VENV/bin/python [SAVED_MODEL]

With no model, it is Keras's ResNet-50.
"""

from __future__ import annotations

from compare import compare
from workbench import workbench

CONVERT = """
import pathlib, sys, tensorflow as tf
converter = tf.lite.TFLiteConverter.from_saved_model(sys.argv[1], signature_keys=["serving_default"])
pathlib.Path(sys.argv[2]).write_bytes(converter.convert())
"""


def main() -> None:
    with workbench(__doc__, "ResNet50") as (model, scratch, tensorflow, runs):
        commands = {
            "tfx-opt": ["tfx-convert", model, "-o", f"{scratch}/ours.tflite"],
            "TensorFlow": [*tensorflow, CONVERT, model, f"{scratch}/theirs.tflite"],
        }
        compare("to TFLite", commands, runs)


if __name__ == "__main__":
    main()
