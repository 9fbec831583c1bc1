"""Check that OpenCV's `dnn` loads a frozen image model, and gives the results that tfx-opt does.

    python scripts/check_opencv.py frozen.pb --opencv CV_VENV/bin/python [--source model/]

`--opencv` is a Python that has "opencv-python-headless<5": 5.1 reads no TensorFlow graphs.
The graph has one input, of images in NHWC, and one output.
The expected result is that of `--source`, or else of the graph itself.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import tfx_opt

TOLERANCE = 1e-4
"""Relative to the largest element of the result."""

IN_OPENCV = """
import sys, cv2, numpy as np
graph, images, result = sys.argv[1:]
net = cv2.dnn.readNetFromTensorflow(graph)
net.setInput(np.ascontiguousarray(np.load(images).transpose(0, 3, 1, 2)))
y = net.forward()
np.save(result, y.transpose(0, 2, 3, 1) if y.ndim == 4 else y)
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--opencv", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--source", type=Path)
    args = parser.parse_args()
    (main_function,) = [f for f in tfx_opt.load(args.graph).walk(tfx_opt.Func) if f.symbol == "main"]
    shape = main_function.arguments[0].type.shape if len(main_function.arguments) == 1 else None
    if shape is None or len(shape) != 4 or min(shape[1:]) < 1:
        parser.error("the graph must have one input, of images of a known size")
    images = np.random.default_rng(0).uniform(-1, 1, (max(shape[0], 1), *shape[1:])).astype(np.float32)
    (expected,) = tfx_opt.run(tfx_opt.load(args.source or args.graph), [images]).results
    with tempfile.TemporaryDirectory() as scratch:
        given, result = Path(scratch, "images.npy"), Path(scratch, "result.npy")
        np.save(given, images)
        if subprocess.run([args.opencv, "-c", IN_OPENCV, args.graph, given, result], check=False).returncode:
            return 1
        got = np.load(result)
    if got.size != expected.size:
        sys.exit(f"OpenCV gives the shape {got.shape}, not {expected.shape}")
    error = np.abs(got.reshape(expected.shape) - expected).max() / np.abs(expected).max()
    print(f"{args.graph}: OpenCV's result differs by {error:.1e} of the largest element")
    return 0 if error <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
