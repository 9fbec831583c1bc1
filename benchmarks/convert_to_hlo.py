"""Convert a SavedModel to StableHLO, with tfx-convert and with TensorFlow's converter, as whole processes.

    python benchmarks/convert_to_hlo.py --tensorflow-python TF_VENV/bin/python [SAVED_MODEL]

TF_VENV needs jaxlib, which turns TensorFlow's bytecode into text. With no model, it is Keras's ResNet-50.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from pathlib import Path

from compare import compare
from convert import MAKE_RESNET

CONVERT = """
import pathlib, sys, tensorflow
from jaxlib.mlir import ir
from jaxlib.mlir._mlir_libs import _jax_mlir_ext
from jaxlib.mlir.dialects import stablehlo
from tensorflow.compiler.mlir.tensorflow_to_stablehlo.python import pywrap_tensorflow_to_stablehlo as converter
bytecode = converter.savedmodel_to_stablehlo(sys.argv[1], ["serving_default"], ["serve"], "")
registry, context = ir.DialectRegistry(), ir.Context()
_jax_mlir_ext.register_dialects(registry)
context.append_dialect_registry(registry)
stablehlo.register_dialect(context)
pathlib.Path(sys.argv[2]).write_text(str(ir.Module.parse(bytecode, context)))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?", type=Path)
    parser.add_argument("--tensorflow-python", required=True, metavar="PYTHON")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    tensorflow = [args.tensorflow_python, "-c"]
    with tempfile.TemporaryDirectory() as scratch:
        model = str(args.model or Path(scratch, "model"))
        if args.model is None:
            subprocess.run([*tensorflow, MAKE_RESNET, model], check=True)
        commands = {
            "tfx-opt": ["tfx-convert", model, "-o", f"{scratch}/ours.stablehlo.mlir"],
            "TensorFlow": [*tensorflow, CONVERT, model, f"{scratch}/theirs.stablehlo.mlir"],
        }
        compare("to StableHLO", commands, args.runs)


if __name__ == "__main__":
    main()
