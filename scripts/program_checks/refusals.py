"""Which programs a target may refuse."""

from __future__ import annotations

from pathlib import Path

from lite_checks.judging import reference_file
from xla_checks.judging import tensorflow_compiles


def is_fair(message: str, target: str, folder: Path) -> bool:
    """True if the target cannot hold the program, or if TensorFlow makes nothing that works of it either."""
    if target == "frozen-graph":
        return ".assign" in (text := (folder / "program.txt").read_text()) or ".scatter_" in text
    if target == "tflite":
        return reference_file(folder) is None
    if target == "stablehlo" and "--input-shape" in message:
        return True
    return target in ("stablehlo", "hlo") and not tensorflow_compiles(folder)
