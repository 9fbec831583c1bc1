"""Files that people may have or ask for, and that no format reads or writes. A registered format comes first."""

from __future__ import annotations

import os
import re

from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir import DiagnosticError

TABLE_MAGIC = (0xDB4775248B80FB57).to_bytes(8, "little")
"""Ends a checkpoint's index, and a whole checkpoint of the V1 format."""
V1_CHECKPOINT = "a checkpoint in the V1 format of TensorFlow before 0.12"
V1_ADVICE = "restore it with a tf.compat.v1.train.Saver and save it again, which writes today's format"
SAVED_MODEL_FILES = ("saved_model.pb", "saved_model.pbtxt", "fingerprint.pb", "keras_metadata.pb")

_BINARY_INDEX = rb"\x00\x00[\x00-\x7f]\x08"
_FROM_KERAS = "load it in Keras, call model.export(FOLDER), and give that folder"
_MAGIC_NUMBERS = [
    (rb"PK\x03\x04", "a zip archive, such as a .keras model", _FROM_KERAS),
    (rb"\x89HDF\r\n", "an HDF5 file, such as a Keras .h5 model", _FROM_KERAS),
    (rb"\x08[\x02-\x1f][\x12\x1a\x22\x28\x3a]", "an ONNX model", "convert it to a SavedModel first"),
    (rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd", "a compressed file", "unpack it first"),
    (rb"version https://git-lfs", "a Git LFS pointer", "fetch the real file with `git lfs pull`"),
]
_SUFFIXES = {
    "MLIR text": (".mlir",),
    "MLIR bytecode": (".mlirbc",),
    "a GraphDef": (".pb", ".pbtxt", ".graphdef"),
    "a part of a checkpoint": (".ckpt", ".meta", ".index"),
    "a TensorFlow Lite model": (".tflite", ".lite"),
    "a Keras model": (".keras", ".h5", ".hdf5"),
    "an ONNX model": (".onnx", ".ort"),
    "a PyTorch model": (".pt", ".pth", ".pt2", ".pte"),
    "a Core ML model": (".mlmodel", ".mlpackage"),
    "a TensorRT engine": (".engine", ".trt"),
    "a file of weights": (".safetensors", ".gguf", ".caffemodel"),
    "numpy arrays": (".npz",),
    "a single numpy array": (".npy",),
    "a compressed file": (".gz", ".bz2", ".xz", ".zst", ".zip"),
}


def refusal(file: InputFile) -> DiagnosticError | None:
    """The error for a file that is of one of these kinds."""
    is_table = file.tail.endswith(TABLE_MAGIC)
    is_index = is_table and (file.name.endswith(".index") or re.match(_BINARY_INDEX, file.head))
    if is_index or re.search(r"\.data-\d{5}-of-\d{5}$", file.name):
        error = file.error("this is part of a checkpoint, which holds weights but no graph")
        return error.hint("give the .meta file beside it, or the folder of its SavedModel")
    if is_table:
        return file.error(f"this is {V1_CHECKPOINT}, which cannot be read").hint(V1_ADVICE)
    for pattern, description, advice in _MAGIC_NUMBERS:
        if re.match(pattern, file.head, re.DOTALL):
            return file.error(f"this is {description}, which cannot be read").hint(advice)
    return None


def promised_by(path: str, written: tuple[str, ...]) -> str | None:
    """What people would expect under this name, unless it has one of the suffixes that can be `written`."""
    name = os.path.basename(path).lower()
    if not name or (path != "-" and os.path.isdir(path)):
        return "a folder"
    if name in SAVED_MODEL_FILES:
        return "a part of a SavedModel"
    if name.endswith(written):
        return None
    return next((kind for kind, suffixes in _SUFFIXES.items() if name.endswith(suffixes)), None)
