import subprocess
import sys
from pathlib import Path


def test_the_index_lists_what_each_module_registers():
    script = Path(__file__).parents[2] / "scripts/generate_index.py"
    run = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
