"""Time whole processes side by side: tfx-opt, and TensorFlow, mlir-opt and xdsl-opt where they are installed.

    python benchmarks/compare.py --tensorflow-python TF_VENV/bin/python [GRAPH.mlir ...]

With no file, the large graph is a generated chain of islands.
"""

from __future__ import annotations

import argparse
import glob
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import graphs

ROOT = Path(__file__).resolve().parent.parent
PRUNE_AND_COARSEN = "func.func(tf-executor-graph-pruning,tf-executor-island-coarsening)"
LIFT = "func.func(tf-executor-graph-pruning,tf-executor-to-functional-conversion)"
PIPELINES = {
    "prune and coarsen": PRUNE_AND_COARSEN,
    "lift and export": f"{LIFT},tf-dialect-to-executor-v2",
    "standard pipeline": "tf-standard-pipeline",
    "TPU bridge": "tf-replicated-clustering-bridge-v2",
}
Commands = dict[str, list[str]]


def measure(command: list[str]) -> tuple[float, float, float] | None:
    """Wall seconds, CPU seconds and peak megabytes, or None if the command fails."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return None if status else (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def compare(title: str, commands: Commands, runs: int) -> None:
    """The tools take turns, so that a busy machine slows them alike."""
    rounds = [{tool: measure(command) for tool, command in commands.items()} for _ in range(runs)]
    cells, ours = [], 0.0
    for tool in commands:
        if not all(samples := [round[tool] for round in rounds]):
            cells.append(f"{tool}: failed")
            continue
        seconds, cpu, megabytes = (statistics.median(column) for column in zip(*samples))
        ratio = f", {seconds / ours:.2f}x ours" if ours else ""
        ours = seconds if tool == next(iter(commands)) else ours
        cells.append(f"{tool}: {seconds:.3f} s ({cpu:.3f} of CPU), {megabytes:.0f} MB{ratio}")
    print(f"{title:<44}", " | ".join(cells), flush=True)


class Tools:
    def __init__(self, tensorflow_python: str | None) -> None:
        self.tensorflow_python = tensorflow_python
        self.mlir_opt = shutil.which("mlir-opt") or max(glob.glob("/usr/lib/llvm-*/bin/mlir-opt"), default=None)
        self.xdsl_opt = shutil.which("xdsl-opt")

    def running(self, pipeline: str, file: Path) -> Commands:
        commands = {"tfx-opt": ["tfx-opt", str(file), f"--pass-pipeline=builtin.module({pipeline})"]}
        if self.tensorflow_python:
            commands["TensorFlow"] = [self.tensorflow_python, str(ROOT / "scripts/reference-opt"), pipeline, str(file)]
        return commands

    def reading(self, file: Path, *flags: str, with_xdsl: bool = False) -> Commands:
        programs = {"tfx-opt": "tfx-opt", "mlir-opt": self.mlir_opt, "xdsl-opt": with_xdsl and self.xdsl_opt}
        return {
            tool: [program, str(file), "--allow-unregistered-dialect", *flags]
            for tool, program in programs.items()
            if program
        }


def prepare(file: Path, output: Path, *flags: str) -> Path:
    subprocess.run(["tfx-opt", str(file), "-o", str(output), *flags], check=True)
    return output


def write_in_child(path: Path, expression: str) -> Path:
    """A child's peak memory starts at its parent's, so this process never holds a large workload."""
    with path.open("w") as file:
        program = f"import graphs; print(graphs.{expression})"
        subprocess.run([sys.executable, "-c", program], cwd=Path(graphs.__file__).parent, stdout=file, check=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--tensorflow-python", help="a Python that has tensorflow-cpu")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only the rows whose titles match")
    args = parser.parse_args()

    def row(title: str, commands: Commands, runs: int = args.runs) -> None:
        if re.search(args.only, title):
            compare(title, commands, runs)

    tools = Tools(args.tensorflow_python)
    with tempfile.TemporaryDirectory() as folder:
        scratch, small = Path(folder), ROOT / "examples/dense_layer.mlir"
        generic = prepare(small, scratch / "small.mlir", "--mlir-print-op-generic")
        row("ten lines: prune and coarsen", tools.running(PRUNE_AND_COARSEN, small))
        row("ten lines, generic: strip-debuginfo", tools.reading(generic, "--strip-debuginfo"), 5 * args.runs)
        to_islands = ["-tf-functional-to-executor-conversion", "-tf-executor-split-into-island-per-op"]
        chain = write_in_child(scratch / "chain.mlir", "chain(14_000)")
        for file in args.files or [prepare(chain, chain, *to_islands)]:
            for title, pipeline in PIPELINES.items():
                row(f"{file.name}: {title}", tools.running(pipeline, file))
            generic = prepare(file, scratch / "generic.mlir", "--mlir-print-op-generic")
            row(f"{file.name}, generic: read and print", tools.reading(generic, with_xdsl=True))
        weights = write_in_child(scratch / "weights.mlir", "weights(100)")
        row("100 MB of hex: read and print", tools.reading(weights))


if __name__ == "__main__":
    main()
