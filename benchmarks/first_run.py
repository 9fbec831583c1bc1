"""Time ten lines on the first run after `pip install`, and on later runs.

    python benchmarks/first_run.py [SOURCE ...]

A source is whatever pip installs, such as `git+file://$PWD@COMMIT`; by default, this checkout. Several take turns.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import tempfile
import venv
from pathlib import Path

from compare import PRUNE_AND_COARSEN, ROOT, compare, measure

ARGUMENTS = [str(ROOT / "examples/dense_layer.mlir"), f"--pass-pipeline=builtin.module({PRUNE_AND_COARSEN})"]


def wall_seconds(command: list[str]) -> float:
    if (sample := measure(command)) is None:
        raise SystemExit(f"failed: {' '.join(command)}")
    return sample[0]


def time_first_runs(source: str, folder: Path, runs: int) -> list[str]:
    """Install the source anew for each run, with an empty cache. Return the command that it gives."""
    venv.create(folder, with_pip=True)
    install = [str(folder / "bin/pip"), "install", "--quiet", "--disable-pip-version-check", source]
    command = [str(folder / "bin/tfx-opt"), *ARGUMENTS]
    first, later = [], []
    for run in range(runs):
        subprocess.run([*install, "--force-reinstall", "--no-deps"] if run else install, check=True)
        os.environ["XDG_CACHE_HOME"] = str(folder / f"cache-{run}")
        first.append(wall_seconds(command))
        later += [wall_seconds(command) for _ in range(5)]
    cold, warm = statistics.median(first), statistics.median(later)
    print(f"{source}: first run {cold:.3f} s, later {warm:.3f} s, {cold / warm:.2f}x", flush=True)
    return command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sources", nargs="*", default=[str(ROOT)])
    parser.add_argument("--runs", type=int, default=3, help="the median of this many installations is shown")
    args = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as scratch:
        commands = {
            source: time_first_runs(source, Path(scratch, str(index)), args.runs)
            for index, source in enumerate(args.sources)
        }
        if len(commands) > 1:
            compare("later runs", commands, 10 * args.runs)


if __name__ == "__main__":
    main()
