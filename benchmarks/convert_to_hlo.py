"""Convert a SavedModel to StableHLO, with tfx-convert and with TensorFlow's converter, as whole processes.

    python benchmarks/convert_to_hlo.py --tensorflow-python TF_VENV/bin/python [SAVED_MODEL]

TF_VENV needs jaxlib, which turns TensorFlow's bytecode into text. With no model, it is Keras's ResNet-50.
"""

from __future__ import annotations

from compare import compare
from workbench import workbench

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
    with workbench(__doc__, "ResNet50") as (model, scratch, tensorflow, runs):
        commands = {
            "tfx-opt": ["tfx-convert", model, "-o", f"{scratch}/ours.stablehlo.mlir"],
            "TensorFlow": [*tensorflow, CONVERT, model, f"{scratch}/theirs.stablehlo.mlir"],
        }
        compare("to StableHLO", commands, runs)


if __name__ == "__main__":
    main()
