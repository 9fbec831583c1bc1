"""Time the reading and writing of .tflite files as a whole process, beside another tool.

python benchmarks/tflite_files.py FILE... [--reference 'COMMAND {input} {output}']
"""

from __future__ import annotations

import argparse
import shlex
import tempfile
from pathlib import Path

from compare import compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--reference", help="a shell command that reads {input} and writes {output}")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output = str(Path(folder, "copy.tflite"))
        for path in arguments.files:
            commands = {"tfx-opt": ["tfx-opt", str(path), "-o", output]}
            if arguments.reference:
                line = arguments.reference.format(input=shlex.quote(str(path)), output=shlex.quote(output))
                commands["reference"] = ["bash", "-o", "pipefail", "-c", line]
            compare(f"{path.parent.name}/{path.name}, {path.stat().st_size / 1e6:.0f} MB", commands, arguments.runs)


if __name__ == "__main__":
    main()
