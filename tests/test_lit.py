"""Runs the lit suite, so that `pytest` alone runs every test."""

import subprocess
import sys
from pathlib import Path


def test_lit_suite():
    command = [sys.executable, "-c", "from lit.main import main; main()", "-sv", str(Path(__file__).parent / "lit")]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout + run.stderr
