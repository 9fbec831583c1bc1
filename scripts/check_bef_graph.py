"""Lower a graph to BEF, run it in the executor, and require the results that TensorFlow recorded.

    python scripts/check_bef_graph.py NAME.pb [FLAG OF tfx-opt ...]

NAME.npz has its inputs in0, ... and its results out0, .... Needs tfx-opt and tfx-run on PATH.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np

TOLERANCE = 1e-5


def check(graph: Path, flags: list[str], scratch: Path) -> None:
    program, recorded, saved = scratch / "model.bef", graph.with_suffix(".npz"), scratch / "out.npz"
    subprocess.run(["tfx-opt", graph, *flags, "-tf-executor-to-tfrt-pipeline", "-o", program], check=True)
    subprocess.run(["tfx-run", program, "--inputs", recorded, "-o", saved], check=True, stdout=subprocess.DEVNULL)
    expected, found = np.load(recorded), np.load(saved)
    outputs = [key for key in expected if key.startswith("out")]
    assert outputs, f"{recorded} has no results"
    for key in outputs:
        np.testing.assert_allclose(found[key], expected[key], atol=TOLERANCE, strict=True, err_msg=f"{graph}: {key}")
    print(f"{graph.name} gives TensorFlow's results as BEF")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("graph", type=Path)
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        check(args.graph, flags, Path(scratch))


if __name__ == "__main__":
    main()
